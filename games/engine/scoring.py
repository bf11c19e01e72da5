"""Moves, the tricks that they add up to, and what tricks and places earn."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from .cards import Cards, by_rank
from .modes import Shape
from .plays import playable
from .rules import TONGZI_FROM, Rules
from .shapes import Play, big_shapes, read_play

_SOLO_PLACE_POINTS = {2: (60, -60), 3: (100, -40, -60)}
_UNITS_BY_PARTNERS_PLACE = {2: 2, 3: 1, 4: 0}


class Move(NamedTuple):
    seat: int
    play: Play | None
    """None for a pass."""


class Trick(NamedTuple):
    """A trick that has been taken."""

    moves: tuple[Move, ...]
    winner: int
    play: Play
    """The play that took it."""
    points: int
    bonus: int


def cards_in(moves: tuple[Move, ...]) -> Cards:
    return tuple([card for move in moves if move.play for card in move.play.cards])


def bonus_for(rules: Rules, play: Play) -> int:
    """What `play` earns in the bonus column if it takes its trick."""
    if play.shape is Shape.TONGZI and not (rules.pays_tongzi and play.rank >= TONGZI_FROM[rules.tongzi_from]):
        return 0
    bonuses = rules.variant.bonuses.get(play.shape)
    return bonuses[play.rank] if bonuses else 0


@lru_cache(64)
def bonus_table(rules: Rules) -> Mapping[Shape, Mapping[int, int]]:
    """Each shape that can earn a bonus in this game, weakest first, with what it earns by rank."""
    earned: dict[Shape, dict[int, int]] = {shape: {} for shape in big_shapes(rules)}
    for rank, group in by_rank(rules.deck).items():
        for play in (read_play(rules, cards) for cards in playable(rules, group)):
            if bonus := bonus_for(rules, play):
                earned[play.shape][rank] = bonus
    return {shape: bonuses for shape, bonuses in earned.items() if bonuses}


def stays_in_trick(rules: Rules, play: Play) -> bool:
    """Whether its bonus goes to whoever takes the trick, even if it is beaten."""
    return rules.xi_accumulates and play.shape is Shape.XI


def pooled_bonus(rules: Rules, moves: Iterable[Move]) -> int:
    """The bonuses among a trick's moves that go to whoever takes it."""
    return sum([bonus_for(rules, play) for _seat, play in moves if play and stays_in_trick(rules, play)])


def trick_bonus(rules: Rules, moves: Iterable[Move], last: Play) -> int:
    """The bonus for taking a trick of these moves, in which `last` stands."""
    return pooled_bonus(rules, moves) if stays_in_trick(rules, last) else bonus_for(rules, last)


def paid_moves(rules: Rules, trick: Trick) -> list[tuple[int, Play]]:
    """The seats and plays whose bonuses add up to the trick's."""
    return [
        (seat, play)
        for seat, play in trick.moves
        if play and bonus_for(rules, play) and (play == trick.play or stays_in_trick(rules, play))
    ]


def place_points(rules: Rules, finish_order: Sequence[int]) -> tuple[int, ...]:
    """Each side's place points for a deal that has ended with these seats out."""
    places = [*finish_order, *(seat for seat in range(rules.players) if seat not in finish_order)]
    partner = rules.partner_of(places[0])
    if partner is None:
        return tuple(_SOLO_PLACE_POINTS[rules.players][places.index(seat)] for seat in range(rules.players))
    points = rules.place_unit * _UNITS_BY_PARTNERS_PLACE[places.index(partner) + 1]
    return (points, -points) if rules.side_of(partner) == 0 else (-points, points)


def end_rewards(rules: Rules, score: Sequence[int], bonus: Sequence[int]) -> tuple[int, ...]:
    standings = list(zip(score, bonus, strict=True))
    best = max(standings)
    tied = standings.count(best)
    share = rules.end_reward // tied if tied < 3 else 0
    return tuple(share if standing == best else 0 for standing in standings)
