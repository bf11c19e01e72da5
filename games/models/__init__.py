"""Every model, wherever it is declared. All code imports them from here."""

from games.clubs.models import (
    Appointment,
    Club,
    ClubPairing,
    ClubResult,
    ClubStanding,
    Member,
    MemberQuerySet,
    NameClaim,
    Promise,
    RuleSet,
    Ruling,
    Whereabouts,
)
from games.competitions.models import Board, Competition, Entrant, Heat
from games.daily.models import DailyDeal
from games.history.models import Review, Upload
from games.media.models import Photo, Recording, Speech
from games.puzzles.models import PuzzleRating, PuzzleTry
from games.ratings.models import Career, Pairing, Rating, RatingSequence
from games.scorekeeping.models import ScoreSheet

from .match import Deal, Match, Move, Player, Result
from .preferences import Preferences
from .pulse import Pulse
from .room import Call, Glimpse, Message, Room, Seat, Visitor, Vote
