"""A room's rule options, and the deck and hands that follow from them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import MISSING, asdict, dataclass, fields
from functools import cache
from typing import Any

from .cards import ACE, BIG_JOKER, FIVE, JACK, JOKERS, KING, SUITED_CARDS, TWO, Card, Cards
from .errors import BadInput
from .errors import gettext_noop as _
from .modes import MODES, MODES_BY_NAME, Mode
from .option import Option, option

TONGZI_FROM = {"K": KING, "J": JACK, "5": FIVE}
_HIDDEN_EACH = {3: 3, 4: 2}


@cache
def _deck(copies: int, has_jokers: bool) -> Cards:
    return tuple(sorted((SUITED_CARDS + JOKERS if has_jokers else SUITED_CARDS) * copies))


@dataclass(frozen=True, slots=True)
class Rules:
    """The options of one match. Raises ValueError if one is out of range.

    A new option goes last. Its default is the game as it was, since records that lack it get the default.
    """

    mode: str = option(MISSING, _("Game"), choices={name: mode.label for name, mode in MODES_BY_NAME.items()})
    players: int = option(
        MISSING,
        _("Players"),
        chip=_("%d players"),
        limits=(2, 4),
        choices={2: _("Two"), 3: _("Three"), 4: _("Four, in pairs")},
    )
    cap: int | None = option(
        600,
        _("Play to"),
        _("Usually 600 or 1000, or 0 for no cap."),
        chip=_("to %d"),
        brief=_("cap %d"),
        limits=(100, 5000),
        may_be_none=True,
    )
    max_deals: int | None = option(
        None,
        _("Most deals"),
        _("Needed if there is no cap. Otherwise, empty for no limit."),
        brief=_("deal limit %d"),
        limits=(1, 50),
        may_be_none=True,
    )
    end_reward: int = option(
        0,
        _("End reward"),
        _("For the highest score. Often 100 to 500."),
        chip=_("End reward %d"),
        limits=(0, 1000),
        in_tens=_("The end reward goes in tens."),
    )
    kickers: bool = option(
        True,
        _("Kickers allowed"),
        _("Triples and planes may carry other cards."),
        chip=_("No kickers"),
        effect=_("Triples and planes carry no other cards."),
    )
    must_beat: bool = option(
        False,
        _("Must beat"),
        _("Whoever can beat the table may not pass."),
        effect=_("Whoever can beat the table may not pass."),
    )
    hidden_cards: bool = option(
        False,
        _("Hidden cards"),
        _("A few cards are set aside, so that nobody can count them all."),
        applies=lambda rules: rules.can_hide_cards,
    )
    jokers: bool = option(
        False, _("Joker tongzi"), _("Adds the six jokers. A tongzi of them earns 400."), brief=_("jokers")
    )
    tongzi_bonus: bool = option(
        False, _("Tongzi bonus"), _("Tongzi of K, A and 2 also earn 100, 200 and 300.")
    )
    dizha: bool = option(
        True,
        _("Dizha"),
        _("Two of each suit of one rank make a dizha. With this off, they are an eight-card bomb."),
        chip=_("No dizha"),
        effect=_("There is no dizha: two of each suit are an eight-card bomb."),
    )
    suit_order: bool = option(
        True,
        _("Suits rank"),
        _("Between tongzi or xi of one rank, the higher suit wins."),
        chip=_("Suits do not rank"),
        effect=_("Suits do not rank: tongzi or xi of one rank are equal."),
    )
    high_runs: bool = option(
        False,
        _("2s and jokers in runs"),
        _("Pair runs go on through the 2s and the jokers, and planes to the 2s."),
        brief=_("runs past the ace"),
        effect=_("Pair runs go as high as %(pairs)s, and planes as high as %(planes)s."),
    )
    xi_accumulates: bool = option(
        False,
        _("Xi add up"),
        _("Whoever takes a trick earns the bonus of every xi in it, beaten ones too."),
        effect=_("Whoever takes a trick earns the bonus of every xi in it, beaten ones too."),
    )
    place_unit: int = option(
        80,
        _("Place points"),
        _("For partners who come 1st and 3rd, and double for 1st and 2nd. Usually 60 or 80."),
        chip=_("Place points %d"),
        brief=_("place unit %d"),
        limits=(0, 200),
        in_tens=_("Place points go in tens."),
        applies=lambda rules: rules.players == 4,
    )
    tongzi_from: str = option(
        "K",
        _("Lowest tongzi that pays"),
        _("Every tongzi from this rank up to K earns 100."),
        chip=_("Tongzi pay from %s"),
        choices={rank: rank for rank in TONGZI_FROM},
        applies=lambda rules: rules.pays_tongzi,
    )

    def __post_init__(self) -> None:
        if self.mode not in MODES:
            raise BadInput("unknown_mode", modes=", ".join(MODES))
        for name, declared in OPTIONS.items():
            declared.check(name, getattr(self, name))
        if self.cap is None and self.max_deals is None:
            raise BadInput("endless")

    @classmethod
    def regional(cls, mode: str, players: int, **options: Any) -> "Rules":
        """The game as the commercial 打筒子 apps play it, with `options` on top."""
        variant = cls(mode, players).variant
        places = {"place_unit": variant.regional_place_unit} if players == 4 else {}
        return cls(mode, players, **{**variant.regional, **places, **options})

    @classmethod
    def among(cls, options: Mapping[str, Any]) -> "Rules":
        """From options of which some are not rules. Those that are left out have their defaults."""
        return cls(**{name: options[name] for name in OPTIONS if name in options})

    @property
    def variant(self) -> Mode:
        return MODES_BY_NAME[self.mode]

    def written(self) -> dict[str, Any]:
        """The options as they are stored, and as a record names them."""
        return asdict(self)

    @property
    def idle_options(self) -> tuple[str, ...]:
        """The options that change nothing in this game, whatever their values."""
        settled = self.variant.settled
        return tuple(name for name, each in OPTIONS.items() if name in settled or not each.applies(self))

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
        return self.variant.settled.get("dizha", self.dizha)

    @property
    def pays_tongzi(self) -> bool:
        return self.variant.settled.get("tongzi_bonus", self.tongzi_bonus)

    def ends_match(self, deals: int, score: Sequence[int]) -> bool:
        """Whether the match is over once this many deals have left the sides with these scores."""
        return deals == self.max_deals or (self.cap is not None and max(score) >= self.cap)

    @property
    def copies(self) -> int:
        """How many identical cards the deck holds of each face."""
        return self.variant.copies

    @property
    def deck(self) -> Cards:
        """Every card in the game, sorted."""
        return _deck(self.copies, self.variant.settled.get("jokers", self.jokers))

    @property
    def hand_size(self) -> int:
        hidden = _HIDDEN_EACH[self.players] if self.hidden_cards and self.can_hide_cards else 0
        return self.variant.hand_sizes[self.players] - hidden

    @property
    def can_hide_cards(self) -> bool:
        """Whether `hidden_cards` has an effect: only where the standard game deals all the suited cards."""
        return self.players * self.variant.hand_sizes[self.players] >= self.copies * len(SUITED_CARDS)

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


OPTIONS: Mapping[str, Option] = {each.name: each.metadata[Option] for each in fields(Rules)}
DEFAULTS = {name: each.default for name, each in OPTIONS.items() if each.default is not MISSING}
SWITCHES = tuple(name for name, each in OPTIONS.items() if each.is_switch)
