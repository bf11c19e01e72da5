"""The engine's `View`, as `write_view` writes it."""

from typing import Literal

from games.engine import Shape

from .base import Answer, Card, Rules

Status = Literal["in_progress", "finished", "dissolved"]


class Play(Answer):
    shape: Shape
    cards: list[Card]
    """Sorted, kickers included."""
    rank: int
    """The rank that decides: 5 to 10 as printed, J 11, Q 12, K 13, A 14, 2 15, and the jokers 16 and 17."""
    length: int
    """How many ranks a pair run or a plane spans; 1 for other shapes."""
    strength: int
    """0 for an ordinary shape. Of bombs and better, the greater strength wins."""


class Move(Answer):
    seat: int
    play: Play | None
    """Null for a pass."""


class Trick(Answer):
    moves: list[Move]
    winner: int
    play: Play
    """The play that took it."""
    points: int
    bonus: int


class DealScore(Answer):
    """What the deal has earned so far. The points have one entry a side."""

    finish_order: list[int]
    card_points: list[int]
    place_points: list[int]
    bonus: list[int]


class View(Answer):
    """All that one seat may know. In Python, `games.engine.read_view` makes the engine's `View` of it."""

    rules: Rules
    seat: int | None
    """Null if I did not play in this match."""
    status: Status
    deal_number: int
    """Counted from 1."""
    score: list[int]
    """One a side. With four players, side 0 is seats 0 and 2; otherwise each seat is a side."""
    bonus: list[int]
    """One a side."""
    deal_score: DealScore | None
    dealer: int | None
    to_move: int | None
    """Null when no deal is in play."""
    hand: list[Card]
    hand_sizes: list[int]
    """One a seat."""
    table: Play | None
    """The play to beat. Null when the seat to move leads."""
    table_seat: int | None
    trick: list[Move]
    """The moves of the open trick."""
    tricks: list[Trick]
    """The tricks already taken in this deal."""
    finish_order: list[int]
    """The seats that are out of cards."""
    closing: bool
    """Whether the deal ends with the open trick."""
