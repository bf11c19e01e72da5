"""A room's rule options, and the deck and hands that follow from them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from .cards import JOKERS, SUITED_CARDS, Card, Cards
from .errors import BadInput, quoted

MODES = ("three_decks", "four_decks", "happy_xi")
LIMITS = {"players": (2, 4), "cap": (100, 5000), "max_deals": (1, 50), "end_reward": (0, 1000)}

_SWITCHES = ("kickers", "must_beat", "hidden_cards", "jokers", "tongzi_bonus")
_HAND_SIZES = {
    "three_decks": {2: 33, 3: 44, 4: 33},
    "four_decks": {2: 44, 3: 44, 4: 46},
    "happy_xi": {2: 44, 3: 44, 4: 44},
}
_HIDDEN_EACH = {3: 3, 4: 2}


@cache
def _deck(copies: int, has_jokers: bool) -> Cards:
    return tuple(sorted((SUITED_CARDS + JOKERS if has_jokers else SUITED_CARDS) * copies))


@dataclass(frozen=True, slots=True)
class Rules:
    """The options of one match. Raises ValueError if one is out of range."""

    mode: str
    players: int
    cap: int = 600
    max_deals: int | None = None
    end_reward: int = 0
    kickers: bool = True
    must_beat: bool = False
    hidden_cards: bool = False
    jokers: bool = False
    tongzi_bonus: bool = False

    def __post_init__(self) -> None:
        if self.mode not in MODES:
            raise BadInput("unknown_mode", modes=", ".join(MODES))
        for name, (low, high) in LIMITS.items():
            value = getattr(self, name)
            if name == "max_deals" and value is None:
                continue
            if type(value) is not int or not low <= value <= high:
                raise BadInput("out_of_range", field=name, low=low, high=high, found=quoted(value))
        if self.end_reward % 10:
            raise BadInput("not_in_tens", field="end_reward")
        for name in _SWITCHES:
            if type(getattr(self, name)) is not bool:
                raise BadInput("not_a_switch", field=name)

    @property
    def copies(self) -> int:
        """How many identical cards the deck holds of each face."""
        return 3 if self.mode == "three_decks" else 4

    @property
    def deck(self) -> Cards:
        """Every card in the game, sorted."""
        return _deck(self.copies, self.mode == "four_decks" or (self.mode == "three_decks" and self.jokers))

    @property
    def hand_size(self) -> int:
        hidden = _HIDDEN_EACH[self.players] if self.hidden_cards and self.can_hide_cards else 0
        return _HAND_SIZES[self.mode][self.players] - hidden

    @property
    def can_hide_cards(self) -> bool:
        """Whether `hidden_cards` has an effect: only where the standard game deals the whole deck."""
        return self.players == 4 or (self.players == 3 and self.mode == "three_decks")

    @property
    def sides(self) -> int:
        return 2 if self.players == 4 else self.players

    def side_of(self, seat: int) -> int:
        return seat % self.sides

    def partner_of(self, seat: int) -> int | None:
        return (seat + 2) % 4 if self.players == 4 else None

    def cut(self, shuffled: Sequence[Card]) -> tuple[Cards, ...]:
        """A sorted hand for each seat, from the top of a deck that the caller has shuffled."""
        size = self.hand_size
        return tuple(tuple(sorted(shuffled[seat * size : (seat + 1) * size])) for seat in range(self.players))

    def check_hands(self, hands: Sequence[Sequence[Card]]) -> None:
        """Raises ValueError unless each seat has a hand, at most a full one, and the deck holds them all."""
        if len(hands) != self.players:
            raise BadInput("hand_count", players=self.players, count=len(hands))
        for seat, hand in enumerate(hands):
            if not all(isinstance(card, Card) for card in hand):
                raise ValueError(f"the hand of seat {seat} must hold cards, as parse_cards gives them")
            if not 1 <= len(hand) <= self.hand_size:
                raise BadInput("hand_size", count=len(hand), limit=self.hand_size).at(seat=seat)
        in_deck = Counter(self.deck)
        for card, count in Counter(card for hand in hands for card in hand).items():
            if count > in_deck[card]:
                raise BadInput("not_in_deck", card=str(card), count=count, limit=in_deck[card])
