"""Bonuses, place points and the end reward."""

from collections.abc import Sequence

from .cards import ACE, KING, TWO
from .rules import Rules
from .shapes import Play, Shape

_TONGZI_BONUS = {KING: 100, ACE: 200, TWO: 300}
_HAPPY_XI_BONUS = {KING: 500, ACE: 600, TWO: 700}
_SOLO_PLACE_POINTS = {2: (60, -60), 3: (100, -40, -60)}
_POINTS_BY_PARTNERS_PLACE = {2: 160, 3: 80, 4: 0}


def bonus_for(rules: Rules, play: Play) -> int:
    """What `play` earns in the bonus column if it takes its trick."""
    three_decks = rules.mode == "three_decks"
    if play.shape is Shape.TONGZI and (three_decks or (rules.mode == "happy_xi" and rules.tongzi_bonus)):
        return 400 if play.rank > TWO else _TONGZI_BONUS.get(play.rank, 0)
    if play.shape is Shape.DIZHA and three_decks:
        return 400
    if play.shape is Shape.XI:
        if rules.mode == "happy_xi":
            return _HAPPY_XI_BONUS.get(play.rank, 400)
        return 200 if play.rank > TWO else 100
    return 0


def place_points(rules: Rules, finish_order: Sequence[int]) -> tuple[int, ...]:
    """Each side's place points for a deal that has ended with these seats out."""
    places = [*finish_order, *(seat for seat in range(rules.players) if seat not in finish_order)]
    partner = rules.partner_of(places[0])
    if partner is None:
        return tuple(_SOLO_PLACE_POINTS[rules.players][places.index(seat)] for seat in range(rules.players))
    points = _POINTS_BY_PARTNERS_PLACE[places.index(partner) + 1]
    return (points, -points) if rules.side_of(partner) == 0 else (-points, points)


def end_rewards(rules: Rules, score: Sequence[int], bonus: Sequence[int]) -> tuple[int, ...]:
    standings = list(zip(score, bonus, strict=True))
    best = max(standings)
    tied = standings.count(best)
    share = rules.end_reward // tied if tied < 3 else 0
    return tuple(share if standing == best else 0 for standing in standings)
