"""Moves that the policy may fancy, and that no club player would make."""

import numpy as np

from .hand_features import HELD_BONUS
from .holdings import BONUS, RANK_INDEX, TOTAL, Array, Kind
from .options import Options
from .positions import NEXT, PARTNER, PREVIOUS, Positions

_NEARLY_OUT = 3
_SMALLEST_BIG_PLAY = 3


def blunders(positions: Positions, options: Options) -> Array:
    """Which options to avoid."""
    kinds = _feeds_a_last_card, _bombs_partner_for_nothing, _puts_off_a_sure_exit
    avoided: Array = np.any([kind(positions, options) for kind in kinds], axis=0)
    return avoided


def _feeds_a_last_card(positions: Positions, options: Options) -> Array:
    """Leading any single but the hand's highest card, when an opponent holds one card."""
    one_card = positions.sizes == 1
    exposed = (positions.to_beat.kind == Kind.PASS) & (
        one_card[:, NEXT] | (one_card[:, PREVIOUS] & ~one_card[:, PARTNER])
    )
    highest = ((TOTAL[positions.hand] > 0) * RANK_INDEX).max(1)
    row, play = options.row, options.play
    feeds: Array = exposed[row] & (play.kind == Kind.SINGLE) & (play.rank < highest[row])
    return feeds


def _bombs_partner_for_nothing(positions: Positions, options: Options) -> Array:
    """The reasons that count: points in the trick, a bonus to cash, or being nearly out afterwards."""
    row, play = options.row, options.play
    empty_trick = (positions.table_chair == PARTNER) & (positions.trick_points == 0)
    earns_nothing = BONUS[positions.terms.scheme[row], play.kind, play.rank] == 0
    far_from_out = np.count_nonzero(TOTAL[options.left], axis=1) >= _NEARLY_OUT
    pointless: Array = empty_trick[row] & (play.strength > 0) & earns_nothing & far_from_out
    return pointless


def _puts_off_a_sure_exit(positions: Positions, options: Options) -> Array:
    """One lead would empty the hand, no opponent has the cards to beat it, and no bonus is left to cash."""
    row, goes_out = options.row, ~TOTAL[options.left].any(1)
    longest = positions.sizes[:, [NEXT, PREVIOUS]].max(1)
    is_sure = (positions.to_beat.kind == Kind.PASS) & (
        longest < np.minimum(positions.sizes[:, 0], _SMALLEST_BIG_PLAY)
    )
    holds_a_bonus = HELD_BONUS[positions.terms.scheme[:, None], RANK_INDEX, positions.hand].any(1)
    puts_off: Array = (is_sure & ~holds_a_bonus)[row] & np.isin(row, row[goes_out]) & ~goes_out
    return puts_off
