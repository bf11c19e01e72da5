"""Rendering a piece of a page outside any request."""

from functools import lru_cache
from typing import Any

from django.template.loader import render_to_string
from django.utils import translation


def render(template: str, language: str, **context: Any) -> str:
    with translation.override(language):
        return " ".join(render_to_string(template, context).split())


@lru_cache(maxsize=8192)
def cached(template: str, language: str, **context: Any) -> str:
    """For a context of immutable values. Most pieces of a table repeat from move to move."""
    return render(template, language, **context)
