from .chat import Message
from .club import Club, Member, NameClaim, RuleSet
from .club_standing import ClubPairing, ClubResult, ClubStanding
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
    "Club",
    "ClubPairing",
    "ClubResult",
    "ClubStanding",
    "Competition",
    "Deal",
    "Entrant",
    "Heat",
    "Match",
    "Member",
    "Message",
    "Move",
    "NameClaim",
    "Pairing",
    "Player",
    "Preferences",
    "Pulse",
    "Rating",
    "RatingSequence",
    "Result",
    "Review",
    "Room",
    "RuleSet",
    "Seat",
    "Upload",
    "Visitor",
    "Vote",
]
