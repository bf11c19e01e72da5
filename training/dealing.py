"""The deals that training is played on: every mode, size and option, and some short hands."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from random import Random
from typing import Any, NamedTuple

import numpy as np

from games.bots import LEVELS, SPARRING, choose
from games.bots.learned.holdings import Array
from games.bots.learned.simulator import Simulator
from games.engine import MODES, Cards, Match, Rules, View
from games.engine.rules import DEFAULTS, SWITCHES, TONGZI_FROM

_PLAYERS = 2, 2, 3, 3, 4
"""A deal for four has the most moves, so it is dealt least often."""
_REGIONAL_ODDS = 0.3
_HOUSE_OPTION_ODDS = 0.05
_SHORT_HAND_ODDS = 0.08
STYLES = [bot for bot in LEVELS + SPARRING if bot not in ("easy", "hard", "instinct")]


class Dealer:
    def __init__(self, seed: int) -> None:
        self._rng = Random(seed)
        self._shuffler = np.random.default_rng(seed)

    def refill(self, simulator: Simulator) -> None:
        """Start a new deal in every row whose deal has ended."""
        for row in np.flatnonzero(simulator.ended).tolist():
            rules = self.rules()
            deck = self._shuffler.permutation(_deck(rules))
            size = rules.hand_size
            hands = [deck[seat * size : (seat + 1) * size] for seat in range(rules.players)]
            if self._rng.random() < _SHORT_HAND_ODDS:
                hands = [self._shortened(hand) for hand in hands]
            simulator.deal(row, rules, deck, hands, self._rng.randrange(rules.players))

    def rules(self) -> Rules:
        rng = self._rng
        unusual: dict[str, Any] = {name: not DEFAULTS[name] for name in SWITCHES}
        unusual |= {"place_unit": rng.randrange(0, 201, 40), "tongzi_from": rng.choice([*TONGZI_FROM])}
        options = {name: value for name, value in unusual.items() if rng.random() < _HOUSE_OPTION_ODDS}
        game = Rules.regional if rng.random() < _REGIONAL_ODDS else Rules
        return game(rng.choice(MODES), rng.choice(_PLAYERS), **options)

    def _shortened(self, hand: Array) -> Array:
        """A practice position's hand: a few whole ranks and a few odd cards."""
        ranks = self._rng.sample(range(5, 18), self._rng.randrange(4))
        kept = np.isin(hand >> 2, ranks)
        kept[: self._rng.randint(1, 6)] = True
        short: Array = hand[kept]
        return short


def freshly_dealt(deals: int, seed: int) -> Simulator:
    simulator = Simulator(deals)
    Dealer(seed).refill(simulator)
    return simulator


@lru_cache(maxsize=4096)
def _deck(rules: Rules) -> Array:
    return np.array(rules.deck)


class Turn(NamedTuple):
    view: View
    hands: Sequence[Cards]
    """By seat."""
    cards: Cards


def turns_of_a_deal(rules: Rules, styles: Sequence[str], rng: Random) -> Iterator[Turn]:
    """Each seat gets one of `styles`."""
    bots = rng.choices(styles, k=rules.players)
    match = Match.new(rules).deal(rules.cut(rng.sample(rules.deck, len(rules.deck))))
    while match.current and (seat := match.to_move) is not None:
        view = match.view(seat)
        cards = choose(bots[seat], view, rng)
        yield Turn(view, match.current.hands, cards)
        match = match.play(seat, cards)
