"""The numbers behind a club player's judgement. Values are in card points."""

from typing import NamedTuple


class Style(NamedTuple):
    bomb_price: float = 6
    """What keeping a four-card bomb for later is worth."""
    price_step: float = 5
    """How much more each stronger tier is worth."""
    tempo: float = 12
    """What winning the lead is worth."""
    urgency: float = 40
    """What winning the lead adds when either side is about to go out."""
    banking: float = 0.5
    """How much of a bomb's own card points counts as gained by getting it home now."""
    nearly_out: int = 6
    """An opponent with this many cards or fewer must be blocked."""
    patience: int = 24
    """Big shapes keep their full price while every opponent holds this many cards."""
    point_shyness: float = 0.3
    """How many ranks higher a lead seems for each card point in it."""
    length_appeal: float = 0.5
    """How many ranks lower a lead seems for each card in it."""


NORMAL = Style()
