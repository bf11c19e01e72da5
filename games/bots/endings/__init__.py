"""Endings, where few enough cards are left to work the play out instead of judging it."""

from .ending import Ending, is_an_ending
from .replies import last_reply, richest_reply
from .solver import lead_of

__all__ = ["Ending", "is_an_ending", "last_reply", "lead_of", "richest_reply"]
