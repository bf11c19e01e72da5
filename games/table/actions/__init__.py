"""The front door: everything that a player may ask of a room. It knows no HTML."""

from .calling import AnswerCall, CallMembers
from .chatting import Report, Say, Speak, Throw
from .door import Command, open_room, perform, play_alone, play_on, practise
from .hosting import (
    AddBot,
    ChangeOptions,
    DrawPartners,
    FillWithBots,
    Invite,
    Lock,
    Remove,
    RemoveSpectator,
    SetBotLevel,
    Start,
)
from .playing import (
    Answer,
    Arrange,
    Continue,
    Pass,
    Play,
    Propose,
    Resume,
    SetAutoplay,
    SetCoach,
    TakeAdvice,
    Undo,
)
from .questions import Hint, Hints, Meant, Preview, Question, Reading, Swipe
from .seating import Accept, AskForNext, GiveWay, Leave, MoveTo, SetReady, Sit, SitReady, TakeBack, Watch
from .standing_in import AskToLook, Claim, EndLooking, Lend
