"""Each says what it will change, asks, and does it."""

import re
from pathlib import Path
from urllib.parse import urlsplit

from . import network, proxy, releases, service
from .changeover import put_in_place
from .machine import Files, attempt, is_active, run, unit_property
from .site import INNER_PORT, Site, host_name
from .words import Stop, agree_on, say


def install(site: Site, mirror: str, checks_name: bool, restore: list[str], agreed: bool) -> None:
    old, release = releases.in_use(), releases.of_this_source()
    if old and restore:
        by_hand = "systemctl stop dtz; dtz restore --force ADDRESS; systemctl start dtz"
        raise Stop(
            f"这台机器上已经装了 dtz。要用备份替换它的数据，请运行（ADDRESS 换成存储的地址）：{by_hand}",
            f"dtz is installed here already. To replace its data with a copy, run: {by_hand}",
        )
    proxy.require_nobody_elses()
    network.require_free(
        [*site.ports, INNER_PORT], [unit_property(each, "MainPID") for each in ("caddy", "dtz")]
    )
    ports = ", ".join(map(str, site.ports))
    certificate = (
        (f"把你的证书和私钥复制到 {proxy.FOLDER}", f"copy your certificate and key to {proxy.FOLDER}")
        if site.own_certificate
        else (
            "让 Caddy 申请免费证书（即同意证书机构的条款）并自动续期",
            "have Caddy get a free certificate, which accepts the authority's terms, and keep it renewed",
        )
    )
    changes = [
        _about_release(old, release),
        (
            f"以用户 dtz 运行服务 dtz，开机自启；"
            f"数据在 {service.DATA}，设置在 {service.SETTINGS}，已有的都保留",
            f"run it from boot as the service dtz and the user dtz, with its data in {service.DATA} "
            f"and its settings in {service.SETTINGS}, keeping any that are there",
        ),
        (f"添加命令 {service.COMMAND}", f"add the command {service.COMMAND}"),
        (
            f"用 apt 安装 Caddy（如果还没有），写入 {proxy.CADDYFILE}，在端口 {ports} 上提供 {site.url}/",
            f"install Caddy with apt if it is missing, and write {proxy.CADDYFILE} to serve {site.url}/ "
            f"(ports: {ports})",
        ),
        certificate,
    ]
    if restore:
        changes.append(
            (
                "从异地备份恢复网站，以后的备份也存到那里",
                "restore the site from its copy, and send later ones there",
            )
        )
    agree_on(changes, agreed)
    if checks_name and not (old and service.public_url() == site.url):
        _check_name(site)
    if old != release:
        releases.build(release, mirror)
    proxy.install_package()
    service.add_user()
    put_in_place(site, release, restore)
    _report(site, is_new=not restore)


def upgrade(mirror: str, agreed: bool) -> None:
    old, release, address = releases.in_use(), releases.of_this_source(), urlsplit(service.public_url())
    if not old or not address.hostname:
        raise Stop(
            "这台机器上还没有安装 dtz。请运行：scripts/deploy install 域名",
            "dtz is not installed here. Run: scripts/deploy install NAME",
        )
    site = Site(host_name(address.hostname), address.port or 443, proxy.own_certificate())
    proxy.require_nobody_elses()
    rewritten = f"{service.UNIT}, {service.COMMAND}, {proxy.CADDYFILE}"
    agree_on([_about_release(old, release), (f"更新 {rewritten}", f"bring {rewritten} up to date")], agreed)
    if old != release:
        releases.build(release, mirror)
    put_in_place(site, release, restore=[])
    _report(site, is_new=False)


def uninstall(agreed: bool) -> None:
    if not releases.in_use() and not releases.FOLDER.exists():
        say("这台机器上没有安装 dtz。", "dtz is not installed here.")
        return
    kept = f"{service.DATA}, {service.SETTINGS}"
    changes = [
        ("停止并删除 dtz 的服务、程序和命令", "stop and remove dtz's service, program and command"),
        (
            "从 Caddy 里删掉本站；没有别的网站就停掉 Caddy",
            "take the site out of Caddy, and stop Caddy if it has no other",
        ),
        (f"保留 {kept}、用户 dtz 和 Caddy 软件包", f"keep {kept}, the user dtz and Caddy's package"),
    ]
    agree_on(changes, agreed)
    service.remove(Files())
    proxy.remove_site(Files())
    releases.LINK.unlink(missing_ok=True)
    releases.remove_all_but()
    releases.FOLDER.rmdir()
    say(f"已卸载。数据和设置还在：{kept}", f"Uninstalled. The data and settings are still in {kept}")


def _about_release(old: Path | None, new: Path) -> tuple[str, str]:
    if not old:
        return f"把 dtz 安装到 {new}", f"install dtz in {new}"
    if old == new:
        return (
            f"继续使用 dtz {old.name}，它和这份源码相同",
            f"keep dtz {old.name}, which is what this source holds",
        )
    return (
        f"安装 dtz {new.name}，暂停网站，备份，从 {old.name} 切换过去；不正常就自动退回",
        f"install dtz {new.name}, pause the site, back up, switch from {old.name}, "
        "and go back if it is not well",
    )


def _check_name(site: Site) -> None:
    """The check needs the ports to itself, so a Caddy that runs is paused."""
    network.addresses_of(site.name)
    paused = is_active("caddy")
    if paused:
        run("systemctl", "stop", "caddy")
    try:
        network.require_leading_here(site.name, site.ports)
    finally:
        if paused:
            run("systemctl", "start", "caddy")


def _report(site: Site, is_new: bool) -> None:
    reports = {language: attempt(service.COMMAND, "doctor", "--lang", language) for language in ("zh", "en")}
    for language, report in reports.items():
        print(f"\ndtz doctor --lang {language}\n{report.stdout}{report.stderr}", end="")
    print(f"\n{site.url}/\n{run(releases.LINK / 'bin/segno', '--compact', f'{site.url}/')}", end="")
    if is_new:
        say(
            f"创建管理员：运行 sudo dtz createsuperuser，然后打开 {site.url}/admin/",
            f"To make the admin, run: sudo dtz createsuperuser   Then open {site.url}/admin/",
        )
    # Again, since the checks have scrolled away.
    chinese, english = (re.findall(r"^risk +(.*)", each.stdout, re.MULTILINE) for each in reports.values())
    if english:
        say(
            "\n  - ".join([f"还有风险，请到 {site.url}/admin/ 设置：", *chinese]),
            "\n  - ".join([f"At risk, until you set it up at {site.url}/admin/:", *english]),
        )
    if any(report.returncode for report in reports.values()):
        raise Stop(
            "dtz 已安装，但上面标着 FAIL 的检查没有通过。", "dtz is installed, but a check above says FAIL."
        )
    say(
        "网站已经可以用了。把上面的链接或二维码发给家人吧。",
        "The site is up. Send the link or the code above to the family.",
    )
