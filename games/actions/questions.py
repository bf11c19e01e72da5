"""What a player may ask about their own hand. These change nothing and need no database."""

from dataclasses import dataclass

from games import bots, engine
from games.table import Code, Refusal, Table, moves


@dataclass(frozen=True)
class Hints:
    turn: str
    plays: tuple[engine.Cards, ...]
    """The best first. None if it is someone else's turn, or nothing beats the play."""


@dataclass(frozen=True)
class Hint:
    def answer(self, table: Table, user_id: int) -> Hints | Refusal:
        if not table.playing:
            return Refusal(Code.STALE)
        view = table.view_for(user_id)
        is_my_turn = view.seat is not None and view.seat == view.to_move
        return Hints(table.turn, tuple(bots.hints(view)) if is_my_turn else ())


@dataclass(frozen=True)
class Preview:
    """What these cards would be if they were played now."""

    cards: engine.Cards

    def answer(self, table: Table, user_id: int) -> engine.Play | Refusal:
        if not table.playing:
            return Refusal(Code.STALE)
        view = table.view_for(user_id)
        try:
            return engine.read_play(view.rules, self.cards, view.to_beat)
        except engine.IllegalMove as error:
            return moves.refusal_of(error, view, self.cards)


Question = Hint | Preview
