"""The felt as one viewer sees it, for live play and for replays. It is drawn from views alone."""

from operator import add
from typing import Any, NamedTuple

from django.utils import translation
from django.utils.translation import gettext_lazy

from dtz_site.common import fragments
from dtz_site.common.fragments import cached, page_language
from games.engine import Move, Rules, View, card_points
from games.engine.cards import by_rank
from games.engine.scoring import cards_in, pooled_bonus
from games.live.voice import call_for
from games.models.occupant import BOT_LEVELS, shown_name
from games.words import PLACE_NAMES, SHAPE_NAMES, side_names

from . import short_names
from .card_markup import Hand, Parts, play_markup

# Clockwise from the viewer.
POSITIONS = {2: ("me", "top"), 3: ("me", "left", "right"), 4: ("me", "left", "top", "right")}
SLOTS = (
    *(f"{piece}-{position}" for position in POSITIONS[4] for piece in ("badge", "count", "play")),
    "scores",
    "pot",
    "hand",
)
_BADGE_EMS, _LISTED_EMS, _ONLOOKER_EMS = 6, 4, 3
# More point cards than this are shown as one of each rank, with its count.
_MOST_POT_CARDS = 10
_RELATIONS = {
    "left": gettext_lazy("After you"),
    "right": gettext_lazy("Before you"),
    "top": gettext_lazy("Partner"),
}
_MOMENT_NAMES: dict[Any, Any] = {
    **SHAPE_NAMES,
    "out": gettext_lazy("Gone out!"),
    "wind": gettext_lazy("The lead passes on"),
    "closing": gettext_lazy("Last trick"),
}


class Sitter(NamedTuple):
    """Someone at the table. A bot's `name` is empty."""

    name: str
    avatar: str = ""
    bot: str = ""
    away: bool = False
    autoplay: bool = False
    onlookers: tuple[str, ...] = ()
    person: int | None = None
    """At a live table, the id of their user, by which a page finds who spoke."""
    photo: str = ""


class Names(NamedTuple):
    """One a seat. The shorter ones are HTML."""

    whole: tuple[str, ...]
    on_badge: tuple[str, ...]
    in_list: tuple[str, ...]


@cached(4096)
def names_of(sitters: tuple[Sitter, ...]) -> Names:
    whole = tuple(shown_name(sitter.name, index, sitter.avatar) for index, sitter in enumerate(sitters))
    return Names(whole, short_names.fitted(whole, _BADGE_EMS), short_names.fitted(whole, _LISTED_EMS))


def position_of(view: View, seat: int) -> str:
    """A spectator looks on from seat 0."""
    return POSITIONS[view.rules.players][(seat - (view.seat or 0)) % view.rules.players]


class Felt:
    """What is the same for every viewer in one language. `parts_for` turns it to face one of them."""

    def __init__(self, view: View, sitters: tuple[Sitter, ...], language: str, show_counts: bool) -> None:
        """Anyone's view will do: only what is public is read."""
        assert view.deal_score is not None
        self.sitters, self.language, self.names = sitters, language, names_of(language, sitters)
        shown, winner = _shown_moves(view)
        self._counts = [
            fragments.template(language, "table/count.html", count=size) if show_counts and size else ""
            for size in view.hand_sizes
        ]
        self._plays = [
            play_markup(language, shown[seat].play, seat != winner) if seat in shown else ""
            for seat in range(len(sitters))
        ]
        self._pot = _pot(view, self.names, language)
        this_deal = map(add, view.deal_score.card_points, view.deal_score.place_points)
        self._figures = tuple(zip(view.score, this_deal, view.bonus, strict=True))
        self._last_move = _last_move_effects(view, language)

    def parts_for(self, view: View) -> Parts:
        rules, seat, language = view.rules, view.seat, self.language
        parts = _badges(language, rules, seat, self.sitters, view.dealer, view.finish_order).copy()
        for step, position in enumerate(POSITIONS[rules.players]):
            other = ((seat or 0) + step) % rules.players
            parts[f"count-{position}"], parts[f"play-{position}"] = self._counts[other], self._plays[other]
        side = None if seat is None else rules.side_of(seat)
        # Partners are "us" and "them" to those who play, so their boards are the same at every table.
        names = () if rules.players == 4 and seat is not None else self.names.in_list
        parts["scores"] = _scores(language, rules, names, side, self._figures)
        parts["pot"] = self._pot
        parts["hand"] = Hand(rules.mode, rules.has_dizha, view.hand, language)
        return parts

    def effects_for(self, view: View) -> dict[str, Any] | None:
        """What the page should act out for the move that led here."""
        if self._last_move is None:
            return None
        seats, effects = self._last_move
        return {role: position_of(view, seat) for role, seat in seats.items()} | effects


@cached(8192)
def _badges(
    rules: Rules, viewer: int | None, sitters: tuple[Sitter, ...], dealer: int | None, out: tuple[int, ...]
) -> Parts:
    """Every slot, with only the badges filled."""
    parts: Parts = dict.fromkeys(SLOTS, "")
    language = page_language()
    for step, position in enumerate(POSITIONS[rules.players]):
        seat = ((viewer or 0) + step) % rules.players
        parts[f"badge-{position}"] = fragments.template(
            language,
            "table/badge.html",
            sitter=sitters[seat],
            index=seat,
            level=str(BOT_LEVELS.get(sitters[seat].bot, "")),
            name=names_of(language, sitters).on_badge[seat],
            onlookers=short_names.fitted(sitters[seat].onlookers, _ONLOOKER_EMS),
            relation=str(_RELATIONS.get(position, "")) if viewer is not None and rules.players > 2 else "",
            is_friend=rules.side_of(seat) == rules.side_of(viewer or 0),
            is_dealer=seat == dealer,
            place=str(PLACE_NAMES[out.index(seat)]) if seat in out else "",
        )
    return parts


def _shown_moves(view: View) -> tuple[dict[int, Move], int | None]:
    """Each seat's last move, and whose is on top. A trick that was taken stays until the next lead."""
    if view.trick:
        return {move.seat: move for move in view.trick if move.seat != view.to_move}, view.table_seat
    if view.tricks:
        return {move.seat: move for move in view.tricks[-1].moves}, view.tricks[-1].winner
    return {}, None


@cached(8192)
def _scores(
    rules: Rules, names: tuple[str, ...], mine: int | None, figures: tuple[tuple[int, ...], ...]
) -> str:
    """Each side's score, its points in this deal, and its bonus. A side has the number of its first seat."""
    sides = range(rules.sides)
    if mine is None:
        labels = [names[side :: rules.sides] for side in sides]
    else:
        labels = [(label,) for label in side_names(rules, names, mine)]
    rows = list(zip(sides, labels, figures, strict=True))
    return fragments.render("table/scores.html", rows=rows[mine or 0 :] + rows[: mine or 0])


def _pot(view: View, names: Names, language: str) -> str:
    if view.tricks and not view.trick:
        taken = view.tricks[-1]
        winner = names.on_badge[taken.winner]
        return fragments.template(
            language, "table/pot_taken.html", winner=winner, points=taken.points, bonus=taken.bonus
        )
    cards = tuple(sorted(card for card in cards_in(view.trick) if card.points))
    piles = [(cards, 0)] if cards else []
    if len(cards) > _MOST_POT_CARDS:
        piles = [((group[-1],), len(group)) for group in by_rank(cards).values()]
    points, bonus = card_points(cards), pooled_bonus(view.rules, view.trick)
    return fragments.template(
        language, "table/pot.html", points=points, bonus=bonus, piles=tuple(piles), closing=view.closing
    )


def _last_move_effects(view: View, language: str) -> tuple[dict[str, int], dict[str, Any]] | None:
    """The seats that have a part in it, and what came of it."""
    taken = view.tricks[-1] if view.tricks and not view.trick else None
    moves = taken.moves if taken else view.trick
    if not moves:
        return None
    seat, play = moves[-1]
    moments: list[str] = [play.shape] if play and play.strength else []
    seats = {"by": seat}
    if play and not view.hand_sizes[seat]:
        moments.append("out")
    if play and view.closing and not taken:
        moments.append("closing")
    if taken and view.to_move not in (None, taken.winner):
        moments.append("wind")
        seats["heir"] = view.to_move or 0
    effects: dict[str, Any] = {"call": call_for(play)}
    if moments:
        with translation.override(language):
            effects["moments"] = [(moment, str(_MOMENT_NAMES[moment])) for moment in moments]
    if taken:
        seats["taker"] = taken.winner
        effects["won"] = (view.rules.side_of(taken.winner), taken.points + taken.bonus)
    return seats, effects
