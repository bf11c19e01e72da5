"""The numbers behind a club player's judgement. Prices are in card points."""

from typing import NamedTuple


class Style(NamedTuple):
    bomb_price: float = 2
    """What keeping a four-card bomb for later is worth."""
    price_step: float = 14
    """How much more each stronger tier is worth."""
    control_price: float = 30
    """What is added for a shape that nobody is likely to beat."""
    rivals_price: float = 45
    """What is added in a game of three, where the two rivals can be left to wear each other down."""
    scarcity_price: float = 1
    """What is added for each small shape in hand that has no big one to win it the lead."""
    patience: float = 32
    """Prices fall once an opponent holds fewer cards than this."""
    tempo: float = 65
    """What winning the lead is worth."""
    urgency: float = 12
    """What winning the lead adds when either side is about to go out."""
    nearly_out: float = 4
    """An opponent with this many cards or fewer must be blocked."""
    nerve: float = 0.95
    """The share of a trick that counts as won even if the play is beaten, since that costs a bigger shape."""
    banking: float = 0.05
    """The share of a bomb's own card points that counts as gained by getting it home now."""
    feeding: float = 0.9
    """The share of them that counts as lost if the trick is."""
    recapture: float = 0.85
    """How far the strongest shape in hand is trusted to win a trick back."""
    bonus_haste: float = 0.08
    """The share of a bonus that counts as gained by cashing it just before the deal ends."""
    bonus_caution: float = 0.5
    """The share of a bonus that counts as lost if its shape is beaten."""
    point_shyness: float = 0.35
    """How many ranks higher a lead seems for each card point in it."""
    length_appeal: float = 1.6
    """How many ranks lower a lead seems for each card in it."""
    plane_toll: float = 1.7
    """How many turns a plane must save for each bomb that goes into it."""


NORMAL = Style()
