"""What a club player leads."""

from games.engine import Play, Shape, bonus_for, card_points, read_play

from .situation import Situation

_SAFE_ENOUGH = 0.35


def small_leads(situation: Situation) -> list[Play]:
    """The hand's ordinary shapes, each triple and plane with its kickers."""
    rules, split = situation.rules, situation.split
    laden = [
        body + (split.kickers(body, wants_points=False) if rules.kickers else ()) for body in split.runs(3)
    ]
    return [read_play(rules, cards) for cards in split.singles() + split.runs(2) + laden]


def lead(situation: Situation) -> Play:
    smalls = small_leads(situation)
    if not smalls:
        return _next_big(situation)
    return _big_before_it_is_too_late(situation) or _for_partner(situation) or _best_small(situation, smalls)


def _next_big(situation: Situation) -> Play:
    """With only big shapes left, the ones that carry nothing draw the opponents' fire first."""

    def at_risk(big: Play) -> float:
        return (card_points(big.cards) + bonus_for(situation.rules, big)) * situation.risk(big)

    return min(situation.split.bigs, key=at_risk)


def _big_before_it_is_too_late(situation: Situation) -> Play | None:
    bigs = situation.split.bigs
    if not bigs or not situation.threatened:
        return None
    bonuses = [big for big in bigs if bonus_for(situation.rules, big)]
    if bonuses:
        return bonuses[0]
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
