"""A try at an exercise: the engine judges the move, the others reply, and the goal judges the result."""

from typing import NamedTuple

from games.engine import Cards, Match, View, playable, read_play

from .goals import ME, Outcome
from .steps import Exercise


class Attempt(NamedTuple):
    games: list[Match]
    """After the learner's move, and after each reply."""
    outcome: Outcome
    succeeds: bool


def attempt(exercise: Exercise, cards: Cards) -> Attempt:
    """Plays to the end of the trick, or to the learner's next real choice. Raises IllegalMove."""
    before = exercise.position.game.view(ME)
    games = [game := exercise.position.game.play(ME, cards)]
    while game.to_move is not None and (view := game.view(game.to_move)).trick:
        reply = _reply(view)
        if reply and view.seat == ME:
            break
        games.append(game := game.play(game.to_move, reply))
    play = read_play(before.rules, cards, before.to_beat) if cards else None
    outcome = Outcome(before, play, game.view(ME))
    return Attempt(games, outcome, exercise.goal.is_met(outcome))


def _reply(view: View) -> Cards:
    """Everyone beats an opponent as cheaply as they can, and a partner only to go out."""
    assert view.seat is not None
    answers = playable(view.rules, view.hand, view.to_beat)
    if view.table_seat == view.rules.partner_of(view.seat):
        return next((cards for cards in answers if len(cards) == len(view.hand)), ())
    return next(answers, ())
