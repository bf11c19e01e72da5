import argparse
import fcntl
import os
import re
import shutil
import signal
import sys
from pathlib import Path

from . import certificates, commands
from .site import Site, host_name, port_number
from .words import Stop


def parse(argv: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/deploy", description="docs/guide.zh.md, docs/guide.md")
    choices = parser.add_subparsers(dest="command", required=True)
    install = choices.add_parser(
        "install", help="安装，或更改地址和证书 / install, or change the address or certificate"
    )
    upgrade = choices.add_parser("upgrade", help="升级到这份源码 / upgrade to this source")
    uninstall = choices.add_parser("uninstall", help="卸载，保留数据 / uninstall, and keep the data")
    install.add_argument("name", help="域名 / the host name")
    install.add_argument("--port", default="443", help="默认 / default: 443")
    install.add_argument(
        "--certificate", type=Path, metavar="FILE", help="自己的证书链 / your own chain (PEM)"
    )
    install.add_argument("--key", type=Path, metavar="FILE", help="它的私钥 / its key (PEM)")
    install.add_argument("--skip-name-check", action="store_true", help="不检查域名 / don't check the name")
    install.add_argument(
        "--restore", metavar="ADDRESS", help="从这里的异地备份恢复 / become the site whose copies are there"
    )
    install.add_argument("--phrase", help="备份的口令，不给就会问 / its phrase, or else it is asked for")
    install.add_argument(
        "--copy", metavar="NAME", help="用哪一份，默认最新的 / which copy (default: the newest)"
    )
    for each in (install, upgrade):
        each.add_argument("--mirror", default="", metavar="URL", help="PyPI 镜像 / a mirror of PyPI")
    for each in (install, upgrade, uninstall):
        each.add_argument("--yes", action="store_true", help="不再询问 / don't ask")
    return parser.parse_args(argv)


def wanted_site(options: argparse.Namespace) -> Site:
    name, port = host_name(options.name), port_number(options.port)
    if bool(options.certificate) != bool(options.key):
        raise Stop("--certificate 和 --key 要一起给。", "--certificate and --key go together.")
    return Site(name, port, options.key and certificates.checked(name, options.certificate, options.key))


def restore_arguments(options: argparse.Namespace) -> list[str]:
    """For `dtz restore`. Empty for a new site."""
    if not options.restore:
        if options.phrase or options.copy or options.restore == "":
            raise Stop("请用 --restore 给出存储的地址。", "Give the storage's address with --restore.")
        return []
    source = options.restore if "://" in options.restore else os.path.abspath(options.restore)
    named = {"phrase": options.phrase or os.environ.get("DTZ_BACKUP_PHRASE"), "copy": options.copy}
    return [source, *(f"--{name}={value}" for name, value in named.items() if value)]


def mirror_address(typed: str) -> str:
    if typed and not re.fullmatch(r"https?://\S{1,500}", typed):
        raise Stop(
            "--mirror 要写成 https://… 这样的网址。", "--mirror must be an address that starts with https://"
        )
    return typed


def take_the_machine() -> None:
    if os.geteuid() != 0:
        raise Stop("请在命令前加 sudo。", "Put sudo before the command.")
    if not Path("/run/systemd/system").is_dir() or not shutil.which("apt-get"):
        raise Stop(
            "需要运行着 systemd 的 Debian 或 Ubuntu。", "This needs Debian or Ubuntu, with systemd running."
        )
    try:
        fcntl.flock(os.open("/run/dtz-deploy.lock", os.O_CREAT, 0o600), fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        raise Stop("另一个 scripts/deploy 正在运行。", "Another scripts/deploy is running.") from None
    os.umask(0o022)
    # After `su` without a dash, useradd is not on the path.
    os.environ["PATH"] += ":/usr/sbin"
    # A dropped SSH connection must not leave the site between two versions.
    signal.signal(signal.SIGHUP, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.default_int_handler)


def main(argv: list[str]) -> int:
    options = parse(argv)
    try:
        site = wanted_site(options) if options.command == "install" else None
        mirror = mirror_address(getattr(options, "mirror", ""))
        take_the_machine()
        if site:
            commands.install(
                site, mirror, not options.skip_name_check, restore_arguments(options), options.yes
            )
        elif options.command == "upgrade":
            commands.upgrade(mirror, options.yes)
        else:
            commands.uninstall(options.yes)
    except (Stop, OSError) as reason:
        print(f"\n{reason}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
