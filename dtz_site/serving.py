"""`dtz serve`, the whole site in one process, and `dtz web` and `dtz worker`, for the scaled mode."""

import argparse
import asyncio
import errno
import logging
import os
import platform
import resource
import shutil
import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

import django
import segno
from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.urls import reverse
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _

from . import Trouble, database
from .backup import outside, schedule
from .common import names
from .database import reaching_the_database
from .notebook import Setting
from .server import postgres

logger = logging.getLogger(__name__)
_SOCKETS_WANTED = 65_536
# A longer queue would fill with pages that have given up. Those that don't fit try again, at no cost to us.
_BACKLOG = 256


def serve(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="dtz serve", description="Run the whole site in one process.")
    parser.add_argument("--port", type=port_number, default=8000, help="default: 8000")
    parser.add_argument("--lan", action="store_true", help="let phones on the same network join")
    options = parser.parse_args(argv)
    if options.lan and not os.environ.get("DTZ_LAN_URL") and _is_behind_windows():
        raise Trouble(
            "WSL 2 默认在 NAT 之后，手机连不上它。请按 docs/guide.zh.md 的“在 Windows 上”设置。\n"
            "WSL 2 is behind NAT, where phones can't reach it. See “On Windows” in docs/guide.md."
        )
    listener = listen("0.0.0.0" if options.lan else "127.0.0.1", options.port)
    port = listener.getsockname()[1]
    if options.lan:
        os.environ.setdefault("DTZ_LAN_URL", f"http://{_lan_address()}:{port}")
    django.setup()
    with database.only_process(otherwise=_("Stop it, or set DTZ_DATA_DIR.")):
        prepare_to_serve()

        from games.table.clock import outages

        from .server.workers import background_work

        if not settings.SCALED:
            outages.restarted()
        with _looked_after(backs_up=True), background_work(), database.log_synced_each_second():
            serve_pages(listener, lambda: _print_addresses(port))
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


def web(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="dtz web", description="Serve pages and sockets.")
    parser.add_argument("--host", default="127.0.0.1", help="default: 127.0.0.1")
    parser.add_argument("--port", type=port_number, default=8000, help="default: 8000")
    options = parser.parse_args(argv)
    require_scaled_mode("web")
    listener = listen(options.host, options.port)
    address = f"http://{options.host}:{listener.getsockname()[1]}/"
    prepare_to_serve()
    with _looked_after(backs_up=False):
        serve_pages(listener, lambda: logger.info("Serving at %s", address))
    return 0


def worker(argv: list[str]) -> int:
    argparse.ArgumentParser(prog="dtz worker", description="Run timeouts, bots and settlements.").parse_args(
        argv
    )
    require_scaled_mode("worker")
    prepare_to_serve()

    from .server.workers import background_work

    stopping = threading.Event()
    for stop_signal in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop_signal, lambda *_signal: stopping.set())
    with _looked_after(backs_up=True), background_work() as threads:
        logger.info("Working")
        while not stopping.wait(1):
            if dead := [thread.name for thread in threads if not thread.is_alive()]:
                raise Trouble(f"the {dead[0]} thread has died. Start the worker again.")
    return 0


@contextmanager
def _looked_after(backs_up: bool) -> Iterator[None]:
    from .health import alerts, watch

    alerts.check_environment()
    if Setting.BACKUP_TO.is_fixed:
        try:
            outside.storage()
        except Trouble as trouble:
            raise Trouble(format_lazy("{}: {}", Setting.BACKUP_TO, trouble)) from None
    stop = threading.Event()
    for keep in (watch.keep, schedule.keep) if backs_up else (watch.keep,):
        threading.Thread(target=keep, args=[stop], name=keep.__module__, daemon=True).start()
    try:
        yield
    finally:
        stop.set()


def port_number(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError("must be a number from 0 to 65535")
    return int(text)


def listen(host: str, port: int) -> socket.socket:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(hard, _SOCKETS_WANTED)), hard))
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=_BACKLOG
        )
    except OSError as error:
        reason = "it is already in use" if error.errno == errno.EADDRINUSE else error.strerror
        raise Trouble(f"can't listen on {host} port {port}: {reason}. Choose another with --port.") from None
    # Accepted sockets inherit this. Otherwise a frame can wait 40 ms for the one before to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def require_scaled_mode(command: str) -> None:
    if missing := [name for name in ("DATABASE_URL", "REDIS_URL") if not os.environ.get(name, "").strip()]:
        raise Trouble(
            f"`dtz {command}` needs {' and '.join(missing)}. For one process with neither, use `dtz serve`."
        )


def prepare() -> None:
    """Sets Django up and migrates. Processes that start together take turns, and wait for a restore."""
    django.setup()
    with reaching_the_database(), connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("SELECT pg_advisory_lock(%s)", [database.MIGRATION_LOCK])
        call_command("migrate", verbosity=0)
        if connection.vendor == "postgresql":
            cursor.execute("SELECT pg_advisory_unlock(%s)", [database.MIGRATION_LOCK])
    connection.close()


def prepare_to_serve() -> None:
    prepare()
    if connection.vendor == "postgresql":
        with reaching_the_database():
            postgres.bound_every_wait()
    # These are slow to load, and would first be wanted under a room's lock and on the event loop.
    names.skeleton("a")
    reverse("lobby")


def serve_pages(listener: socket.socket, on_ready: Callable[[], None]) -> None:
    from games.live import heartbeat

    from .asgi import application
    from .server.web_server import WebServer

    def ready() -> None:
        heartbeat.run_on(asyncio.get_running_loop())
        on_ready()

    WebServer(application, listener, ready).run()
