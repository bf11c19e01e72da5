"""What the seat to move knows, as arrays with one row a position."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from games.engine import Play, Rules, View
from games.engine.cards import FIVE
from games.engine.scoring import pooled_bonus

from .holdings import (
    KIND_OF,
    RANK_COUNT,
    Array,
    Kind,
    empty_holding,
    holdings_of,
    scheme_of,
    strength_of,
    tier_of,
)

ME, NEXT, PARTNER, PREVIOUS = range(4)
CHAIRS = {2: (ME, NEXT), 3: (ME, NEXT, PREVIOUS), 4: (ME, NEXT, PARTNER, PREVIOUS)}
"""By player count: the chair of each seat, clockwise from the mover. The others stand empty."""
NOBODY = 4
ANY_SUIT = 3
"""Set in a play's strength where suits do not rank, so that no suit of its rank beats it."""
FAMILIES = 5
FAMILY_OF = np.array([0, 0, 1, 2, 3, 2, 4, 4, 4, 4])
"""By kind: singles, pairs, runs and planes, triples, and bombs and better."""


class Terms(NamedTuple):
    scheme: Array
    players: Array
    kickers: Array
    """How many each triple may carry."""
    must_beat: Array
    dizha: Array
    suit_order: Array
    pair_run_top: Array
    plane_top: Array
    xi_accumulates: Array
    place_unit: Array

    @classmethod
    def of(cls, rules: Rules) -> "Terms":
        """A batch of one."""
        return cls(*terms_column(rules)[:, None])

    def at(self, rows: Array) -> "Terms":
        return Terms(*(column[rows] for column in self))


@lru_cache(maxsize=4096)
def terms_column(rules: Rules) -> Array:
    """One number for each field of `Terms`."""
    return np.array(
        [
            scheme_of(rules),
            rules.players,
            rules.kickers_a_triple,
            rules.must_beat,
            rules.has_dizha,
            rules.suit_order,
            rules.run_top(2) - FIVE,
            rules.run_top(3) - FIVE,
            rules.xi_accumulates and "xi_accumulates" not in rules.idle_options,
            rules.place_unit,
        ]
    )


class Plays(NamedTuple):
    kind: Array
    rank: Array
    length: Array
    strength: Array

    def at(self, rows: Array) -> "Plays":
        return Plays(*(column[rows] for column in self))

    def weakness(self) -> Array:
        """From 1 for the lowest play of its family to nearly 0 for the highest."""
        big = (tier_of(self.strength) * RANK_COUNT + self.rank) / (7 * RANK_COUNT)
        return 1 - np.where(self.strength > 0, big, self.rank / RANK_COUNT)


class Positions(NamedTuple):
    terms: Terms
    hand: Array
    unseen: Array
    sizes: Array
    """By chair."""
    played: Array
    """By chair and rank: how many cards it has played."""
    declined: Array
    """By chair and family: the weakness of the weakest opposing play that it did not follow in kind."""
    to_beat: Plays
    """A pass when the mover leads."""
    table_chair: Array
    trick_points: Array
    pooled_bonus: Array
    first_out: Array
    closing: Array

    def at(self, rows: Array) -> "Positions":
        return Positions._make(
            part.at(rows) if isinstance(part, Plays | Terms) else part[rows] for part in self
        )

    @classmethod
    def joined(cls, batches: "list[Positions]") -> "Positions":
        return cls._make(
            type(parts[0])(*np.concatenate(parts, axis=1))
            if isinstance(parts[0], tuple)
            else np.concatenate(parts)
            for parts in zip(*batches, strict=True)
        )


def chairs_of(view: View) -> dict[int | None, int]:
    """Each seat's chair."""
    assert view.seat is not None
    players = view.rules.players
    seated = {(view.seat + step) % players: chair for step, chair in enumerate(CHAIRS[players])}
    return {None: NOBODY} | seated


def position_of(view: View) -> Positions:
    """A batch of one."""
    rules, chair_of = view.rules, chairs_of(view)
    sizes = np.zeros(4, int)
    sizes[[chair_of[seat] for seat in range(rules.players)]] = view.hand_sizes
    played, declined = _history(view, chair_of)
    return Positions(
        terms=Terms.of(rules),
        hand=holdings_of(rules, view.hand)[None],
        unseen=holdings_of(rules, view.unseen)[None],
        sizes=sizes[None],
        played=played[None],
        declined=declined[None],
        to_beat=plays_of(rules, [view.to_beat]),
        table_chair=np.array([chair_of[view.table_seat]]),
        trick_points=np.array([view.trick_points]),
        pooled_bonus=np.array([pooled_bonus(rules, view.trick)]),
        first_out=np.array([chair_of[view.finish_order[0]] if view.finish_order else NOBODY]),
        closing=np.array([view.closing]),
    )


def _history(view: View, chair_of: dict[int | None, int]) -> tuple[Array, Array]:
    side_of = view.rules.side_of
    played = [[0] * RANK_COUNT for _ in range(4)]
    refusers: list[int] = []
    refused: list[Play | None] = []
    for moves in (*(trick.moves for trick in view.tricks), view.trick):
        to_beat, owner = None, 0
        for seat, play in moves:
            if (
                to_beat
                and side_of(seat) != side_of(owner)
                and (not play or play.strength > 0 == to_beat.strength)
            ):
                refusers.append(chair_of[seat])
                refused.append(to_beat)
            if play:
                to_beat, owner = play, seat
                for card in play.cards:
                    played[chair_of[seat]][(card >> 2) - FIVE] += 1
    declined = np.zeros((4, FAMILIES))
    if refused:
        plays = plays_of(view.rules, refused)
        np.maximum.at(declined, (np.array(refusers), FAMILY_OF[plays.kind]), plays.weakness())
    return np.array(played), declined


def plays_of(rules: Rules, plays: list[Play | None]) -> Plays:
    rows, empty = [], empty_holding(rules)
    for play in plays:
        if play is None:
            rows.append((Kind.PASS, 0, 0, 0))
            continue
        kind, rank, strength = KIND_OF[play.shape], play.rank - FIVE, 0
        if play.strength:
            strength = strength_of(empty, kind, len(play.cards), play.cards[0].suit) + 4 * rank
            strength |= 0 if rules.suit_order else ANY_SUIT
        rows.append((kind, rank, play.length, strength))
    return Plays(*np.array(rows).T)
