"""`dtz serve`: the whole site in one process."""

import argparse
import errno
import os
import socket
import sys

import django
import segno
from django.conf import settings
from django.core.management import call_command


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="dtz serve", description="Run the whole site in one process.")
    parser.add_argument("--port", type=_port, default=8000, help="default: 8000")
    parser.add_argument("--lan", action="store_true", help="let phones on the same network join")
    options = parser.parse_args(argv)
    try:
        listener = socket.create_server(
            ("0.0.0.0" if options.lan else "127.0.0.1", options.port), backlog=2048
        )
    except OSError as error:
        reason = "it is already in use" if error.errno == errno.EADDRINUSE else os.strerror(error.errno or 0)
        print(
            f"dtz: can't listen on port {options.port}: {reason}. Choose another with --port.",
            file=sys.stderr,
        )
        return 1
    port = listener.getsockname()[1]
    if options.lan:
        os.environ.setdefault("DTZ_LAN_URL", f"http://{_lan_address()}:{port}")
    try:
        _serve(listener, port)
    except KeyboardInterrupt:
        listener.close()
    return 0


def _serve(listener: socket.socket, port: int) -> None:
    from dtz_site.web_server import WebServer

    django.setup()
    call_command("migrate", verbosity=0)

    from dtz_site.asgi import application
    from dtz_site.embedded import background_work
    from games.table import outages
    from games.web.live import heartbeat

    def ready() -> None:
        heartbeat.ensure_running()
        _print_addresses(port)

    outages.restarted()
    with background_work():
        WebServer(application, listener, ready).run()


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


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError("must be a number from 0 to 65535")
    return int(text)


def _lan_address() -> str:
    """The address that the default route leaves from. Connecting a UDP socket sends nothing."""
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        try:
            probe.connect(("192.0.2.1", 9))
        except OSError:
            return socket.gethostname()
        return str(probe.getsockname()[0])
