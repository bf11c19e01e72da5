"""A club player's judgement: the numbers of a style, and what they make of a turn."""

from collections import Counter
from functools import cache, cached_property
from math import comb, exp
from typing import NamedTuple

from games.engine import Play, Shape, View, big_shapes
from games.engine.cards import TWO

from .splitting import Split

_TONGZI_TIER, _TOP_TIER = 5, 6


class Style(NamedTuple):
    bomb_price: float = 2
    """What keeping a four-card bomb for later is worth."""
    price_step: float = 14
    """How much more each stronger tier is worth."""
    control_price: float = 30
    """What is added for a shape that nobody is likely to beat."""
    rivals_price: float = 45
    """What is added in a game of three, where the two rivals can be left to wear each other down."""
    scarcity_price: float = 1
    """What is added for each small shape in hand that has no big one to win it the lead."""
    patience: float = 32
    """Prices fall once an opponent holds fewer cards than this."""
    tempo: float = 65
    """What winning the lead is worth."""
    urgency: float = 12
    """What winning the lead adds when either side is about to go out."""
    nearly_out: float = 4
    """An opponent with this many cards or fewer must be blocked."""
    nerve: float = 0.95
    """The share of a trick that counts as won even if the play is beaten, since that costs a bigger shape."""
    banking: float = 0.05
    """The share of a bomb's own card points that counts as gained by getting it home now."""
    feeding: float = 0.9
    """The share of them that counts as lost if the trick is."""
    recapture: float = 0.85
    """How far the strongest shape in hand is trusted to win a trick back."""
    bonus_haste: float = 0.08
    """The share of a bonus that counts as gained by cashing it just before the deal ends."""
    bonus_caution: float = 0.5
    """The share of a bonus that counts as lost if its shape is beaten."""
    point_shyness: float = 0.35
    """How many ranks higher a lead seems for each card point in it."""
    length_appeal: float = 1.6
    """How many ranks lower a lead seems for each card in it."""
    plane_toll: float = 1.7
    """How many turns a plane must save for each bomb that goes into it."""


NORMAL = Style()


class Situation:
    def __init__(self, view: View, style: Style) -> None:
        assert view.seat is not None
        rules = view.rules
        self.view, self.rules, self.style = view, rules, style
        self.split = Split.of(rules, view.hand)
        self.small_turns = self.split.small_turns()
        clockwise = [(view.seat + step) % rules.players for step in range(1, rules.players)]
        partner = rules.partner_of(view.seat)
        self.opponent_sizes = [
            view.hand_sizes[seat] for seat in clockwise if seat != partner and view.hand_sizes[seat]
        ]
        self.next_size = view.hand_sizes[clockwise[0]]
        self.partner_size = 0 if partner is None else view.hand_sizes[partner]
        self.partner_is_winning = partner is not None and view.table_seat == partner
        self.shortest_opponent = min(self.opponent_sizes, default=0)
        self.threatened = self.shortest_opponent <= style.nearly_out
        self.time_left = min(1.0, self.shortest_opponent / style.patience)

    def share_above(self, rank: int) -> float:
        """Of the cards that have not been seen."""
        unseen = self.view.unseen
        return sum(card.rank > rank for card in unseen) / len(unseen)

    def tier(self, play: Play) -> int:
        """0 to 4 for bombs of 4 to 8 or more cards, 5 for a 筒子, 6 for the mode's best shape."""
        if play.shape is Shape.TONGZI:
            return _TONGZI_TIER
        if play.shape is not Shape.BOMB and play.shape is big_shapes(self.rules)[-1]:
            return _TOP_TIER
        return min(len(play.cards), 8) - 4

    def risk(self, big: Play) -> float:
        """A rough chance that an opponent holds something stronger."""
        level = self.tier(big), big.rank
        return 1 - exp(-sum([expected for other, expected in self._unseen_bigs if other > level]))

    @cached_property
    def _unseen_bigs(self) -> list[tuple[tuple[int, int], float]]:
        """By tier and rank: how many such plays the opponents are expected to hold."""
        unseen = self.view.unseen
        sizes = [size for size in self.opponent_sizes if size >= 3]
        if not sizes:
            return []
        percent = round(100 * sum(sizes) / len(sizes) / len(unseen))
        bigs = []
        for rank, count in Counter([card >> 2 for card in unseen]).items():
            if rank <= TWO:
                bigs += [
                    ((size - 4, rank), _odds(count, size, percent)) for size in range(4, min(count, 8) + 1)
                ]
        for card, count in Counter(unseen).items():
            bigs += [((size + 2, card >> 2), _odds(count, size, percent)) for size in range(3, count + 1)]
        return [(level, odds * len(sizes)) for level, odds in bigs]


@cache
def _odds(unseen: int, held: int, percent: int) -> float:
    """That a player with this share of all unseen cards has exactly `held` out of `unseen` given ones."""
    share = percent / 100
    return comb(unseen, held) * share**held * (1 - share) ** (unseen - held)
