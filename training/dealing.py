"""The deals that training is played on: all nine combinations, with some house options and short hands."""

from functools import cache
from random import Random

import numpy as np

from games.bots.learned.holdings import Array
from games.bots.learned.simulator import Simulator
from games.engine import MODES, Rules

_HOUSE_OPTION_ODDS = 0.08
_SHORT_HAND_ODDS = 0.12


class Dealer:
    def __init__(self, seed: int) -> None:
        self._rng = Random(seed)
        self._shuffler = np.random.default_rng(seed)

    def refill(self, simulator: Simulator) -> None:
        """Start a new deal in every row whose deal has ended."""
        for row in np.flatnonzero(simulator.ended).tolist():
            rules = self._rules()
            deck = self._shuffler.permutation(_deck(rules))
            size = rules.hand_size
            hands = [deck[seat * size : (seat + 1) * size] for seat in range(rules.players)]
            if self._rng.random() < _SHORT_HAND_ODDS:
                hands = [self._shortened(hand) for hand in hands]
            simulator.deal(row, rules, deck, hands, self._rng.randrange(rules.players))

    def _rules(self) -> Rules:
        rng = self._rng
        bare, must_beat, hidden, jokers, tongzi_bonus = (rng.random() < _HOUSE_OPTION_ODDS for _ in range(5))
        return Rules(
            rng.choice(MODES),
            rng.choice((2, 3, 4)),
            kickers=not bare,
            must_beat=must_beat,
            hidden_cards=hidden,
            jokers=jokers,
            tongzi_bonus=tongzi_bonus,
        )

    def _shortened(self, hand: Array) -> Array:
        """A practice position's hand: a few whole ranks and a few odd cards."""
        ranks = self._rng.sample(range(5, 18), self._rng.randrange(4))
        kept = np.isin(hand >> 2, ranks)
        kept[: self._rng.randint(1, 6)] = True
        short: Array = hand[kept]
        return short


@cache
def _deck(rules: Rules) -> Array:
    return np.array(rules.deck)
