"""What a player may ask about their own hand. These change nothing and need no database."""

from dataclasses import dataclass

from games import bots, engine, refusals
from games.bots import Reason
from games.refusals import Code, Refused
from games.table import Table
from games.teacher import picking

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
    """The best first. None if it is someone else's turn."""


@dataclass(frozen=True)
class Hint:
    def answer(self, table: Table, user_id: int) -> Hints:
        if not table.playing:
            raise Refused(Code.STALE)
        view = table.view_for(user_id)
        instead = {} if table.room.show_counts else _WITHOUT_COUNTS
        advice = (bots.Advice(cards, instead.get(reason, reason)) for cards, reason in bots.advise(view))
        return Hints(table.turn, view, tuple(advice))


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
        return Reading(play, picking.kickers_for(view, self.cards))


@dataclass(frozen=True)
class Meant:
    cards: engine.Cards


@dataclass(frozen=True)
class Swipe:
    """What a swipe across these cards is meant to raise."""

    cards: engine.Cards

    def answer(self, table: Table, user_id: int) -> Meant:
        if not table.playing:
            raise Refused(Code.STALE)
        return Meant(picking.run_in(table.view_for(user_id), self.cards))


Question = Hint | Preview | Swipe
