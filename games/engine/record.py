"""Checking a match record, and playing it through the rules."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields
from typing import Any, NamedTuple

from .cards import Cards, format_cards
from .errors import BadInput, IllegalMove, quoted
from .match import Match
from .notation import parse_cards
from .rules import Rules

RECORD_FORMAT = "dtz-record/1"
MAX_DEALS = 500

_OPTIONS = {option.name for option in fields(Rules)}


class RecordedDeal(NamedTuple):
    hands: tuple[Cards, ...]
    moves: tuple[Cards, ...]
    """A pass has no cards."""


class Record(NamedTuple):
    """A record whose rules, cards and hands are sound. Its moves are judged by `report`."""

    rules: Rules
    names: tuple[str, ...]
    """One a seat, or none at all."""
    first_leader: int
    deals: tuple[RecordedDeal, ...]
    dissolved: bool

    @classmethod
    def read(cls, record: object) -> "Record":
        """From a record's JSON object. Raises BadInput."""
        record = _object(record, "record")
        if _member(record, "format") != RECORD_FORMAT:
            raise BadInput("unknown_format", expected=RECORD_FORMAT)
        rules = _read_rules(_object(_member(record, "rules"), "rules"))
        names = _read_names(rules, record.get("names"))
        first_leader = Match.new(rules, record.get("first_leader", 0)).first_leader
        dissolved = record.get("dissolved", False)
        if not isinstance(dissolved, bool):
            raise BadInput("not_a_switch", field="dissolved")
        deals = _list(record, "deals")
        if len(deals) > MAX_DEALS:
            raise BadInput("too_many_deals", count=len(deals), limit=MAX_DEALS)
        read = tuple(_read_deal(rules, deal, number) for number, deal in enumerate(deals, 1))
        return cls(rules, names, first_leader, read, dissolved)

    def report(self) -> dict[str, Any]:
        """The match's report after the last move, or the error that stops the replay."""
        try:
            return self._replay()
        except BadInput as error:
            return error_report(error)

    def _replay(self) -> dict[str, Any]:
        match = Match.new(self.rules, self.first_leader)
        for deal_number, deal in enumerate(self.deals, 1):
            with _within(deal=deal_number):
                match = match.deal(deal.hands)
            for move_number, cards in enumerate(deal.moves, 1):
                try:
                    match = match.play(match.to_move or 0, cards)
                except IllegalMove as error:
                    return _illegal_move_report(error, deal_number, move_number, match.to_move, cards)
        if self.dissolved and match.status == "finished":
            raise BadInput("dissolved_after_end")
        return (match.dissolve() if self.dissolved else match).report()


def referee(record: object) -> dict[str, Any]:
    """Judge a record's JSON object: the match's report, or `{"error": …}`. Never raises."""
    try:
        return Record.read(record).report()
    except BadInput as error:
        return error_report(error)


def error_report(error: BadInput) -> dict[str, Any]:
    """The report for a file that is no valid record."""
    details = {"cause": error.cause, "params": error.params, **error.place, "message": str(error)}
    return {"error": {"code": "bad_record", **details}}


def _illegal_move_report(
    error: IllegalMove, deal: int, move: int, seat: int | None, cards: Cards
) -> dict[str, Any]:
    details = {"deal": deal, "move": move, "seat": seat, "cards": format_cards(cards) or "pass"}
    return {"error": {"code": error.code, **details, "message": f"deal {deal}, move {move}: {error}"}}


def _read_rules(options: dict[Any, Any]) -> Rules:
    for key in options:
        if key not in _OPTIONS:
            raise BadInput("unknown_option", key=quoted(key))
    for key in ("mode", "players"):
        if key not in options:
            raise BadInput("missing_key", field=f"rules.{key}")
    return Rules(**options)


def _read_names(rules: Rules, names: object) -> tuple[str, ...]:
    if names is None:
        return ()
    if (
        not isinstance(names, list | tuple)
        or [isinstance(name, str) for name in names] != [True] * rules.players
    ):
        raise BadInput("bad_names", players=rules.players)
    return tuple(names)


def _read_deal(rules: Rules, deal: object, number: int) -> RecordedDeal:
    with _within(deal=number):
        deal = _object(deal, "deal")
        hands = tuple(_read_cards(text, seat=seat) for seat, text in enumerate(_list(deal, "hands")))
        rules.check_hands(hands)
        moves = tuple(_read_cards(text, move=move) for move, text in enumerate(_list(deal, "moves"), 1))
    return RecordedDeal(hands, moves)


def _read_cards(text: Any, **place: int) -> Cards:
    with _within(**place):
        return parse_cards(text)


@contextmanager
def _within(**place: int) -> Iterator[None]:
    try:
        yield
    except BadInput as error:
        raise error.at(**place) from None


def _object(value: object, field: str) -> dict[Any, Any]:
    if not isinstance(value, dict):
        raise BadInput("not_an_object", field=field)
    return value


def _member(owner: dict[Any, Any], key: str) -> Any:
    if key not in owner:
        raise BadInput("missing_key", field=key)
    return owner[key]


def _list(owner: dict[Any, Any], key: str) -> list[Any]:
    value = _member(owner, key)
    if not isinstance(value, list | tuple):
        raise BadInput("not_a_list", field=key)
    return list(value)
