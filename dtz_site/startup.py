"""What `dtz serve`, `dtz web` and `dtz worker` do before they are ready."""

import argparse
import asyncio
import errno
import fcntl
import os
import resource
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

import django
from django.conf import settings
from django.core.management import call_command
from django.db import Error as DatabaseFault
from django.db import connection
from django.urls import reverse

from accounts import names

from . import schema
from .cli import Trouble
from .server import postgres

_SOCKETS_WANTED = 65_536
# A longer queue would fill with pages that have given up. Those that don't fit try again, at no cost to us.
_BACKLOG = 256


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


@contextmanager
def only_process(otherwise: str = "Stop it, or set DTZ_DATA_DIR.") -> Iterator[None]:
    """Without Redis, two processes would not hear of each other's moves."""
    with (settings.DATA_DIR / "serve.lock").open("w") as lock:
        try:
            if not settings.SCALED:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise Trouble(f"another dtz is running on {settings.DATA_DIR}. {otherwise}") from None
        yield


def require_scaled_mode(command: str) -> None:
    if missing := [name for name in ("DATABASE_URL", "REDIS_URL") if not os.environ.get(name, "").strip()]:
        raise Trouble(
            f"`dtz {command}` needs {' and '.join(missing)}. For one process with neither, use `dtz serve`."
        )


@contextmanager
def reaching_the_database() -> Iterator[None]:
    try:
        yield
    except DatabaseFault as fault:
        if getattr(fault.__cause__, "sqlite_errorname", "") in ("SQLITE_NOTADB", "SQLITE_CORRUPT"):
            raise Trouble(
                f"{connection.settings_dict['NAME']} is damaged: {fault}. Move it, and its -wal and -shm "
                "files, to another folder. Then `dtz restore` a backup."
            ) from None
        setting = "DATABASE_URL" if connection.vendor == "postgresql" else "DTZ_DATA_DIR"
        raise Trouble(f"can't use the database of {setting}: {fault}. `dtz doctor` may say more.") from None


def refuse_a_newer_database() -> None:
    django.setup()
    with reaching_the_database():
        schema.refuse_newer()


def prepare() -> None:
    """Sets Django up and migrates. Processes that start together take turns, and wait for a restore."""
    django.setup()
    with reaching_the_database(), connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("SELECT pg_advisory_lock(%s)", [postgres.MIGRATION_LOCK])
        call_command("migrate", verbosity=0)
        if connection.vendor == "postgresql":
            cursor.execute("SELECT pg_advisory_unlock(%s)", [postgres.MIGRATION_LOCK])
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
    from games.web.socket import heartbeat

    from .asgi import application
    from .server.web_server import WebServer

    def ready() -> None:
        heartbeat.run_on(asyncio.get_running_loop())
        on_ready()

    WebServer(application, listener, ready).run()
