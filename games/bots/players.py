"""The bots that go by rules of thumb: three levels, the hints, and the arena's sparring opponents."""

from functools import lru_cache
from random import Random

from games.engine import Cards, View, playable, read_play

from . import endings, heuristic
from .breakage import broken_shape
from .heuristic import NORMAL, sensible_plays


def easy(view: View) -> Cards:
    rules = view.rules
    if view.to_beat is None:
        # All the cards of one rank always make a shape: jokers of one size are identical.
        lowest = min(view.hand).rank
        return tuple(card for card in view.hand if card.rank == lowest)
    assert view.seat is not None
    if view.table_seat == rules.partner_of(view.seat) and not rules.must_beat:
        return ()
    return next(playable(rules, view.hand, view.to_beat), ())


_BEGINNER = heuristic.Style(
    tempo=35, length_appeal=0, point_shyness=0, feeding=0, plane_toll=99, rivals_price=10
)
_LAPSE_ODDS = {2: 0.24, 3: 0.2, 4: 0.53}
"""By player count. A partner makes up for many lapses."""
_TOO_RICH_TO_MISS = 40


def beginner(view: View, rng: Random) -> Cards:
    if _could_overlook(view) and rng.random() < _LAPSE_ODDS[view.rules.players]:
        return ()
    return heuristic.choose(view._replace(tricks=()), _BEGINNER)


def _could_overlook(view: View) -> bool:
    """An opponent's play, while nobody is nearly out and the trick is no prize."""
    assert view.seat is not None
    rules = view.rules
    return (
        view.table_seat not in (None, rules.partner_of(view.seat))
        and not (rules.must_beat or view.closing)
        and view.trick_points < _TOO_RICH_TO_MISS
        and min(size for size in view.hand_sizes if size) > _BEGINNER.nearly_out
    )


def normal(view: View) -> Cards:
    if view.closing or not endings.is_an_ending(view):
        return heuristic.choose(view, heuristic.NORMAL)
    return _in_an_ending(view)


# Advice and its hints both ask.
@lru_cache(maxsize=16)
def _in_an_ending(view: View) -> Cards:
    assert view.seat is not None
    lead = endings.lead_of(view.rules.side_of(view.seat))
    return endings.Ending(view, lead).corrected(heuristic.choose(view, heuristic.NORMAL))


MAX_HINTS = 12


def hints(view: View) -> list[Cards]:
    """Up to 12 plays for the seat to move; none exactly when it can't beat the table.

    What `normal` would play comes first, then the other shapes from the cheapest. But every play that breaks
    up a bomb or better, even `normal`'s, comes after those that do not.
    """
    return sensible_plays(view, NORMAL, normal(view))[:MAX_HINTS]


_BOMBER = heuristic.Style(price_step=2, control_price=5, rivals_price=0, tempo=120, feeding=0, plane_toll=9)
_HOARDER = heuristic.Style(
    bomb_price=15, price_step=6, control_price=10, tempo=5, urgency=40, nearly_out=8, length_appeal=0
)
_WHIM_ODDS = 0.25


def bomber(view: View, rng: Random) -> Cards:
    """Fights for every lead, whatever it costs."""
    return heuristic.choose(view, _BOMBER)


def hoarder(view: View, rng: Random) -> Cards:
    """Keeps its big shapes for rich tricks and for the end."""
    return heuristic.choose(view, _HOARDER)


def erratic(view: View, rng: Random) -> Cards:
    """A club player who, one turn in four, takes any of the first three hints instead."""
    if rng.random() < _WHIM_ODDS and (plays := hints(view)[:3]):
        return rng.choice(plays)
    return heuristic.choose(view, heuristic.NORMAL)


def sprinter(view: View, rng: Random) -> Cards:
    """Ignores points and races to go out: it leads its longest shape, even a plane made of bombs."""
    rules, to_beat = view.rules, view.to_beat
    assert view.seat is not None
    if to_beat and view.table_seat == rules.partner_of(view.seat) and not rules.must_beat:
        return ()
    plays = [read_play(rules, cards, to_beat) for cards in playable(rules, view.hand, to_beat)]
    whole = [play for play in plays if len(play.cards) >= 10 or not broken_shape(rules, view.hand, play)]
    if not whole:
        return plays[0].cards if plays and (rules.must_beat or view.closing or not to_beat) else ()
    return min(whole, key=lambda play: (play.strength, -len(play.cards), play.rank)).cards
