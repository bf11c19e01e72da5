"""A room's rule options, and the deck and hands that follow from them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, fields
from functools import cache
from typing import Any

from .cards import ACE, BIG_JOKER, FIVE, JACK, JOKERS, KING, SUITED_CARDS, TWO, Card, Cards
from .errors import BadInput, quoted

MODES = ("three_decks", "four_decks", "happy_xi")
LIMITS = {
    "players": (2, 4),
    "cap": (100, 5000),
    "max_deals": (1, 50),
    "end_reward": (0, 1000),
    "place_unit": (0, 200),
}
TONGZI_FROM = {"K": KING, "J": JACK, "5": FIVE}

_IN_TENS = ("end_reward", "place_unit")
_ENDS_OF_A_MATCH = ("cap", "max_deals")
_REGIONAL: dict[str, dict[str, Any]] = {
    "four_decks": {
        "dizha": False,
        "suit_order": False,
        "kickers": False,
        "high_runs": True,
        "xi_accumulates": True,
    },
    "happy_xi": {"dizha": False, "tongzi_bonus": True},
}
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
    cap: int | None = 600
    max_deals: int | None = None
    end_reward: int = 0
    kickers: bool = True
    must_beat: bool = False
    hidden_cards: bool = False
    jokers: bool = False
    tongzi_bonus: bool = False
    dizha: bool = True
    suit_order: bool = True
    high_runs: bool = False
    xi_accumulates: bool = False
    place_unit: int = 80
    tongzi_from: str = "K"

    def __post_init__(self) -> None:
        if self.mode not in MODES:
            raise BadInput("unknown_mode", modes=", ".join(MODES))
        for name, (low, high) in LIMITS.items():
            value = getattr(self, name)
            if name in _ENDS_OF_A_MATCH and value is None:
                continue
            if type(value) is not int or not low <= value <= high:
                raise BadInput("out_of_range", field=name, low=low, high=high, found=quoted(value))
            if name in _IN_TENS and value % 10:
                raise BadInput("not_in_tens", field=name)
        if self.cap is None and self.max_deals is None:
            raise BadInput("endless")
        for name in SWITCHES:
            if type(getattr(self, name)) is not bool:
                raise BadInput("not_a_switch", field=name)
        if type(self.tongzi_from) is not str or self.tongzi_from not in TONGZI_FROM:
            choices = ", ".join(f'"{rank}"' for rank in TONGZI_FROM)
            raise BadInput("not_a_choice", field="tongzi_from", choices=choices)

    @classmethod
    def regional(cls, mode: str, players: int, **options: Any) -> "Rules":
        """The game as the commercial 打筒子 apps play it, with `options` on top."""
        places = {"place_unit": 60} if players == 4 and mode != "four_decks" else {}
        return cls(mode, players, **{**_REGIONAL.get(mode, {}), **places, **options})

    def written(self) -> dict[str, Any]:
        """The options as they are stored, and as a record names them."""
        return asdict(self)

    @property
    def idle_options(self) -> tuple[str, ...]:
        """The options that change nothing in this game, whatever their values."""
        has_effect = {
            "hidden_cards": self.can_hide_cards,
            "jokers": self.mode == "three_decks",
            "tongzi_bonus": self.mode == "happy_xi",
            "dizha": self.mode != "three_decks",
            "xi_accumulates": self.copies == 4,
            "place_unit": self.players == 4,
            "tongzi_from": self.pays_tongzi,
        }
        return tuple(name for name, matters in has_effect.items() if not matters)

    def run_top(self, width: int) -> int:
        """The highest rank in a pair run (`width` 2) or a plane (`width` 3)."""
        if not self.high_runs:
            return ACE
        return BIG_JOKER if width == 2 else TWO

    @property
    def kickers_a_triple(self) -> int:
        """How many cards a triple may carry, alone or in a plane."""
        return 2 if self.kickers else 0

    @property
    def has_dizha(self) -> bool:
        return self.dizha or self.mode == "three_decks"

    @property
    def pays_tongzi(self) -> bool:
        return self.mode == "three_decks" or (self.mode == "happy_xi" and self.tongzi_bonus)

    def ends_match(self, deals: int, score: Sequence[int]) -> bool:
        """Whether the match is over once this many deals have left the sides with these scores."""
        return deals == self.max_deals or (self.cap is not None and max(score) >= self.cap)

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


DEFAULTS: Mapping[str, Any] = {option.name: option.default for option in fields(Rules)[2:]}
SWITCHES = tuple(name for name, default in DEFAULTS.items() if isinstance(default, bool))
