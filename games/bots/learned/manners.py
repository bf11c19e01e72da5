"""Two blunders that people would not forgive, ruled out even where the policy finds them harmless."""

import numpy as np

from .holdings import BONUS, RANK_INDEX, TOTAL, Array, Kind
from .options import Options
from .positions import NEXT, PARTNER, PREVIOUS, Positions

_NEARLY_OUT = 3


def blunders(positions: Positions, options: Options) -> Array:
    """Which options to avoid."""
    avoided: Array = _feeds_a_last_card(positions, options) | _bombs_partner_for_nothing(positions, options)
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
