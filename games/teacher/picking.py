"""The cards that a player most likely means by a tap or a swipe."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, product
from typing import NamedTuple

from games.bots.heuristic import Split
from games.engine import Card, Cards, IllegalMove, Play, Shape, View, read_play
from games.engine.cards import by_rank, without
from games.engine.shapes import WIDTHS

_LONGEST_LIKELY_PLANE = 4


class TapHelp(NamedTuple):
    """What a page needs to complete a first tap, and to know when its player wants no completing."""

    answers: dict[Card, Cards]
    least_of_a_rank: int
    """Any answer of several cards holds this many of one rank, so fewer can't be all that is meant."""
    one_rank: bool
    """No answer mixes ranks, so a tap on another is a change of mind."""
    kickers: bool


def tap_help(view: View) -> TapHelp | None:
    """None on a lead."""
    if (to_beat := view.to_beat) is None:
        return None
    kickers, is_in_pairs = takes_kickers(view, to_beat), WIDTHS.get(to_beat.shape) == 2
    one_rank = to_beat.length == 1 and not kickers
    return TapHelp(_answers_by_card(view, to_beat), 2 if is_in_pairs else 3, one_rank, kickers)


def _answers_by_card(view: View, to_beat: Play) -> dict[Card, Cards]:
    """For each card that can help to beat the table, an answer that holds it.

    One that beats it alone brings no other. Otherwise a card of a bomb or better brings that shape, and any
    other brings the table's own.
    """
    split = Split.of(view.rules, view.hand)
    answers = {card: big.cards for big in split.bigs if big.beats(to_beat) for card in big.cards}
    if to_beat.shape is Shape.SINGLE:
        return answers | {card: (card,) for card in view.hand if card.rank > to_beat.rank}
    if not to_beat.strength:
        groups = _loose_first(view, split)
        for card in dict.fromkeys(view.hand):
            if card not in answers and (cards := _first_legal(view, _in_kind(groups, card, to_beat))):
                answers[card] = cards
    return answers


def run_in(view: View, swept: Cards) -> Cards:
    """The pair run or plane across the ranks of `swept`, unless they are a play already or span none."""
    ranks = by_rank(swept)
    if len(ranks) < 2 or reading(view, swept):
        return swept
    groups = _loose_first(view, Split.of(view.rules, view.hand))
    low, high, to_beat = min(ranks), max(ranks), _to_answer(view)
    if to_beat is None:
        runs = [_body(groups, range(low, high + 1), width) for width in (3, 2)]
    elif to_beat.length > 1:
        starts = range(low, high - to_beat.length + 2)
        runs = [_body(groups, range(at, at + to_beat.length), WIDTHS[to_beat.shape]) for at in starts]
    else:
        runs = []
    return _first_legal(view, runs) or swept


def kickers_for(view: View, cards: Cards) -> Cards:
    """What a bare triple or plane had best carry. Nothing, for any other cards."""
    play = reading(view, cards)
    if not (play and takes_kickers(view, play) and len(cards) == 3 * play.length):
        return ()
    if not Counter(cards) <= Counter(view.hand):
        return ()
    # A fourth of a triple's own rank would make it a bomb.
    rest = [card for card in without(view.hand, cards) if play.length > 1 or card.rank != play.rank]
    for_partner = (
        view.seat is not None and view.to_beat and view.table_seat == view.rules.partner_of(view.seat)
    )
    kickers = Split.of(view.rules, rest).kickers(cards, wants_points=bool(for_partner))
    laden = reading(view, cards + kickers)
    return kickers if laden and (laden.shape, laden.rank) == (play.shape, play.rank) else ()


def bare_plays(view: View) -> Iterator[Play]:
    """One of each likely legal play that carries nothing and is no bomb. Other suits read the same."""
    groups = _loose_first(view, Split.of(view.rules, view.hand))
    if (to_beat := view.to_beat) is None:
        sizes = [(1, 1), (2, 1), *((3, length) for length in range(1, _LONGEST_LIKELY_PLANE + 1))]
    elif to_beat.strength:
        return
    else:
        sizes = [(WIDTHS[to_beat.shape], to_beat.length)]
    for (width, length), top in product(sizes, groups):
        body = (
            () if to_beat and top <= to_beat.rank else _body(groups, range(top - length + 1, top + 1), width)
        )
        if body and (play := reading(view, body)) and not play.strength:
            yield play


def cheapest_first(view: View) -> tuple[Cards, ...]:
    """The legal plays, with no judgement in their order: ordinary shapes by size and rank, then the rest."""
    plays = [read_play(view.rules, cards, view.to_beat) for cards in view.legal_moves() if cards]
    plays.sort(key=lambda play: (play.strength, WIDTHS.get(play.shape, 0) * play.length, play.rank))
    return tuple([play.cards for play in plays])


def beside_groups(view: View, groups: Iterable[Cards], chosen: Cards = ()) -> View:
    """With only the cards that the help may raise: those in no group, and those that are `chosen`."""
    grouped = Counter(chain(*groups))
    if not grouped:
        return view
    return view._replace(hand=tuple(sorted(((Counter(view.hand) - grouped) | Counter(chosen)).elements())))


def respecting(view: View, groups: Sequence[Cards], moves: Sequence[Cards]) -> list[Cards]:
    """The same advice in other suits where that keeps the groups whole, and the groups that are plays.

    What would break one comes last, if nothing else can be played. If the best did,
    no bomb takes its place ahead of a pass.
    """
    kept = {move: keeping_whole(view, groups, move) for move in moves}
    whole = [cards for cards in kept.values() if cards is not None]
    own = [group for group in groups if reading(view, group)]
    is_best_kept = kept[moves[0]] is not None
    ordered = [*whole[:is_best_kept], *own, *whole[is_best_kept:]]
    if not is_best_kept:
        ordered.sort(key=lambda cards: 2 * bool(play.strength) if (play := reading(view, cards)) else 1)
    breaking = [] if any(ordered) else [move for move in moves if kept[move] is None]
    return list(dict.fromkeys([*ordered, *breaking]))


def keeping_whole(view: View, groups: Sequence[Cards], move: Cards) -> Cards | None:
    free, wanted = list(beside_groups(view, groups).hand), Counter(move)
    taken: list[Card] = []
    for group in groups:
        if Counter(group) <= wanted:
            wanted -= Counter(group)
            taken += group
    # Those that are free in their own suit come first, or another would take them.
    for card in sorted(wanted.elements(), key=lambda card: card not in free):
        alike = [other for other in free if other.rank == card.rank]
        if not alike:
            return None
        taken.append(card if card in alike else alike[0])
        free.remove(taken[-1])
    cards = tuple(sorted(taken))
    before, after = reading(view, move), reading(view, cards)
    return cards if (before and before.shape) == (after and after.shape) else None


def takes_kickers(view: View, play: Play) -> bool:
    return view.rules.kickers and play.shape in (Shape.TRIPLE, Shape.PLANE)


def _loose_first(view: View, split: Split) -> dict[int, Cards]:
    groups = {}
    for rank, group in by_rank(view.hand).items():
        loose = split.loose.get(rank, ())
        groups[rank] = loose + without(group, loose)
    return groups


def _in_kind(groups: dict[int, Cards], card: Card, to_beat: Play) -> Iterator[Cards]:
    """Those that start at the card's rank come first."""
    groups = {**groups, card.rank: (card, *without(groups[card.rank], [card]))}
    for low in range(card.rank, card.rank - to_beat.length, -1):
        if low + to_beat.length - 1 > to_beat.rank:
            yield _body(groups, range(low, low + to_beat.length), WIDTHS[to_beat.shape])


def _body(groups: dict[int, Cards], ranks: range, width: int) -> Cards:
    cards = tuple(card for rank in ranks for card in groups.get(rank, ())[:width])
    return cards if len(cards) == width * len(ranks) else ()


def _first_legal(view: View, choices: Iterable[Cards]) -> Cards:
    return next((cards for cards in choices if cards and reading(view, cards)), ())


def _to_answer(view: View) -> Play | None:
    """Cards that are raised while others play are taken for a lead."""
    return view.to_beat if view.seat == view.to_move else None


def reading(view: View, cards: Cards) -> Play | None:
    try:
        return read_play(view.rules, cards, _to_answer(view))
    except IllegalMove:
        return None
