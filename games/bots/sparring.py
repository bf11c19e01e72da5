"""Opponents for the arena only. Their styles differ, so that strength against them all is general."""

from random import Random

from games.engine import Cards, View, playable, read_play

from . import heuristic
from .breakage import broken_shape
from .hinting import hints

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
