"""The felt as one viewer sees it, for live play and for replays. It is drawn from views alone."""

from functools import cache, lru_cache
from operator import add
from typing import Any, NamedTuple

from django.utils import translation
from django.utils.translation import gettext_lazy

from games.engine import Cards, Move, Rules, Shape, View, card_points
from games.engine.cards import by_rank
from games.engine.scoring import pooled_bonus
from games.engine.trick import cards_in
from games.models.occupant import shown_name
from games.web.voice import call_for
from games.web.wording import PLACE_NAMES, SHAPE_NAMES, side_names

from . import fragments, short_names
from .card_markup import Hand, Parts, play_markup

# Clockwise from the viewer.
POSITIONS = {2: ("me", "top"), 3: ("me", "left", "right"), 4: ("me", "left", "top", "right")}
SLOTS = (
    *(f"{piece}-{position}" for position in POSITIONS[4] for piece in ("badge", "count", "play")),
    "scores",
    "pot",
    "hand",
)
_BADGE_EMS, _BOARD_EMS = 6, 4
# More point cards than this are shown as one of each rank, with its count.
_MOST_POT_CARDS = 10
_RELATIONS = {
    "left": gettext_lazy("After you"),
    "right": gettext_lazy("Before you"),
    "top": gettext_lazy("Partner"),
}
_MOMENT_NAMES: dict[Any, Any] = {
    **SHAPE_NAMES,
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


def names_of(sitters: tuple[Sitter, ...], language: str) -> tuple[str, ...]:
    return tuple([sitter.name or _bot_name(index, language) for index, sitter in enumerate(sitters)])


@lru_cache
def _bot_name(index: int, language: str) -> str:
    with translation.override(language):
        return shown_name("", index)


def position_of(view: View, seat: int) -> str:
    """A spectator looks on from seat 0."""
    return POSITIONS[view.rules.players][(seat - (view.seat or 0)) % view.rules.players]


class Felt:
    """What is the same for every viewer in one language. `parts_for` turns it to face one of them."""

    def __init__(self, view: View, sitters: tuple[Sitter, ...], language: str, show_counts: bool) -> None:
        """Anyone's view will do: only what is public is read."""
        assert view.deal_score is not None
        self.sitters, self.language, self.names = sitters, language, names_of(sitters, language)
        self.badge_names = short_names.fitted(self.names, _BADGE_EMS)
        shown, winner = _shown_moves(view)
        self._counts = [_count(size, language) if show_counts and size else "" for size in view.hand_sizes]
        self._plays = [
            play_markup(shown[seat].play, language, seat != winner) if seat in shown else ""
            for seat in range(len(sitters))
        ]
        self._pot = _pot(view, self.badge_names, language)
        self._this_deal = tuple(map(add, view.deal_score.card_points, view.deal_score.place_points))
        self._last_move = _last_move_effects(view, language)

    def parts_for(self, view: View) -> Parts:
        rules, seat, language = view.rules, view.seat, self.language
        parts = _seating(rules, seat, self.sitters, view.dealer, view.finish_order, language).copy()
        for other, count_slot, play_slot in _slots_of_seats(rules.players, seat or 0):
            parts[count_slot], parts[play_slot] = self._counts[other], self._plays[other]
        parts["scores"] = _scores(rules, self.names, seat, view.score, self._this_deal, view.bonus, language)
        parts["pot"] = self._pot
        parts["hand"] = Hand(rules.mode, rules.has_dizha, view.hand, language)
        return parts

    def effects_for(self, view: View) -> dict[str, Any] | None:
        """What the page should act out for the move that led here."""
        return self._last_move and {"by": position_of(view, self._last_move[0]), **self._last_move[1]}


@cache
def _slots_of_seats(players: int, viewer: int) -> list[tuple[int, str, str]]:
    return [
        ((viewer + step) % players, f"count-{position}", f"play-{position}")
        for step, position in enumerate(POSITIONS[players])
    ]


@lru_cache(maxsize=8192)
def _seating(
    rules: Rules,
    viewer: int | None,
    sitters: tuple[Sitter, ...],
    dealer: int | None,
    finish_order: tuple[int, ...],
    language: str,
) -> Parts:
    """Every slot, with only the badges filled."""
    parts: Parts = dict.fromkeys(SLOTS, "")
    names = short_names.fitted(names_of(sitters, language), _BADGE_EMS)
    for step, position in enumerate(POSITIONS[rules.players]):
        seat = ((viewer or 0) + step) % rules.players
        place = finish_order.index(seat) if seat in finish_order else None
        relation = position if viewer is not None and rules.players > 2 else ""
        is_friend = rules.side_of(seat) == rules.side_of(viewer or 0)
        parts[f"badge-{position}"] = _badge(
            sitters[seat], names[seat], relation, is_friend, seat == dealer, place, language
        )
    return parts


def _shown_moves(view: View) -> tuple[dict[int, Move], int | None]:
    """Each seat's last move, and whose is on top. A trick that was taken stays until the next lead."""
    if view.trick:
        return {move.seat: move for move in view.trick if move.seat != view.to_move}, view.table_seat
    if view.tricks:
        return {move.seat: move for move in view.tricks[-1].moves}, view.tricks[-1].winner
    return {}, None


@lru_cache(maxsize=16384)
def _badge(
    sitter: Sitter,
    name: str,
    relation: str,
    is_friend: bool,
    is_dealer: bool,
    place: int | None,
    language: str,
) -> str:
    return fragments.render(
        "table/badge.html",
        language,
        sitter=sitter,
        name=name,
        relation=_RELATIONS.get(relation),
        is_friend=is_friend,
        is_dealer=is_dealer,
        place=None if place is None else PLACE_NAMES[place],
    )


@cache
def _count(count: int, language: str) -> str:
    return fragments.render("table/count.html", language, count=count)


def _scores(
    rules: Rules,
    names: tuple[str, ...],
    seat: int | None,
    score: tuple[int, ...],
    this_deal: tuple[int, ...],
    bonus: tuple[int, ...],
    language: str,
) -> str:
    heading, rows = _score_board(rules, names, seat, language)
    return heading + "".join([row.format(score[side], this_deal[side], bonus[side]) for side, row in rows])


@lru_cache(maxsize=8192)
def _score_board(
    rules: Rules, names: tuple[str, ...], seat: int | None, language: str
) -> tuple[str, list[tuple[int, str]]]:
    """The board with holes for its figures, which change too often to go through a template."""
    fitted = short_names.fitted(names, _BOARD_EMS)
    with translation.override(language):
        labels = [[label] for label in side_names(rules, fitted, seat)]
    if seat is None:
        labels = [list(fitted[side :: rules.sides]) for side in range(rules.sides)]
    first = rules.side_of(seat or 0)
    rows = []
    for side in [*range(first, rules.sides), *range(first)]:
        label = fragments.render(
            "table/score_side.html", language, side=side, names=labels[side], is_ours=side == first
        )
        rows.append(
            (side, label.replace("{", "{{").replace("}", "}}") + "<td>{}</td><td>{}</td><td>{}</td></tr>")
        )
    return fragments.cached("table/score_heading.html", language), rows


def _pot(view: View, names: tuple[str, ...], language: str) -> str:
    if view.tricks and not view.trick:
        taken = view.tricks[-1]
        earned = fragments.cached("table/pot_taken.html", language, points=taken.points, bonus=taken.bonus)
        return _pot_winner(names[taken.winner], language) + earned
    point_cards = tuple(sorted(card for card in cards_in(view.trick) if card.points))
    bonus = pooled_bonus(view.rules, view.trick) if view.rules.xi_accumulates else 0
    return _open_pot(point_cards, bonus, view.closing, language)


@lru_cache(maxsize=8192)
def _open_pot(cards: Cards, bonus: int, closing: bool, language: str) -> str:
    piles = [(cards, 0)] if cards else []
    if len(cards) > _MOST_POT_CARDS:
        piles = [((group[-1],), len(group)) for group in by_rank(cards).values()]
    return fragments.render(
        "table/pot.html", language, points=card_points(cards), bonus=bonus, piles=piles, closing=closing
    )


@lru_cache(maxsize=8192)
def _pot_winner(name: str, language: str) -> str:
    return fragments.render("table/pot_winner.html", language, name=name)


def _last_move_effects(view: View, language: str) -> tuple[int, dict[str, Any]] | None:
    """The seat that moved, and what came of it."""
    taken = view.tricks[-1] if view.tricks and not view.trick else None
    moves = taken.moves if taken else view.trick
    if not moves:
        return None
    seat, play = moves[-1]
    moments: list[str] = [play.shape] if play and play.strength else []
    if play and view.closing and not taken:
        moments.append("closing")
    if taken and view.to_move not in (None, taken.winner):
        moments.append("wind")
    effects: dict[str, Any] = {"call": call_for(play)}
    if moments:
        effects["moments"] = [(moment, _moment_name(moment, language)) for moment in moments]
    if taken:
        effects["won"] = (view.rules.side_of(taken.winner), taken.points + taken.bonus)
    return seat, effects


@lru_cache
def _moment_name(moment: Shape | str, language: str) -> str:
    with translation.override(language):
        return str(_MOMENT_NAMES[moment])
