"""The strongest level: a learned policy proposes moves, and looking ahead settles the close choices."""

from random import Random
from statistics import fmean

import numpy as np

from games.engine import Cards, View, read_play
from games.engine.cards import without

from . import endings
from .learned.blunders import blunders
from .learned.features import features_of
from .learned.guessing import guess_hands
from .learned.holdings import Array, cards_of, holdings_of
from .learned.lookahead import Lookahead
from .learned.network import POINTS_A_SCORE, Model, Networks, shipped
from .learned.options import Options, options_of
from .learned.positions import NEXT, NOBODY, PREVIOUS, Positions, chairs_of, plays_of, position_of
from .outlook import Outlook

_MOST_RIVALS = 5
_CLOSE_SCORE = 15 / POINTS_A_SCORE
_PLAYOUTS, _DEPTH, _WORK = 56, 4, 7000
_FEW_CARDS, _DEPTH_AGAINST_A_FEW = 3, 14
_ENDINGS_GUESSED = 32
_VALUING_DEPTH, _WORK_A_GUESS = 9, 160


def choose(view: View, rng: Random, networks: Networks | None = None) -> Cards:
    networks, outlook = networks or shipped(), Outlook(view)
    if view.closing:
        return endings.last_reply(view, outlook.of_end)
    position = position_of(view)
    rivals, scores = _proposals(networks.model, position)
    moves = [cards_of(position.hand[0] - left) for left in rivals.left]
    dice = np.random.default_rng(rng.getrandbits(64))
    ending = endings.Ending(view, outlook.of_end) if endings.is_an_ending(view) else None
    if len(moves) == 1:
        worths = [0.0]
    elif ending:
        guesses = guess_hands(networks.guesser, position, _ENDINGS_GUESSED, dice)
        worths = ending.mean_worths(moves, _by_seat(view, guesses))
    else:
        worths = _played_out(networks, view, position, rivals, outlook, dice)
    # The policy's own preference counts beside the playouts, which are noisy.
    move = moves[np.argmax(POINTS_A_SCORE * scores + worths)]
    return ending.corrected(move) if ending else move


def instinct(view: View) -> Cards:
    """The policy's first choice, with no looking ahead."""
    position = position_of(view)
    return cards_of(position.hand[0] - _proposals(shipped().model, position)[0].left[0])


def _proposals(model: Model, position: Positions) -> tuple[Options, Array]:
    """The options that the policy takes seriously, its favourite first, with their scores."""
    options = options_of(position)
    if len(options.row) == 1:
        return options, np.zeros(1)
    scores = model.scores(*features_of(position, options), options.row)
    scores[blunders(position, options)] -= 1000
    rivals = np.argsort(-scores, kind="stable")[:_MOST_RIVALS]
    rivals = rivals[scores[rivals] > scores.max() - _CLOSE_SCORE]
    return options.at(rivals), scores[rivals]


def _played_out(
    networks: Networks,
    view: View,
    position: Positions,
    rivals: Options,
    outlook: Outlook,
    dice: np.random.Generator,
) -> list[float]:
    """Each rival's mean worth to the match."""
    guesses = guess_hands(networks.guesser, position, _PLAYOUTS // len(rivals.row), dice)
    leads = Lookahead(networks.model, view, position, _WORK, dice).leads(rivals, guesses, _depth(position))
    return [fmean(map(outlook.of_estimate, of_rival)) for of_rival in leads.swapaxes(0, 1).tolist()]


def _depth(position: Positions) -> int:
    """Against a few cards a pair looks safe. Only the whole line shows what splitting a triple strands."""
    is_pressed = any(0 < size <= _FEW_CARDS for size in position.sizes[0, [NEXT, PREVIOUS]])
    return _DEPTH_AGAINST_A_FEW if is_pressed and position.table_chair[0] == NOBODY else _DEPTH


def _by_seat(view: View, guesses: Array) -> list[list[Cards]]:
    chairs = [chairs_of(view)[seat] for seat in range(view.rules.players)]
    return [[cards_of(guess[chair]) for chair in chairs] for guess in guesses]


def candidates(view: View) -> list[Cards]:
    """The moves that the policy takes seriously, its favourite first."""
    position = position_of(view)
    return [cards_of(position.hand[0] - left) for left in _proposals(shipped().model, position)[0].left]


class Playouts:
    """Guesses at the hidden hands, over which any move can be played on. A seed gives the same figures."""

    def __init__(self, view: View, count: int, seed: int) -> None:
        self._view, self._position, self._seed = view, position_of(view), seed
        self._guesses = guess_hands(shipped().guesser, self._position, count, np.random.default_rng(seed))

    def values_of(self, cards: Cards) -> list[float]:
        """By guess: the lead, in points, that the rest of the deal is expected to add after this move."""
        view, rules = self._view, self._view.rules
        assert view.seat is not None
        play = read_play(rules, cards, view.to_beat) if cards else None
        left = np.array([holdings_of(rules, without(view.hand, cards))])
        move, dice = (
            Options(np.zeros(1, int), plays_of(rules, [play]), left),
            np.random.default_rng(self._seed),
        )
        lookahead = Lookahead(shipped().model, view, self._position, _WORK_A_GUESS * len(self._guesses), dice)
        leads = lookahead.leads(move, self._guesses, _VALUING_DEPTH)
        return [float(lead) for lead in leads[:, 0, rules.side_of(view.seat)]]

    def hands(self) -> list[list[Cards]]:
        """By guess and seat."""
        return _by_seat(self._view, self._guesses)
