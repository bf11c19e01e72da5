from collections.abc import Mapping
from dataclasses import MISSING, fields
from typing import Any

from games.engine import Rules

_DEFAULTS = {rule.name: rule.default for rule in fields(Rules) if rule.default is not MISSING}


def with_defaults(stored: Mapping[str, Any]) -> dict[str, Any]:
    """Stored options lack every rule that was added since they were chosen."""
    return {**stored, **{name: value for name, value in _DEFAULTS.items() if name not in stored}}


def rules_from(stored: Any) -> Rules | None:
    """None if what was stored is damaged. A list of many rooms or matches must not fail for one."""
    try:
        return Rules(**stored)
    except (TypeError, ValueError):
        return None
