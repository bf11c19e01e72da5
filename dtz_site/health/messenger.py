"""Apprise. These run as errands, so they know nothing of the site."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from apprise import Apprise


def _apprise(url: str) -> "Apprise":
    # Here, so that a serving process never loads it.
    import apprise

    return apprise.Apprise(url)


def understands(url: str) -> bool:
    return bool(_apprise(url))


def deliver(url: str, title: str, body: str) -> bool:
    apprise = _apprise(url)
    for service in apprise:
        # Its own 4 s would count a slow answer as a refusal. The errand has a limit.
        service.socket_read_timeout = 60
    return bool(apprise.notify(body, title, body_format="text"))
