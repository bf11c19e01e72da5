"""Rendering a piece of a page outside any request."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeVar

from django.template.loader import render_to_string
from django.utils import translation

Drawn = TypeVar("Drawn")


def render(template: str, language: str, **context: Any) -> str:
    with translation.override(language):
        return " ".join(render_to_string(template, context).split())


@lru_cache(maxsize=32768)
def cached(template: str, language: str, **context: Any) -> str:
    """For a context of immutable values. Most pieces of a table repeat from move to move."""
    return render(template, language, **context)


class Pieces:
    """One viewer's pieces, each drawn again only when what it is drawn from has changed."""

    def __init__(self) -> None:
        self._last: dict[object, tuple[tuple[Any, ...], Any]] = {}

    def drawn(self, draw: Callable[..., Drawn], *arguments: Any) -> Drawn:
        last = self._last.get(draw)
        if last is None or last[0] != arguments:
            last = self._last[draw] = arguments, draw(*arguments)
        piece: Drawn = last[1]
        return piece

    def forget(self, draw: Callable[..., Any]) -> None:
        self._last.pop(draw, None)
