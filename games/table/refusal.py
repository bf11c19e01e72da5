"""Why something can't be done: a code with its facts. Whoever speaks to a person finds the words."""

from enum import StrEnum, auto
from typing import Any


class Code(StrEnum):
    """The values are stable. A comment names the facts that come with a code."""

    STALE = auto()
    MALFORMED = auto()
    TOO_FAST = auto()
    NOT_SAVED = auto()
    NOT_CONFIRMED = auto()
    SERVER_FULL = auto()
    TOO_MANY_ROOMS = auto()  # most
    TOO_MANY_TRIES = auto()
    SHUT_OUT = auto()

    ROOM_CLOSED = auto()
    ROOM_SET_ASIDE = auto()
    ROOM_LOCKED = auto()
    ROOM_FULL = auto()
    REMOVED = auto()
    NO_SPECTATORS = auto()
    SPECTATORS_FULL = auto()
    NO_SEAT = auto()
    SEATS_NOT_PICKED = auto()

    NOT_HOST = auto()
    ALREADY_STARTED = auto()
    TOO_FEW_SEATS = auto()  # seated
    SEATS_FREE = auto()
    NOT_READY = auto()  # names

    API_OFF = auto()
    NO_SUCH_BOT = auto()
    BOT_BUSY = auto()  # most
    NOT_INVITED = auto()

    NO_CARDS = auto()
    STOPPED = auto()
    BREAKS_SHAPE = auto()  # shape
    BLUNDER = auto()  # mistake
    NO_COACH = auto()
    # These seven are the engine's.
    NO_DEAL_IN_PLAY = auto()
    NOT_YOUR_TURN = auto()
    NOT_IN_HAND = auto()
    NOT_A_SHAPE = auto()  # rules, to_beat
    DOES_NOT_BEAT = auto()  # rules, to_beat
    MUST_LEAD = auto()
    MUST_BEAT = auto()

    VOTE_UNDER_WAY = auto()
    ASKED_THIS_DEAL = auto()
    ASKED_JUST_NOW = auto()
    NOT_HOLDING_UP = auto()
    NOT_CLAIMABLE = auto()
    CLAIM_TOO_SOON = auto()  # seconds
    NOBODY_TO_APPROVE = auto()

    CHAT_OFF = auto()
    CHAT_TOO_FAST = auto()
    MESSAGE_TOO_LONG = auto()  # most
    MUTED = auto()

    ENTRIES_CLOSED = auto()
    COMPETITION_FULL = auto()
    NO_ENTRANTS = auto()
    PARTNER_GONE = auto()
    PICKING_CLOSED = auto()
    PLACE_TAKEN = auto()
    ORGANISER_ENDS = auto()
    ONE_TABLE = auto()  # most

    MEMBERS_ONLY = auto()
    NOT_STEWARD = auto()
    LAST_STEWARD = auto()
    CLUB_EMPTY = auto()
    CLUB_FULL = auto()  # most
    TOO_MANY_CLUBS = auto()  # most
    TOO_MANY_REQUESTS = auto()
    TOO_MANY_TABLES = auto()  # most
    TOO_MANY_RULE_SETS = auto()  # most
    LAST_RULE_SET = auto()
    RULE_SET_GONE = auto()
    NAME_TAKEN = auto()
    HAS_PASSWORD = auto()
    REQUEST_GONE = auto()


class Refused(Exception):
    """The one way to say no. Raised inside `changing`, it leaves everything as it was."""

    def __init__(self, code: Code, **facts: Any) -> None:
        super().__init__(code)
        self.code, self.facts = code, facts


class Stale(Refused):
    """The table has moved on since the caller looked."""

    def __init__(self) -> None:
        super().__init__(Code.STALE)


class Busy(Exception):
    """Someone else holds the room's lock, and the caller has other rooms to serve."""


def refuse_if(obstacle: Refused | None) -> None:
    """An `obstacle_to_…` returns its refusal, so that a page can also show it beforehand."""
    if obstacle:
        raise obstacle
