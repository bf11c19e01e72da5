from collections.abc import Mapping
from typing import Any

from games.engine import Rules
from games.engine.rules import DEFAULTS


def with_defaults(stored: Mapping[str, Any]) -> dict[str, Any]:
    """Stored options lack the later rules that were left at their defaults."""
    return {**stored, **{name: value for name, value in DEFAULTS.items() if name not in stored}}


def rules_from(stored: Any) -> Rules | None:
    """None if what was stored is damaged. A list of many rooms or matches must not fail for one."""
    try:
        return Rules(**stored)
    except (TypeError, ValueError):
        return None
