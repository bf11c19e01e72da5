from .chat import Message
from .competition import Board, Competition, Entrant, Heat
from .match import Deal, Match, Move, Player, Result
from .preferences import Preferences
from .pulse import Pulse
from .rating import Career, Pairing, Rating, RatingSequence
from .review import Review
from .room import Room, Seat, Visitor
from .upload import Upload
from .vote import Vote

__all__ = [
    "Board",
    "Career",
    "Competition",
    "Deal",
    "Entrant",
    "Heat",
    "Match",
    "Message",
    "Move",
    "Pairing",
    "Player",
    "Preferences",
    "Pulse",
    "Rating",
    "RatingSequence",
    "Result",
    "Review",
    "Room",
    "Seat",
    "Upload",
    "Visitor",
    "Vote",
]
