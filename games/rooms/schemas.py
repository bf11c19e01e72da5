"""A room and a seat's view, as the API tells of them, and what a program may send."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from games.api.schemas import Answer, Card, NewRules, Occupant, Request, Rules, Status
from games.engine import Shape
from games.models.occupant import BOT_LEVELS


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


class Seat(Occupant):
    id: int
    """Of this occupancy. `remove` takes it."""
    is_host: bool
    invited: bool
    """A bot account that has not joined yet."""
    ready: bool
    away: bool
    autoplay: bool


class RoomSummary(Answer):
    number: str
    url: str
    """Where a person joins or watches."""
    status: Literal["waiting", "playing"]
    rules: Rules
    turn_seconds: int
    """0 for no clock."""
    seats: list[Seat]
    """Those that are taken."""


class Rooms(Answer):
    rooms: list[RoomSummary]


class Room(RoomSummary):
    """A room as my seat sees it."""

    revision: int
    """Goes up with every change. Send it back as `after`, to wait for the next."""
    my_seat: int
    match: str | None
    """The key of the match in play, or of the last one."""
    turn: str | None
    """What a move must quote."""
    my_turn: bool
    """Whether a move of mine is wanted now."""
    stopped: bool
    """The match is paused, or a vote is open. No move is taken, and no clock runs."""
    deadline: datetime | None
    """When the seat to move runs out of time."""
    choices: list[list[Card]]
    """On my turn, legal moves, cheapest first, and last of all `[]` if I may pass. Each shape comes once
    for each rank and size; other suits and kickers are legal too."""
    view: View | None
    """Of the match in play, or of the last one."""


def _clock(seconds: int) -> int:
    if 0 < seconds < 5:
        raise ValueError("a turn has at least 5 seconds, or 0 for no clock")
    return seconds


class NewRoom(Request):
    rules: NewRules = Field(examples=[{"mode": "four_decks", "players": 2, "max_deals": 1}])
    turn_seconds: Annotated[int, AfterValidator(_clock)] = Field(60, ge=0, le=300)
    """5 to 300, or 0 for no clock."""
    random_dealer: bool = False
    """Otherwise the host leads the first deal."""
    spectators: bool = True


class NewMove(Request):
    turn: str = Field(max_length=40, examples=["12:40"])
    """The room's `turn` that this answers."""
    cards: list[Card] = Field(max_length=46, examples=[["5S", "5H"]])
    """Empty for a pass."""


class Switch(Request):
    on: bool


class Invitation(Request):
    name: str = Field(min_length=1, max_length=40, examples=["otherbot"])
    """The bot account's username."""


class HouseBot(Request):
    level: Literal[tuple(BOT_LEVELS)] = Field(examples=["normal"])  # type: ignore[valid-type]


class Removal(Request):
    id: int
    """The `id` of one of the room's `seats`."""
