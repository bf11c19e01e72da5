from .chat import Message
from .match import Deal, Match, Move, Player, Result
from .preferences import Preferences
from .pulse import Pulse
from .room import Room, Seat, Visitor
from .vote import Vote

__all__ = [
    "Deal",
    "Match",
    "Message",
    "Move",
    "Player",
    "Preferences",
    "Pulse",
    "Result",
    "Room",
    "Seat",
    "Visitor",
    "Vote",
]
