"""Records that people bring, kept for a while so that they can be replayed and linked to."""

from dataclasses import asdict
from datetime import timedelta
from functools import lru_cache
from typing import Any

from django.utils import timezone

from dtz_site.common import names
from dtz_site.common.db import delete_unhurried
from games import engine
from games.engine.record import write_record
from games.models import Upload

from .replays import Replay

KEPT = timedelta(days=30)


class BadRecord(Exception):
    def __init__(self, report: dict[str, Any]) -> None:
        self.error: dict[str, Any] = report["error"]


def keep(data: bytes, user_id: int | None) -> Upload:
    """Stores the record in the product's own notation, and nothing else of the file. Raises BadRecord."""
    try:
        record = engine.Record.read(engine.load_record(data))
    except engine.BadInput as error:
        raise BadRecord(engine.error_report(error)) from None
    if "error" in (report := record.report()):
        raise BadRecord(report)
    return Upload.objects.create(user_id=user_id, record=_written(record))


def _written(record: engine.Record) -> dict[str, Any]:
    shown = [
        names.visible(name[: names.MAX_CODE_POINTS]) for name in record.names or [""] * record.rules.players
    ]
    return write_record(
        asdict(record.rules),
        [name or f"#{seat + 1}" for seat, name in enumerate(shown)],
        record.first_leader,
        [(map(engine.format_cards, hands), map(engine.format_cards, moves)) for hands, moves in record.deals],
        record.dissolved,
    )


@lru_cache(maxsize=8)
def replay_of_upload(key: str) -> Replay:
    return Replay(engine.Record.read(Upload.objects.get(key=key).record))


def delete_old() -> None:
    delete_unhurried(Upload.objects.filter(at__lt=timezone.now() - KEPT), at_a_time=5)
