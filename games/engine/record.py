"""Reading and writing a match record, and playing it through the rules."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import zip_longest
from typing import Any, NamedTuple

from .cards import Cards, format_cards, parse_cards
from .errors import BadInput, IllegalMove, quoted
from .match import Match
from .rules import OPTIONS, Rules

RECORD_FORMAT = "dtz-record/1"
MAX_DEALS = 500


class Unplayable(IllegalMove):
    """A written move that the rules refuse. Moves count from the start of their deal."""

    def __init__(self, code: str, match: Match, cards: Cards) -> None:
        super().__init__(code)
        self.place = {
            "deal": match.view(None).deal_number,
            "move": len(seats_that_moved(match)) + 1,
            "seat": match.to_move,
            "cards": format_cards(cards) or "pass",
        }

    def __str__(self) -> str:
        return f"deal {self.place['deal']}, move {self.place['move']}: {super().__str__()}"


def play_through(match: Match, moves: Iterable[Cards], seats: Iterable[int] = ()) -> Match:
    """Each move is by whoever is to move. `seats`, where they were written down too, must agree."""
    for cards, seat in zip_longest(moves, seats):
        try:
            match = match.play((match.to_move or 0) if seat is None else seat, cards)
        except IllegalMove as error:
            raise Unplayable(error.code, match, cards) from None
    return match


def seats_that_moved(match: Match) -> list[int]:
    """One for each move of the present deal, in order."""
    view = match.view(None)
    return [move.seat for moves in (*(trick.moves for trick in view.tricks), view.trick) for move in moves]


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

    def ends(self) -> Iterator[Match]:
        """The match after the last move of each deal. Raises BadInput, or Unplayable."""
        match = Match.new(self.rules, self.first_leader)
        for number, deal in enumerate(self.deals, 1):
            with _within(deal=number):
                match = match.deal(deal.hands)
            yield (match := play_through(match, deal.moves))

    def outcome(self, last: Match | None) -> Match:
        """The match as the record leaves it, given the last of its `ends`."""
        match = last or Match.new(self.rules, self.first_leader)
        if self.dissolved and match.status == "finished":
            raise BadInput("dissolved_after_end")
        return match.dissolve() if self.dissolved else match

    def report(self) -> dict[str, Any]:
        """The match's report after the last move, or the error that stops the replay."""
        try:
            last = deque(self.ends(), maxlen=1)
            return self.outcome(last.pop() if last else None).report()
        except Unplayable as error:
            return {"error": {"code": error.code, **error.place, "message": str(error)}}
        except BadInput as error:
            return error_report(error)


def write_record(
    rules: Mapping[str, Any],
    names: Iterable[str],
    first_leader: int,
    deals: Iterable[tuple[Iterable[str], Iterable[str]]],
    dissolved: bool,
) -> dict[str, Any]:
    """A record's JSON object. Each deal is its hands and its moves, as text."""
    return {
        "format": RECORD_FORMAT,
        "rules": dict(rules),
        "names": list(names),
        "first_leader": first_leader,
        "deals": [
            {"hands": list(hands), "moves": [move or "pass" for move in moves]} for hands, moves in deals
        ],
        "dissolved": dissolved,
    }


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


def _read_rules(options: dict[Any, Any]) -> Rules:
    for key in options:
        if key not in OPTIONS:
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
