"""Putting a site and a release in place, or else everything back as it was."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from . import proxy, releases, service
from .machine import Files, attempt, is_active, run
from .site import Site
from .words import Stop, say


def put_in_place(site: Site, release: Path, restore: list[str]) -> None:
    old = releases.in_use()
    with _undone_on_failure(old) as files:
        proxy.configure(site, files)
        service.configure(site, files)
        if old and old != release:
            _upgrade(old, release)
        elif not old or files.changed(service.SETTINGS, service.UNIT) or not is_active("dtz"):
            releases.use(release)
            if restore:
                service.restore(restore)
            say("正在启动 dtz……", "Starting dtz...")
            service.restart()
    run("systemctl", "enable", "dtz")
    if old != release:
        releases.remove_all_but(old, release)


def _upgrade(old: Path, new: Path) -> None:
    say("正在备份，然后切换到新版本……", "Backing up, then switching to the new version...")
    # Stopped first, so that the backup has every move.
    service.stop()
    backup = service.back_up()
    try:
        releases.use(new)
        service.try_out_of_reach(new / "bin/dtz")
        service.restart()
    except BaseException:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        service.stop()
        releases.use(old)
        run(service.COMMAND, "restore", "--force", backup)
        raise


@contextmanager
def _undone_on_failure(old: Path | None) -> Iterator[Files]:
    files, caddy_was_serving = Files(), proxy.is_ours() and is_active("caddy")
    try:
        yield files
    except BaseException as cause:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        if not old:
            attempt("systemctl", "stop", "dtz")
            releases.LINK.unlink(missing_ok=True)
        files.put_back()
        run("systemctl", "daemon-reload")
        if files.changed(*proxy.FILES):
            attempt("systemctl", "restart" if caddy_was_serving else "stop", "caddy")
        if not old:
            raise
        reason = str(cause) or "已中断。Interrupted."
        try:
            if files.changed(service.SETTINGS, service.UNIT) or not is_active("dtz"):
                service.restart()
        except Stop as second_cause:
            raise Stop(
                f"已退回 dtz {old.name}，但它也没能启动。备份在 {service.DATA}/backups，"
                "见 docs/guide.zh.md。",
                f"Went back to dtz {old.name}, which did not start either. The backups are in "
                f"{service.DATA}/backups: see docs/guide.md.",
                f"{reason}\n{second_cause}",
            ) from None
        raise Stop(
            f"已退回原样：dtz {old.name} 正在运行，地址是 {service.public_url()}/",
            f"Went back: dtz {old.name} is running as before, at {service.public_url()}/",
            reason,
        ) from None
