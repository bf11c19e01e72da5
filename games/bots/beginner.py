"""A newcomer's first opponent. It plays as the game is taught, but remembers nothing and misses chances."""

from random import Random

from games.engine import Cards, View

from . import heuristic

_STYLE = heuristic.Style(
    tempo=35, length_appeal=0, point_shyness=0, feeding=0, plane_toll=99, rivals_price=10
)
_LAPSE_ODDS = {2: 0.24, 3: 0.2, 4: 0.53}
"""By player count. A partner makes up for many lapses."""
_TOO_RICH_TO_MISS = 40


def choose(view: View, rng: Random) -> Cards:
    if _could_overlook(view) and rng.random() < _LAPSE_ODDS[view.rules.players]:
        return ()
    return heuristic.choose(view._replace(tricks=()), _STYLE)


def _could_overlook(view: View) -> bool:
    """An opponent's play, while nobody is nearly out and the trick is no prize."""
    assert view.seat is not None
    rules = view.rules
    return (
        view.table_seat not in (None, rules.partner_of(view.seat))
        and not (rules.must_beat or view.closing)
        and view.trick_points < _TOO_RICH_TO_MISS
        and min(size for size in view.hand_sizes if size) > _STYLE.nearly_out
    )
