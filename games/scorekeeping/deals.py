"""A deal as it is entered, what the deck allows of one, and the match that such deals make."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import permutations
from typing import Any, NamedTuple

from games import engine
from games.engine import Rules, Shape
from games.engine.cards import RANK_NAMES, by_rank
from games.engine.deal import places_are_settled
from games.engine.scoring import bonus_table

_RANKS = {name: rank for rank, name in RANK_NAMES.items()}


class Bonus(NamedTuple):
    """A play that earned one, with the seat that got it."""

    seat: int
    shape: Shape
    rank: int

    def __str__(self) -> str:
        return f"{self.seat}:{self.shape}:{RANK_NAMES[self.rank]}"

    def points(self, rules: Rules) -> int:
        return bonus_table(rules)[self.shape][self.rank]


class Entered(NamedTuple):
    finish_order: tuple[int, ...]
    card_points: tuple[int, ...]
    """One entry a side."""
    bonuses: tuple[Bonus, ...]

    @classmethod
    def read(cls, written: dict[str, Any]) -> "Entered":
        bonuses = (
            Bonus(each["seat"], Shape(each["shape"]), _RANKS[each["rank"]]) for each in written["bonuses"]
        )
        return cls(tuple(written["finish_order"]), tuple(written["card_points"]), tuple(bonuses))

    def written(self) -> dict[str, Any]:
        return {
            "finish_order": list(self.finish_order),
            "card_points": list(self.card_points),
            "bonuses": [{**each._asdict(), "rank": RANK_NAMES[each.rank]} for each in self.bonuses],
        }

    def __str__(self) -> str:
        """Equal only for equal deals."""
        return " / ".join(" ".join(map(str, part)) for part in self)


def finish_orders(rules: Rules) -> list[tuple[int, ...]]:
    """Each order in which seats can go out, as far as the one that settles the places."""
    orders = (
        order for count in range(1, rules.players) for order in permutations(range(rules.players), count)
    )
    return [
        order
        for order in orders
        if [count for count in range(1, len(order) + 1) if places_are_settled(rules, order[:count])]
        == [len(order)]
    ]


def possible_bonuses(rules: Rules) -> list[Bonus]:
    paying = bonus_table(rules)
    return [
        Bonus(seat, shape, rank)
        for seat in range(rules.players)
        for shape in paying
        for rank in paying[shape]
    ]


def rank_past_the_deck(rules: Rules, bonuses: Iterable[Bonus]) -> int | None:
    """A rank whose cards can't make all these. A 筒子 or a 喜 uses up a suit, and a 地炸 every suit."""
    suits = {rank: len(set(cards)) for rank, cards in by_rank(rules.deck).items()}
    used = Counter[int]()
    for bonus in bonuses:
        used[bonus.rank] += suits[bonus.rank] if bonus.shape is Shape.DIZHA else 1
    return next((rank for rank, count in used.items() if count > suits[rank]), None)


def course(rules: Rules, deals: Sequence[Entered]) -> Iterator[engine.Match]:
    """The match before the first deal, and after each. A correction can end it before the last."""
    yield (game := engine.Match.new(rules))
    for deal in deals:
        if game.status != "in_progress":
            return
        bonus = [0] * rules.sides
        for each in deal.bonuses:
            bonus[rules.side_of(each.seat)] += each.points(rules)
        yield (game := game.add_deal(deal.finish_order, deal.card_points, bonus))
