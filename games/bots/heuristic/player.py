"""A club player's move."""

from functools import partial
from itertools import islice

from games.bots.breakage import broken_shape
from games.bots.endings import richest_reply
from games.engine import Cards, IllegalMove, Play, View, bonus_for, playable, read_play

from .following import follow, small_answers
from .leading import lead, small_leads
from .situation import Situation, Style

_LAST_RESORTS = 40


def choose(view: View, style: Style) -> Cards:
    situation = Situation(view, style)
    play = _preferred(situation)
    if play is None and not view.may_pass:
        play = next(iter(_whole_plays(situation) or _any_answers(view)), None)
    return play.cards if play else ()


def sensible_plays(view: View, style: Style, chosen: Cards) -> list[Cards]:
    """The chosen play, then the hand's other shapes from the cheapest, then the last resorts."""
    situation = Situation(view, style)
    first = read_play(view.rules, chosen, view.to_beat) if chosen else None
    plays = [first, *_whole_plays(situation), *(_any_answers(view) if view.to_beat else ())]
    distinct = dict.fromkeys(filter(None, plays))
    return [play.cards for play in sorted(distinct, key=partial(_breaks_a_shape, view))]


def _preferred(situation: Situation) -> Play | None:
    view = situation.view
    if view.closing:
        reply = richest_reply(view)
        return read_play(view.rules, reply, view.to_beat) if reply else None
    return _going_out(situation) or (follow(situation, view.to_beat) if view.to_beat else lead(situation))


def _going_out(situation: Situation) -> Play | None:
    """The whole hand as one play, unless that throws away bombs and better, or the partner's bonus."""
    view, rules = situation.view, situation.rules
    try:
        play = read_play(rules, view.hand, view.to_beat)
    except IllegalMove:
        return None
    if situation.split.bigs and not play.strength and not situation.threatened:
        return None
    at_stake = [
        *situation.split.bigs,
        *([view.to_beat] if view.to_beat and situation.partner_is_winning else []),
    ]
    forgone = max((bonus_for(rules, big) for big in at_stake), default=0)
    return play if bonus_for(rules, play) >= forgone else None


def _whole_plays(situation: Situation) -> list[Play]:
    """The plays that leave every bomb and better in one piece, cheapest first."""
    to_beat, bigs = situation.view.to_beat, situation.split.bigs
    if to_beat is None:
        return sorted(small_leads(situation), key=lambda play: play.rank) + bigs
    return small_answers(situation, to_beat) + [big for big in bigs if big.beats(to_beat)]


def _any_answers(view: View) -> list[Play]:
    """The engine's answers to the table, cheapest first, but last those that break up a bomb or better."""
    answers = islice(playable(view.rules, view.hand, view.to_beat), _LAST_RESORTS)
    plays = [read_play(view.rules, cards, view.to_beat) for cards in answers]
    return sorted(plays, key=partial(_breaks_a_shape, view))


def _breaks_a_shape(view: View, play: Play) -> bool:
    return broken_shape(view.rules, view.hand, play) is not None
