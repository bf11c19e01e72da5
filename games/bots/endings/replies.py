"""The last reply (抓尾分). Nothing is played after it, so all that counts is what it earns."""

from games.bots.breakage import broken_shape
from games.engine import Cards, Play, Shape, View, bonus_for, card_points, playable, read_play
from games.engine.cards import by_rank, without
from games.engine.scoring import place_points, pooled_bonus

from .solver import Worth


def richest_reply(view: View) -> Cards:
    """No cards if nothing beats the table."""
    replies = _replies(view)
    return (
        max(replies, key=lambda play: card_points(play.cards) + bonus_for(view.rules, play)).cards
        if replies
        else ()
    )


def last_reply(view: View, worth: Worth) -> Cards:
    """The reply that is worth most. It may leave points in the hand, rather than end a match that is lost."""
    assert view.seat is not None
    rules, side, replies = view.rules, view.rules.side_of(view.seat), _replies(view)

    def worth_of(play: Play) -> float:
        score, bonus = list(place_points(rules, view.finish_order)), [0] * rules.sides
        score[side] += view.trick_points + card_points(play.cards)
        bonus[side] += bonus_for(rules, play) + pooled_bonus(rules, view.trick)
        return worth(score, bonus)

    return max(replies, key=worth_of).cards if replies else ()


def _replies(view: View) -> list[Play]:
    """Those that break up nothing come first, which looks better where they earn the same."""
    rules, hand, to_beat = view.rules, view.hand, view.to_beat
    plain = [read_play(rules, cards, to_beat) for cards in playable(rules, hand, to_beat)]
    laden = [_laden(view, play) for play in plain if play.shape in (Shape.TRIPLE, Shape.PLANE)]
    return sorted(plain + laden, key=lambda play: broken_shape(rules, hand, play) is not None)


def _laden(view: View, play: Play) -> Play:
    """The same triples, carrying the hand's best point cards."""
    groups = by_rank(play.cards)
    body = [card for rank in range(play.rank - play.length + 1, play.rank + 1) for card in groups[rank][:3]]
    scoring = sorted(
        (card for card in without(view.hand, body) if card.points), key=lambda card: -card.points
    )
    return read_play(view.rules, body + scoring[: view.rules.kickers_a_triple * play.length], view.to_beat)
