"""What `dtz doctor` and the admin's first page find, in the active language."""

from collections.abc import Iterator

from .finding import Finding
from .housekeeping import backups, free_space, notes
from .outside import from_outside
from .services import services


def examine(address: str, patience_seconds: float) -> Iterator[Finding]:
    yield from services(address, patience_seconds)
    yield free_space()
    yield from backups()
    yield from from_outside(address, patience_seconds)
    yield from notes()
