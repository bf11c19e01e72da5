from typing import Any

from games.engine import Rules


def rules_from(stored: Any) -> Rules | None:
    """None if what was stored is damaged. A list of many rooms or matches must not fail for one."""
    try:
        return Rules(**stored)
    except (TypeError, ValueError):
        return None
