"""A position in a replay: its address, its name, and its felt."""

from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import urlencode

from django.http import HttpResponse, QueryDict
from django.urls import reverse
from django.utils.translation import gettext as _

from dtz_site.common import fragments
from games import engine
from games.history.replays import Replay
from games.live.screen import felt
from games.live.screen.frames import frame, slots
from games.live.screen.screens import Screen

from .access import Source


class Place(NamedTuple):
    deal: int
    move: int
    """How many of the deal's moves have been made."""
    seat: int
    open: int = 0

    @property
    def query(self) -> str:
        return "?" + urlencode(self._asdict())

    def address(self, key: str) -> str:
        return reverse("replay", args=[key]) + self.query

    def __str__(self) -> str:
        if not self.move:
            return _("Deal %d, at the start") % self.deal
        return _("Deal %(deal)d, after move %(move)d") % self._asdict()


def place_in(query: QueryDict, source: Source) -> Place:
    """Out of range is the nearest that exists."""

    def number(name: str, default: int, low: int, high: int) -> int:
        text = query.get(name, "")
        return min(high, max(low, int(text))) if text.isdecimal() and len(text) < 10 else default

    deal = number("deal", 1, 1, source.replay.deal_count)
    seat = number("seat", source.my_seat or 0, 0, len(source.sitters) - 1)
    return Place(deal, number("move", 0, 0, source.replay.length(deal)), seat, number("open", 0, 0, 1))


def place_after(replay: Replay, moves: int, seat: int) -> Place | None:
    """Given a count of the whole match's moves. None if that lies in a deal which is not shown yet."""
    for deal in range(1, replay.deal_count + 1):
        if moves <= replay.length(deal):
            return Place(deal, moves, seat)
        moves -= replay.length(deal)
    return None


def stops_around(replay: Replay, deal: int) -> dict[str, list[tuple[int, int]]]:
    """For each kind of jump, where it can land from this deal: a deal and a move, in order."""

    def bonuses(number: int) -> list[tuple[int, int]]:
        return [(number, move) for move, trick in replay.tricks(number) if trick.bonus]

    def with_a_bonus(numbers: range) -> Iterator[int]:
        return (number for number in numbers if any(replay.scores[number - 1].bonus))

    length = replay.length(deal)
    before = [(deal - 1, replay.length(deal - 1))] if deal > 1 else []
    after = [(deal + 1, 0)] if deal < replay.deal_count else []
    trick_ends = sorted({0, *(move for move, _trick in replay.tricks(deal)), length})
    earlier = next(with_a_bonus(range(deal - 1, 0, -1)), None)
    later = next(with_a_bonus(range(deal + 1, replay.deal_count + 1)), None)
    return {
        "step": [*before, *((deal, move) for move in range(length + 1)), *after],
        "trick": [*before, *((deal, move) for move in trick_ends), *after],
        "deal": [*((number, 0) for number, _move in before), (deal, 0), *(after or [(deal, length)])],
        "bonus": [stop for number in (earlier, deal, later) if number for stop in bonuses(number)],
    }


def screen_at(source: Source, place: Place, game: engine.Match, language: str) -> Screen:
    view = game.view(place.seat)
    drawn = felt.Felt(view, source.sitters, language, show_counts=True)
    hands = [(name, game.view(seat).hand) for seat, name in enumerate(drawn.names.in_list) if place.open]
    length = source.replay.length(place.deal)
    parts = {
        **drawn.parts_for(view),
        "info": fragments.template(
            language, "history/replay_info.html", deal=place.deal, move=place.move, length=length
        ),
        "all-hands": fragments.render("history/all_hands.html", hands=hands) if hands else "",
    }
    state = {
        "screen": "table",
        "players": view.rules.players,
        "deal": place.deal,
        "version": place.move,
        "query": place.query,
        "open": place.open,
        "seat": place.seat,
        "turn": None if view.to_move is None else felt.position_of(view, view.to_move),
        "effects": drawn.effects_for(view),
    }
    return Screen(parts, state)


def frame_of(screen: Screen) -> HttpResponse:
    return HttpResponse(
        frame({"state": screen.state}, slots(screen.parts)), content_type="text/plain; charset=utf-8"
    )
