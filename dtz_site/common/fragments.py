"""Drawing a piece of a page outside any request, and the one way to draw it only once."""

import re
from collections.abc import Callable
from functools import lru_cache, wraps
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

from django.conf import settings
from django.template import Origin
from django.template.loader import render_to_string
from django.template.loaders import filesystem
from django.utils import translation
from django.utils.safestring import SafeString
from django.utils.translation import get_language

Facts = ParamSpec("Facts")
Piece = TypeVar("Piece")
# White space means nothing just inside these.
_BOXES = "button|option|p|h[1-3]|li|td|th"
_AT_AN_EDGE = re.compile(rf"(<(?:{_BOXES})\b[^>]*>) *\n\s*|\n\s*(</(?:{_BOXES})>)")


def cached(most: int) -> Callable[[Callable[Facts, Piece]], Callable[Concatenate[str, Facts], Piece]]:
    """For a function of immutable values. It is then given a language first, and runs in that one."""

    def decorate(draw: Callable[Facts, Piece]) -> Callable[Concatenate[str, Facts], Piece]:
        @lru_cache(most)
        @wraps(draw)
        def drawn(language: str, /, *args: Facts.args, **kwargs: Facts.kwargs) -> Piece:
            with translation.override(language):
                return draw(*args, **kwargs)

        return cast(Callable[Concatenate[str, Facts], Piece], drawn)

    return decorate


def render(template: str, /, **context: Any) -> SafeString:
    """In the active language."""
    return SafeString(" ".join(render_to_string(template, context).split()))


template = cached(32768)(render)


def offered_language(asked: str) -> str:
    return asked if asked in dict(settings.LANGUAGES) else settings.LANGUAGE_CODE


def page_language() -> str:
    return get_language() or settings.LANGUAGE_CODE


class UnindentingLoader(filesystem.Loader):
    """A page's source is laid out for whoever edits it. Phones need not download that."""

    def get_contents(self, origin: Origin) -> str:
        source = super().get_contents(origin)
        if not origin.name.endswith(".html"):
            return source
        source = _AT_AN_EDGE.sub(lambda found: found[1] or found[2], source)
        return re.sub(r"\s*\n\s*(>?)", lambda found: found[1] or " ", source)
