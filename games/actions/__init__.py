"""The front door: everything that a player may ask of a room. It knows neither HTML nor wording."""

from .chatting import Report, Say
from .coaching import SetCoach, Undo
from .door import Command, perform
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
from .opening import open_room, play_on, practise, quick_join
from .playing import Continue, Pass, Play, Resume, SetAutoplay
from .questions import Hint, Hints, Meant, Preview, Question, Reading, Swipe
from .seating import Accept, AskForNext, GiveWay, Leave, MoveTo, SetReady, Sit, SitReady, TakeBack, Watch
from .voting import Answer, Claim, Propose

__all__ = [
    "Accept",
    "AddBot",
    "Answer",
    "AskForNext",
    "ChangeOptions",
    "Claim",
    "Command",
    "Continue",
    "DrawPartners",
    "FillWithBots",
    "GiveWay",
    "Hint",
    "Hints",
    "Invite",
    "Leave",
    "Lock",
    "Meant",
    "MoveTo",
    "Pass",
    "Play",
    "Preview",
    "Propose",
    "Question",
    "Reading",
    "Remove",
    "RemoveSpectator",
    "Report",
    "Resume",
    "Say",
    "SetAutoplay",
    "SetBotLevel",
    "SetCoach",
    "SetReady",
    "Sit",
    "SitReady",
    "Start",
    "Swipe",
    "TakeBack",
    "Undo",
    "Watch",
    "open_room",
    "perform",
    "play_on",
    "practise",
    "quick_join",
]
