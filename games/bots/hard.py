"""The strongest level: a learned policy proposes moves, and looking ahead settles the close choices."""

from functools import cache
from random import Random

import numpy as np

from games.engine import Cards, View

from . import endings
from .learned.features import features_of
from .learned.guessing import SHIPPED_GUESSER, guess_hands
from .learned.holdings import Array, cards_of
from .learned.lookahead import Lookahead
from .learned.manners import blunders
from .learned.network import SHIPPED, Layers, Model, load_stacks
from .learned.options import Options, options_of
from .learned.positions import Positions, chairs_of, position_of
from .outlook import Outlook

_MOST_RIVALS = 5
_CLOSE_SCORE = 9
_POINTS_A_SCORE = 1
"""How much the policy's own preference counts beside the playouts, which are noisy."""
_HEATS = ((60, 4), (76, 7), (76, 7))
"""The playouts and their depth. After each heat, the moves that are clearly behind drop out."""
_STANDARD_ERRORS_BEHIND = 1.2
_WORK = 12_000
_ENDINGS_GUESSED = 32


def choose(view: View, rng: Random) -> Cards:
    outlook = Outlook(view)
    if view.closing:
        return endings.last_reply(view, outlook.of_end)
    position = position_of(view)
    rivals, scores = _proposals(position)
    moves = [cards_of(position.hand[0] - left) for left in rivals.left]
    liking, dice = _POINTS_A_SCORE * scores, np.random.default_rng(rng.getrandbits(64))
    if endings.is_an_ending(view):
        ending = endings.Ending(view, outlook.of_end)
        worths = ending.mean_worths(moves, _guessed_cards(view, position, dice)) if len(moves) > 1 else 0
        return ending.corrected(moves[np.argmax(liking + worths)])
    return moves[_winner_of_heats(view, position, rivals, liking, dice) if len(moves) > 1 else 0]


def instinct(view: View) -> Cards:
    """The policy's first choice, with no looking ahead."""
    position = position_of(view)
    return cards_of(position.hand[0] - _proposals(position)[0].left[0])


def _proposals(position: Positions) -> tuple[Options, Array]:
    """The options that the policy takes seriously, its favourite first, with their scores."""
    options = options_of(position)
    if len(options.row) == 1:
        return options, np.zeros(1)
    scores = shipped_model().scores(*features_of(position, options), options.row)
    scores[blunders(position, options)] -= 1000
    rivals = np.argsort(-scores, kind="stable")[:_MOST_RIVALS]
    rivals = rivals[scores[rivals] > scores.max() - _CLOSE_SCORE]
    return options.at(rivals), scores[rivals]


def _winner_of_heats(
    view: View, position: Positions, rivals: Options, liking: Array, dice: np.random.Generator
) -> int:
    lookahead, outlook = Lookahead(shipped_model(), view, position, _WORK, dice), Outlook(view)
    guesses = guess_hands(
        shipped_guesser(), position, sum(playouts for playouts, _depth in _HEATS) // 2, dice
    )
    running, worths = np.arange(len(liking)), np.empty((0, len(liking)))
    for playouts, depth in _HEATS:
        fresh = guesses[len(worths) :][: playouts // len(running)]
        leads = lookahead.leads(rivals.at(running), fresh, depth).tolist()
        heat = np.array([[outlook.of_estimate(each) for each in guess] for guess in leads])
        worths = np.vstack([worths, heat + liking[running]])
        best = worths.mean(0).argmax()
        winner, behind = running[best], worths[:, [best]] - worths
        is_close = behind.mean(0) < _STANDARD_ERRORS_BEHIND * behind.std(0) / len(behind) ** 0.5
        is_close[best] = True
        running, worths = running[is_close], worths[:, is_close]
        if len(running) == 1 or lookahead.work <= 0:
            break
    return int(winner)


def _guessed_cards(view: View, position: Positions, dice: np.random.Generator) -> list[list[Cards]]:
    """By guess and seat."""
    chairs = [chairs_of(view)[seat] for seat in range(view.rules.players)]
    guesses = guess_hands(shipped_guesser(), position, _ENDINGS_GUESSED, dice)
    return [[cards_of(guess[chair]) for chair in chairs] for guess in guesses]


@cache
def shipped_model() -> Model:
    return Model.load(SHIPPED)


@cache
def shipped_guesser() -> Layers:
    return load_stacks(SHIPPED_GUESSER)["guesser"]
