"""One deal: whose turn it is, who takes each trick, and when it ends."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from .cards import Card, Cards, card_points, without
from .errors import IllegalMove
from .plays import may_pass
from .rules import Rules
from .scoring import Move, Trick, cards_in, place_points, trick_bonus
from .shapes import Play, read_play


class DealScore(NamedTuple):
    """What a deal has earned so far. The points have one entry a side."""

    finish_order: tuple[int, ...]
    card_points: tuple[int, ...]
    place_points: tuple[int, ...]
    bonus: tuple[int, ...]


class Deal(NamedTuple):
    """The whole state of a deal, hidden cards included."""

    rules: Rules
    dealer: int
    hands: tuple[Cards, ...]
    to_move: int | None
    """None once the deal has ended."""
    card_points: tuple[int, ...]
    bonus: tuple[int, ...]
    """With `card_points`, what each side's tricks have earned."""
    tricks: tuple[Trick, ...] = ()
    trick: tuple[Move, ...] = ()
    table: Play | None = None
    table_seat: int | None = None
    finish_order: tuple[int, ...] = ()
    closing: bool = False
    """The places are settled, and those left each get one turn at the last trick (抓尾分)."""

    @classmethod
    def new(cls, rules: Rules, hands: Iterable[Iterable[Card]], dealer: int) -> "Deal":
        given = [tuple(hand) for hand in hands]
        rules.check_hands(given)
        nothing = (0,) * rules.sides
        return cls(rules, dealer, tuple(tuple(sorted(hand)) for hand in given), dealer, nothing, nothing)

    def play(self, seat: int, cards: Sequence[Card]) -> "Deal":
        if self.to_move is None:
            raise IllegalMove("no_deal_in_play")
        if seat != self.to_move:
            raise IllegalMove("not_your_turn")
        return self._put_down(seat, cards) if cards else self._pass(seat)

    def score(self) -> DealScore:
        ended = self.to_move is None
        places = place_points(self.rules, self.finish_order) if ended else (0,) * len(self.bonus)
        return DealScore(self.finish_order, self.card_points, places, self.bonus)

    def _put_down(self, seat: int, cards: Sequence[Card]) -> "Deal":
        try:
            left = without(self.hands[seat], cards)
        except ValueError:
            raise IllegalMove("not_in_hand") from None
        play = read_play(self.rules, cards, self.table)
        deal = self._replace(
            hands=(*self.hands[:seat], left, *self.hands[seat + 1 :]),
            trick=(*self.trick, Move(seat, play)),
            table=play,
            table_seat=seat,
            to_move=self._next_holder(seat),
        )
        if self.closing:
            return deal._award_trick()
        if left:
            return deal
        out = (*self.finish_order, seat)
        return deal._replace(finish_order=out, closing=places_are_settled(self.rules, out))

    def _pass(self, seat: int) -> "Deal":
        if self.table is None or self.table_seat is None:
            raise IllegalMove("must_lead")
        if not may_pass(self.rules, self.hands[seat], self.table):
            raise IllegalMove("must_beat")
        following = self._next_holder(seat)
        deal = self._replace(trick=(*self.trick, Move(seat, None)), to_move=following)
        steps = (following - seat - 1) % self.rules.players
        comes_round = (self.table_seat - seat - 1) % self.rules.players <= steps
        return deal._award_trick() if comes_round else deal

    def _award_trick(self) -> "Deal":
        winner, play = self.table_seat, self.table
        assert winner is not None
        assert play is not None
        bonus = trick_bonus(self.rules, self.trick, play)
        taken = Trick(self.trick, winner, play, card_points(cards_in(self.trick)), bonus)
        leader = None if self.closing else self._leader_after(winner)
        side = self.rules.side_of(winner)
        return self._replace(
            card_points=_added(self.card_points, side, taken.points),
            bonus=_added(self.bonus, side, taken.bonus),
            tricks=(*self.tricks, taken),
            trick=(),
            table=None,
            table_seat=None,
            to_move=leader,
        )

    def _leader_after(self, winner: int) -> int:
        if self.hands[winner]:
            return winner
        partner = self.rules.partner_of(winner)
        return self._next_holder(winner) if partner is None else partner

    def _next_holder(self, seat: int) -> int:
        """The next seat clockwise that holds cards: `seat` itself if no other does."""
        for step in range(1, self.rules.players):
            following = (seat + step) % self.rules.players
            if self.hands[following]:
                return following
        return seat


def places_are_settled(rules: Rules, out: Sequence[int]) -> bool:
    """Whether the last trick starts to close once the last of these seats has gone out."""
    return len(out) == rules.players - 1 or rules.partner_of(out[-1]) in out


def _added(column: tuple[int, ...], side: int, points: int) -> tuple[int, ...]:
    return (*column[:side], column[side] + points, *column[side + 1 :])
