"""What a club player leads."""

from itertools import combinations

from games.engine import Play, Shape, bonus_for, card_points, read_play

from .situation import Situation
from .splitting import Split

_SAFE_ENOUGH = 0.35
# Each bonus needs a trick of its own, and an opponent sheds about this many cards a trick.
_CARDS_A_BONUS = 8


def small_leads(situation: Situation) -> list[Play]:
    """The hand's ordinary shapes, each triple and plane with its kickers."""
    rules, split = situation.rules, situation.split
    laden = [body + split.kickers(body, wants_points=False) for body in split.runs(3)]
    return [read_play(rules, cards) for cards in split.singles() + split.runs(2) + laden]


def lead(situation: Situation) -> Play:
    smalls = small_leads(situation)
    if not smalls:
        return _next_big(situation)
    return (
        _big_before_it_is_too_late(situation)
        or _for_partner(situation)
        or _plane_through_bombs(situation)
        or _best_small(situation, smalls)
    )


def _next_big(situation: Situation) -> Play:
    """With only big shapes left, the ones that carry nothing draw the opponents' fire first."""

    def at_risk(big: Play) -> float:
        return (card_points(big.cards) + bonus_for(situation.rules, big)) * situation.risk(big)

    return min(situation.split.bigs, key=at_risk)


def _big_before_it_is_too_late(situation: Situation) -> Play | None:
    bigs = situation.split.bigs
    bonuses = [big for big in bigs if bonus_for(situation.rules, big)]
    if bonuses and situation.shortest_opponent <= _CARDS_A_BONUS * len(bonuses):
        return bonuses[0]
    if not bigs or not situation.threatened:
        return None
    if situation.small_turns <= 1:
        return _next_big(situation)
    laden = [big for big in bigs if card_points(big.cards) and situation.risk(big) < _SAFE_ENOUGH]
    return laden[0] if laden and len(bigs) > 1 else None


def _for_partner(situation: Situation) -> Play | None:
    """A low single or pair that may let the partner go out."""
    size = situation.partner_size
    if size not in (1, 2) or size in situation.opponent_sizes:
        return None
    fitting = [group for group in situation.split.loose.values() if size <= len(group) <= 2]
    return read_play(situation.rules, fitting[0][:size]) if fitting else None


def _plane_through_bombs(situation: Situation) -> Play | None:
    """A plane that gives up small bombs to carry off much of the hand's junk."""
    rules, split = situation.rules, situation.split
    if not rules.kickers:
        return None
    bombs = {big.rank: big.cards for big in split.bigs if big.shape is Shape.BOMB and len(big.cards) <= 5}
    top = rules.run_top(3)
    groups = {rank: group for rank, group in (split.loose | bombs).items() if len(group) >= 3 and rank <= top}
    best, most = None, 0.0
    for low, high in combinations(sorted(groups), 2):
        span = range(low, high + 1)
        broken = [bombs[rank] for rank in span if rank in bombs]
        if not broken or any(rank not in groups for rank in span):
            continue
        body = tuple(card for rank in span for card in groups[rank][:3])
        opened = Split(
            rules, [], dict(sorted((split.loose | {bomb[0].rank: bomb for bomb in broken}).items()))
        )
        rest = opened.without(body)
        wings = rest.kickers(body, wants_points=False)
        saved = situation.small_turns - 1 - rest.without(wings).small_turns()
        # A bomb of point cards is half a liability, and a bigger bomb is dearer.
        spent = sum((len(bomb) - 3) * (0.5 if bomb[0].points else 1) for bomb in broken)
        gain = saved + len(broken) - situation.style.plane_toll * spent
        if gain > most:
            best, most = body + wings, gain
    return read_play(rules, best) if best else None


def _best_small(situation: Situation, smalls: list[Play]) -> Play:
    style = situation.style
    exits = {{1: Shape.SINGLE, 2: Shape.PAIR}.get(size) for size in situation.opponent_sizes}
    blocking = [play for play in smalls if play.shape not in exits]
    if not blocking:
        highest = max(smalls, key=lambda play: play.rank)
        if Shape.SINGLE not in exits:
            return read_play(situation.rules, smalls[0].cards[:1])
        return _next_big(situation) if situation.split.bigs else highest

    carried = {card for play in smalls if play.shape in (Shape.TRIPLE, Shape.PLANE) for card in play.cards}

    def reluctance(play: Play) -> tuple[bool, float]:
        is_a_kicker = play.shape not in (Shape.TRIPLE, Shape.PLANE) and carried.issuperset(play.cards)
        points = style.point_shyness * card_points(play.cards)
        return is_a_kicker, play.rank + points - style.length_appeal * len(play.cards)

    return min(blocking, key=reluctance)
