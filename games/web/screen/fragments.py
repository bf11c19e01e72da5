"""Rendering a piece of a page outside any request."""

from functools import lru_cache
from typing import Any

from django.template.loader import render_to_string
from django.utils import translation


def render(template: str, language: str, **context: Any) -> str:
    with translation.override(language):
        return " ".join(render_to_string(template, context).split())


@lru_cache(maxsize=32768)
def cached(template: str, language: str, **context: Any) -> str:
    """For a context of immutable values. This and the screen's other caches save a third of a move's CPU."""
    return render(template, language, **context)
