"""A club player: rules of thumb, and care in the ending. It also gives the advice, and plays 托管."""

from functools import lru_cache

from games.engine import Cards, View

from . import endings, heuristic


def choose(view: View) -> Cards:
    if view.closing or not endings.is_an_ending(view):
        return heuristic.choose(view, heuristic.NORMAL)
    return _in_an_ending(view)


# Advice and its hints both ask.
@lru_cache(maxsize=16)
def _in_an_ending(view: View) -> Cards:
    assert view.seat is not None
    lead = endings.lead_of(view.rules.side_of(view.seat))
    return endings.Ending(view, lead).corrected(heuristic.choose(view, heuristic.NORMAL))
