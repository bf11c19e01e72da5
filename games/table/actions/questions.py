"""What a player may ask about their own hand. These change nothing and need no database."""

from dataclasses import dataclass

from games import bots, engine, refusals
from games.bots import Reason
from games.bots.advice import advised_moves, reason_for
from games.refusals import Code, Refused
from games.table import Table, coaching
from games.table.hand_groups import groups_of
from games.teacher import picking
from games.teacher.opinions import Counsel

# What is said instead, in a room that does not show how many cards the others hold.
_WITHOUT_COUNTS = {
    Reason.BLOCK: Reason.TAKE_LEAD,
    Reason.HELP_PARTNER: Reason.SHED,
    Reason.LEAD_HIGH: Reason.SHED,
    Reason.RISKS_LAST_CARD: Reason.SHED,
    Reason.TOO_LONG_TO_FOLLOW: Reason.SHED,
}


@dataclass(frozen=True)
class Hints:
    turn: str
    view: engine.View
    advice: tuple[bots.Advice, ...]
    """The best first. None if it is someone else's turn, or the coach is still thinking."""
    plays: tuple[engine.Cards, ...] = ()
    """In place of advice, where that is not given: the legal plays, from the cheapest."""
    exception: Counsel | None = None
    """The coach's, if it breaks a rule of thumb."""


@dataclass(frozen=True)
class Hint:
    def answer(self, table: Table, user_id: int) -> Hints:
        if not table.playing:
            raise Refused(Code.STALE)
        view = table.view_for(user_id)
        if not view.is_my_turn:
            return Hints(table.turn, view, ())
        if "advice" not in table.memo:
            table.memo["advice"] = _hints(table, view, groups_of(table.seat_of(user_id)))
        hints: Hints = table.memo["advice"]
        return hints


def _hints(table: Table, view: engine.View, groups: tuple[engine.Cards, ...]) -> Hints:
    if not table.gives_advice:
        return Hints(table.turn, view, (), picking.cheapest_first(view))
    counsel = coaching.counsel_at(table) if table.room.coach else None
    if table.room.coach:
        moves = [picking.keeping_whole(view, groups, counsel.cards) or counsel.cards] if counsel else []
    else:
        moves = advised_moves(view)
        moves = picking.respecting(view, groups, moves) if groups else moves
    instead = {} if table.room.show_counts else _WITHOUT_COUNTS
    advice = [bots.Advice(cards, instead.get(reason := reason_for(view, cards), reason)) for cards in moves]
    return Hints(table.turn, view, tuple(advice), exception=counsel if counsel and counsel.gain else None)


@dataclass(frozen=True)
class Reading:
    play: engine.Play
    kickers: engine.Cards
    """What it had best carry, if it is a bare triple or plane."""


@dataclass(frozen=True)
class Preview:
    """What these cards would be if they were played now."""

    cards: engine.Cards

    def answer(self, table: Table, user_id: int) -> Reading:
        if not table.playing:
            raise Refused(Code.STALE)
        view = table.view_for(user_id)
        try:
            play = engine.read_play(view.rules, self.cards, view.to_beat)
        except engine.IllegalMove as error:
            raise refusals.refusal_of(error, view) from None
        free = picking.beside_groups(view, groups_of(table.seat_of(user_id)), self.cards)
        return Reading(play, picking.kickers_for(free, self.cards))


@dataclass(frozen=True)
class Meant:
    cards: engine.Cards
    view: engine.View
    """Less the cards of her groups, unless she swept them."""


@dataclass(frozen=True)
class Swipe:
    """What a swipe across these cards is meant to raise."""

    cards: engine.Cards

    def answer(self, table: Table, user_id: int) -> Meant:
        if not table.playing:
            raise Refused(Code.STALE)
        view = picking.beside_groups(table.view_for(user_id), groups_of(table.seat_of(user_id)), self.cards)
        return Meant(picking.run_in(view, self.cards), view)


Question = Hint | Preview | Swipe
