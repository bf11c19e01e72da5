"""`dtz serve`: the whole site in one process."""

import argparse
import os
import platform
import shutil
import socket
import subprocess
import sys

import segno
from django.conf import settings

from dtz_site import sqlite_files, startup
from dtz_site.backup.nightly import backed_up_each_night
from dtz_site.cli import Trouble


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="dtz serve", description="Run the whole site in one process.")
    parser.add_argument("--port", type=startup.port_number, default=8000, help="default: 8000")
    parser.add_argument("--lan", action="store_true", help="let phones on the same network join")
    options = parser.parse_args(argv)
    if options.lan and not os.environ.get("DTZ_LAN_URL") and _is_behind_windows():
        raise Trouble(
            "WSL 2 默认在 NAT 之后，手机连不上它。请按 docs/guide.zh.md 的“在 Windows 上”设置。\n"
            "WSL 2 is behind NAT, where phones can't reach it. See “On Windows” in docs/guide.md."
        )
    listener = startup.listen("0.0.0.0" if options.lan else "127.0.0.1", options.port)
    port = listener.getsockname()[1]
    if options.lan:
        os.environ.setdefault("DTZ_LAN_URL", f"http://{_lan_address()}:{port}")
    with startup.only_process():
        startup.prepare_to_serve()

        from dtz_site.server.workers import background_work
        from games.table.clock import outages

        if not settings.SCALED:
            outages.restarted()
        with background_work(), backed_up_each_night(), sqlite_files.log_synced_each_second():
            startup.serve_pages(listener, lambda: _print_addresses(port))
    return 0


def _print_addresses(port: int) -> None:
    print(f"dtz is running at http://127.0.0.1:{port}/  (Ctrl-C stops it)")
    print(f"Its data is in {settings.DATA_DIR}")
    if settings.PUBLIC_URL:
        print(f"Its public address is {settings.PUBLIC_URL}/")
    if settings.LAN_URL:
        print(f"On this network, open {settings.LAN_URL}/ or scan:")
        blocks_print = (sys.stdout.encoding or "").lower().startswith("utf")
        segno.make_qr(f"{settings.LAN_URL}/").terminal(compact=blocks_print)
    sys.stdout.flush()


def _is_behind_windows() -> bool:
    """Versions of WSL 2 that have no `wslinfo` have no other mode than NAT."""
    if not shutil.which("wslinfo"):
        return "microsoft-standard" in platform.release()
    mode = subprocess.run(["wslinfo", "--networking-mode"], capture_output=True, text=True, check=False)
    return mode.stdout.strip() == "nat"


def _lan_address() -> str:
    """The address that the default route leaves from. Connecting a UDP socket sends nothing."""
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        try:
            probe.connect(("192.0.2.1", 9))
        except OSError:
            return socket.gethostname()
        return str(probe.getsockname()[0])
