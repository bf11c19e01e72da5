"""Drawing a piece of a page outside any request, and the one way to draw it only once."""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

from django.conf import settings
from django.template.loader import render_to_string
from django.utils import translation
from django.utils.safestring import SafeString
from django.utils.translation import get_language

Facts = ParamSpec("Facts")
Piece = TypeVar("Piece")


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
