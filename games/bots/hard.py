"""The strongest level: a learned policy proposes moves, and looking ahead settles the close choices."""

from collections.abc import Sequence
from functools import cache
from random import Random
from statistics import fmean

import numpy as np

from games.engine import Cards, Play, View
from games.engine.cards import without

from . import endings
from .learned.features import features_of
from .learned.guessing import SHIPPED_GUESSER, guess_hands
from .learned.holdings import Array, cards_of, holdings_of
from .learned.lookahead import Lookahead
from .learned.network import SHIPPED, Layers, Model, load_stacks
from .learned.options import Options, blunders, options_of
from .learned.positions import Positions, chairs_of, plays_of, position_of
from .outlook import Outlook

_MOST_RIVALS = 5
_CLOSE_SCORE = 10
_POINTS_A_SCORE = 1.5
"""How much the policy's own preference counts beside the playouts, which are noisy."""
_PLAYOUTS, _DEPTH, _WORK = 56, 4, 7000
_ENDINGS_GUESSED = 32
_VALUING_GUESSES, _VALUING_DEPTH, _VALUING_WORK = 24, 9, 8000


def choose(view: View, rng: Random) -> Cards:
    outlook = Outlook(view)
    if view.closing:
        return endings.last_reply(view, outlook.of_end)
    position = position_of(view)
    rivals, scores = _proposals(position)
    moves = [cards_of(position.hand[0] - left) for left in rivals.left]
    dice = np.random.default_rng(rng.getrandbits(64))
    ending = endings.Ending(view, outlook.of_end) if endings.is_an_ending(view) else None
    if len(moves) == 1:
        worths = [0.0]
    elif ending:
        worths = ending.mean_worths(moves, _guessed_cards(view, position, dice))
    else:
        worths = _played_out(view, position, rivals, outlook, dice)
    move = moves[np.argmax(_POINTS_A_SCORE * scores + worths)]
    return ending.corrected(move) if ending else move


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


def _played_out(
    view: View, position: Positions, rivals: Options, outlook: Outlook, dice: np.random.Generator
) -> list[float]:
    """Each rival's mean worth to the match."""
    guesses = guess_hands(shipped_guesser(), position, _PLAYOUTS // len(rivals.row), dice)
    leads = Lookahead(shipped_model(), view, position, _WORK, dice).leads(rivals, guesses, _DEPTH)
    return [fmean(map(outlook.of_estimate, of_rival)) for of_rival in leads.swapaxes(0, 1).tolist()]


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


def values_of(view: View, plays: Sequence[Play | None], rng: Random) -> list[float]:
    """The mover's standing after each, in points, over the same guesses at the hands. None is a pass."""
    assert view.seat is not None
    left = [holdings_of(view.rules, without(view.hand, play.cards if play else ())) for play in plays]
    rivals = Options(np.zeros(len(plays), int), plays_of(view.rules, list(plays)), np.array(left))
    position, dice = position_of(view), np.random.default_rng(rng.getrandbits(64))
    guesses = guess_hands(shipped_guesser(), position, _VALUING_GUESSES, dice)
    leads = Lookahead(shipped_model(), view, position, _VALUING_WORK, dice).leads(
        rivals, guesses, _VALUING_DEPTH
    )
    return [float(lead) for lead in leads[..., view.rules.side_of(view.seat)].mean(0)]
