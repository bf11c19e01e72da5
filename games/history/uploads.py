"""Records that people bring, kept for a while so that they can be replayed and linked to."""

from datetime import timedelta
from functools import lru_cache
from typing import Any, NamedTuple

from django.utils import timezone, translation
from django.utils.translation import gettext as _
from pydantic import ValidationError

from dtz_site.common import names
from dtz_site.common.db import delete_unhurried
from games import engine
from games.engine.record import seats_that_moved, write_record
from games.engine.words import referee_words
from games.models import Move, Upload
from games.models.match import Absence
from games.table import verdicts
from games.table.verdicts import Contradiction, Outcome, Verdict

from .records import SCORE_SHEET_FORMAT, Particulars
from .replays import Replay

KEPT = timedelta(days=30)
_NOT_A_RECORD = {
    *("too_large", "empty_file", "bad_encoding", "bad_json", "too_deep"),
    *("unknown_format", "missing_key", "not_an_object"),
}


class BadRecord(Exception):
    """In plain words for whoever brought it, and in detail for a programmer."""

    def __init__(self, plainly: str, detail: str = "") -> None:
        self.plainly, self.detail = plainly, detail


class Brought(NamedTuple):
    replay: Replay
    particulars: Particulars
    outcome: Outcome


def keep(data: bytes, user_id: int | None) -> Upload:
    """Stores the record in the product's own notation, and nothing else of the file. Raises BadRecord."""
    try:
        written = engine.load_record(data)
        if written.get("format") == SCORE_SHEET_FORMAT:
            raise BadRecord(
                _("This is the score sheet of a match with real cards. It has no cards to replay.")
            )
        record = engine.Record.read(written)
    except engine.BadInput as error:
        raise _refusal(engine.error_report(error)) from None
    if "error" in (report := record.report()):
        raise _refusal(report)
    made_by = list(map(_made_by, written["deals"]))
    try:
        particulars = _particulars(written)
        _judge(Replay(record), particulars)
        _check_who_moved(record, particulars, made_by)
    except Contradiction as reason:
        raise BadRecord(_("The results in this record do not agree with its moves."), str(reason)) from None
    return Upload.objects.create(user_id=user_id, record=_written(record, particulars, made_by))


@lru_cache(maxsize=8)
def brought(key: str) -> Brought:
    written = Upload.objects.get(key=key).record
    return _judge(Replay(engine.Record.read(written)), Particulars.model_validate(written))


def delete_old() -> None:
    delete_unhurried(Upload.objects.filter(at__lt=timezone.now() - KEPT), at_a_time=5)


def _refusal(report: dict[str, Any]) -> BadRecord:
    error = report["error"]
    if error["code"] != "bad_record":
        plainly = _("This record has a move that the rules do not allow.")
    elif error["cause"] in _NOT_A_RECORD and "deal" not in error:
        plainly = _("This file is not a match record. Choose one that was saved with “Download the record”.")
    else:
        plainly = _(
            "This file is not a whole match record: it is damaged, or was changed. Download it again."
        )
    return BadRecord(plainly, referee_words(translation).error(error))


def _particulars(written: dict[str, Any]) -> Particulars:
    """Another program may use these keys in its own way. Only results can't be left out without harm."""
    try:
        return Particulars.model_validate(written)
    except ValidationError as fault:
        unread = {error["loc"][0] for error in fault.errors()}
    if "results" in unread:
        raise Contradiction(_("It does not have one result for each seat."))
    return Particulars.model_validate({key: each for key, each in written.items() if key not in unread})


def _made_by(deal: dict[str, Any]) -> list[str]:
    marks = deal.get("made_by")
    if isinstance(marks, list) and len(marks) == len(deal["moves"]):
        return marks if all(map(Move.By.values.count, marks)) else []
    return []


def _judge(replay: Replay, particulars: Particulars) -> Brought:
    results = particulars.results
    claimed = [Verdict(**each.model_dump()) for each in results] if results else None
    return Brought(replay, particulars, verdicts.as_recorded(replay.outcome, particulars.ending, claimed))


def _check_who_moved(record: engine.Record, particulars: Particulars, made_by: list[list[str]]) -> None:
    moves = [
        each
        for end, marks in zip(record.ends(), made_by, strict=True)
        for each in zip(seats_that_moved(end), marks, strict=False)
    ]
    for seat, result in enumerate(particulars.results or ()):
        makers = {mark for mover, mark in moves if mover == seat}
        if result.by_bot and makers == {Move.By.PERSON}:
            raise Contradiction(
                _("It says that a bot played seat %d, whose moves are a person's.") % (seat + 1)
            )
        if result.absence == Absence.NO_SHOW.value and Move.By.PERSON in makers:
            raise Contradiction(_("It says that nobody came to seat %d, where a person moved.") % (seat + 1))


def _written(record: engine.Record, particulars: Particulars, made_by: list[list[str]]) -> dict[str, Any]:
    shown = [_visible(name) for name in record.names or [""] * record.rules.players]
    written = write_record(
        record.rules.written(),
        [name or f"#{seat + 1}" for seat, name in enumerate(shown)],
        record.first_leader,
        [(map(engine.format_cards, hands), map(engine.format_cards, moves)) for hands, moves in record.deals],
        record.dissolved,
    )
    for deal, marks in zip(written["deals"], made_by, strict=True):
        deal |= {"made_by": marks} if len(marks) == len(deal["moves"]) else {}
    particulars.ending = _visible(particulars.ending)
    for occupancy in particulars.occupancies:
        occupancy.name = _visible(occupancy.name)
    return written | particulars.model_dump(mode="json", exclude_unset=True)


def _visible(name: str) -> str:
    return names.visible(name[: names.MAX_CODE_POINTS])
