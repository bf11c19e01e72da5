"""What may be known: a seat's view of a match, and the sheet of a deal that has ended."""

from collections import Counter
from typing import NamedTuple

from .cards import Cards, card_points, without
from .deal import Deal, DealScore
from .plays import may_pass, playable
from .rules import Rules
from .scoring import Move, Trick, cards_in, trick_bonus
from .shapes import Play


class View(NamedTuple):
    """All that one seat may know. Scores have one entry a side; `hand_sizes` has one a seat."""

    rules: Rules
    seat: int | None
    """None for a spectator."""
    status: str
    deal_number: int
    """Counted from 1; 0 before the first deal."""
    score: tuple[int, ...]
    bonus: tuple[int, ...]
    deal_score: DealScore | None = None
    dealer: int | None = None
    to_move: int | None = None
    hand: Cards = ()
    hand_sizes: tuple[int, ...] = ()
    to_beat: Play | None = None
    """None when the seat to move leads."""
    table_seat: int | None = None
    trick: tuple[Move, ...] = ()
    tricks: tuple[Trick, ...] = ()
    """The tricks already taken in this deal."""
    finish_order: tuple[int, ...] = ()
    closing: bool = False

    @property
    def is_my_turn(self) -> bool:
        return self.seat is not None and self.seat == self.to_move

    @property
    def may_pass(self) -> bool:
        return self.is_my_turn and may_pass(self.rules, self.hand, self.to_beat)

    @property
    def must_pass(self) -> bool:
        return self.is_my_turn and not any(playable(self.rules, self.hand, self.to_beat))

    def legal_moves(self) -> list[Cards]:
        """What `playable` lists, and last of all `()` if a pass is allowed. None unless it is my turn."""
        plays = list(playable(self.rules, self.hand, self.to_beat)) if self.is_my_turn else []
        return [*plays, ()] if self.may_pass else plays

    @property
    def trick_points(self) -> int:
        return card_points(cards_in(self.trick))

    @property
    def trick_bonus(self) -> int:
        """The bonus that the open trick pays if the play on the table stands."""
        return trick_bonus(self.rules, self.trick, self.to_beat) if self.to_beat else 0

    @property
    def played(self) -> Cards:
        """Every card played in this deal."""
        return _played(self.tricks, self.trick)

    @property
    def unseen(self) -> Cards:
        """The cards that are in other hands or set aside, sorted."""
        counts = Counter(self.rules.deck)
        counts.subtract(self.hand + self.played)
        return tuple(counts.elements())


class Sheet(NamedTuple):
    """A deal that is over, with nothing hidden any more."""

    dealer: int
    score: DealScore
    tricks: tuple[Trick, ...]
    hands_left: tuple[Cards, ...]
    aside: Cards

    @classmethod
    def of(cls, deal: Deal) -> "Sheet":
        dealt = _played(deal.tricks, deal.trick) + sum(deal.hands, ())
        return cls(deal.dealer, deal.score(), deal.tricks, deal.hands, without(deal.rules.deck, dealt))


def _played(tricks: tuple[Trick, ...], trick: tuple[Move, ...]) -> Cards:
    return cards_in(tuple(move for taken in tricks for move in taken.moves) + trick)
