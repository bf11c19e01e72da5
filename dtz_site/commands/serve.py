"""`dtz serve`: the whole site in one process."""

import argparse
import os
import socket
import sys

import segno
from django.conf import settings

from dtz_site import sqlite_files, startup
from dtz_site.backup.nightly import backed_up_each_night


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="dtz serve", description="Run the whole site in one process.")
    parser.add_argument("--port", type=startup.port_number, default=8000, help="default: 8000")
    parser.add_argument("--lan", action="store_true", help="let phones on the same network join")
    options = parser.parse_args(argv)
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


def _lan_address() -> str:
    """The address that the default route leaves from. Connecting a UDP socket sends nothing."""
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        try:
            probe.connect(("192.0.2.1", 9))
        except OSError:
            return socket.gethostname()
        return str(probe.getsockname()[0])
