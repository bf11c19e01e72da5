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
    return bool(_apprise(url).notify(body, title, body_format="text"))
