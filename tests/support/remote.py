"""Programs that reach a running site."""

from contextlib import contextmanager

import httpx

from .site import DTZ, Process, site_environment


def connect(url, secret):
    return httpx.Client(base_url=f"{url}/api/v1/", headers={"Authorization": f"Bearer {secret}"}, timeout=60)


@contextmanager
def running_bot(folder, arguments, secret):
    """`dtz bot`, in a folder of its own, which it must leave without a database."""
    environment = site_environment(folder / "data", DTZ_TOKEN=secret)
    bot = Process([*DTZ, *arguments], environment, folder / "bot.log", "waiting for invitations").start()
    try:
        yield bot
    finally:
        bot.stop()
    assert not (folder / "data").exists()
