"""Score sheets: where every point of a deal came from, and how a match came out."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import pairwise, starmap
from typing import Any, NamedTuple

from django.utils.translation import gettext, pgettext

from games.engine import Cards, Match, Play, Rules, Trick, bonus_for, card_points
from games.engine.scoring import cards_in, paid_moves, stays_in_trick
from games.table.verdicts import Ending, Outcome, note_on
from games.words import PLACE_NAMES, option_chips, place_rule, side_names

from .felt import Sitter


class LostBonus(NamedTuple):
    """A play that would have earned a bonus, and the one that beat it."""

    name: str
    play: Play
    bonus: int
    rival: str
    better: Play
    move: int


class AddedBonus(NamedTuple):
    """One of several plays whose bonuses add up to a trick's."""

    name: str
    play: Play
    bonus: int


class TrickLine(NamedTuple):
    number: int
    trick: Trick
    winner: str
    point_cards: Cards
    added_bonuses: list[AddedBonus]
    lost_bonuses: list[LostBonus]
    last_move: int
    """Moves are counted from the start of the deal."""


def _trick_lines(rules: Rules, tricks: tuple[Trick, ...], names: tuple[str, ...]) -> Iterator[TrickLine]:
    """Only the tricks in which something was at stake."""
    moves_before = 0
    for number, trick in enumerate(tricks, 1):
        plays = [
            (at, names[seat], play) for at, (seat, play) in enumerate(trick.moves, moves_before + 1) if play
        ]
        lost = [
            LostBonus(name, play, bonus, rival, better, at)
            for (_at, name, play), (at, rival, better) in pairwise(plays)
            if (bonus := bonus_for(rules, play)) and not stays_in_trick(rules, play)
        ]
        paid = [
            AddedBonus(names[seat], play, bonus_for(rules, play)) for seat, play in paid_moves(rules, trick)
        ]
        added = paid if len(paid) > 1 else []
        moves_before += len(trick.moves)
        if trick.points or trick.bonus or lost:
            point_cards = tuple(sorted(card for card in cards_in(trick.moves) if card.points))
            yield TrickLine(number, trick, names[trick.winner], point_cards, added, lost, moves_before)


def _finishers(game: Match, names: tuple[str, ...]) -> list[tuple[str, str]]:
    """When partners go out first and second, the other two share the last place."""
    assert game.current is not None
    out = game.current.finish_order
    was_played_out = game.current.to_move is None
    rest = pgettext("place in a deal", "Last") if was_played_out else gettext("Not out")
    return [
        *((str(PLACE_NAMES[place]), names[seat]) for place, seat in enumerate(out)),
        *((rest, name) for seat, name in enumerate(names) if seat not in out),
    ]


def _headline(
    game: Match, names: tuple[str, ...], my_seat: int | None, sitters: Sequence[Sitter]
) -> dict[str, Any]:
    """Each side's faces and what the deal gave it, bonuses included, from the most to the least."""
    score, rules = game.deal_scores[-1], game.rules
    gains = list(map(sum, zip(score.card_points, score.place_points, score.bonus, strict=True)))
    sides = sorted(range(rules.sides), key=lambda side: -gains[side])
    return {
        "winner": side_names(rules, names, my_seat)[sides[0]],
        "margin": gains[sides[0]] - gains[sides[1]],
        "sides": [(sitters[side :: rules.sides], gains[side], gains[side] == max(gains)) for side in sides],
    }


def deal_sheet(
    game: Match, names: tuple[str, ...], my_seat: int | None, sitters: Sequence[Sitter] = ()
) -> dict[str, Any]:
    """For a match whose last deal is over."""
    rules, sheet, view = game.rules, game.sheet(), game.view(None)
    assert sheet is not None
    score = sheet.score
    columns = (
        side_names(rules, names, my_seat),
        score.card_points,
        score.place_points,
        score.bonus,
        view.score,
    )
    first, rows = rules.side_of(my_seat or 0), list(zip(*columns, strict=True))
    return {
        "number": view.deal_number,
        "headline": _headline(game, names, my_seat, sitters)
        if sitters and game.current and game.current.to_move is None
        else None,
        "sides": [
            {
                "name": name,
                "cards": cards,
                "places": places,
                "sum": cards + places,
                "bonus": bonus,
                "score": so_far,
            }
            for name, cards, places, bonus, so_far in rows[first:] + rows[:first]
        ],
        "has_bonus": any(score.bonus),
        "place_rule": place_rule(rules),
        "finishers": _finishers(game, names),
        "tricks": list(_trick_lines(rules, sheet.tricks, names)),
        "hands_left": [
            (names[seat], hand, card_points(hand)) for seat, hand in enumerate(sheet.hands_left) if hand
        ],
        "aside": sheet.aside,
        "aside_points": card_points(sheet.aside),
    }


def _shared_seat(seat: int, name: str, occupancies: Sequence[tuple[int, str]]) -> str:
    others = dict.fromkeys(other for index, other in occupancies if index == seat and other != name)
    facts = {"name": name, "others": gettext(", ").join(others)}
    return gettext("%(name)s's seat was also played by %(others)s") % facts if others else ""


def result_card(
    game: Match,
    outcome: Outcome,
    names: tuple[str, ...],
    my_seat: int | None,
    occupancies: Sequence[tuple[int, str]] = (),
) -> dict[str, Any]:
    """A side has the number of its first seat, and that seat's place. Occupancies are seats with names."""
    report, rows = game.report(), []
    for side, name in enumerate(side_names(game.rules, names)):
        seats = list(zip(names, outcome.seats, strict=True))[side :: game.rules.sides]
        own = range(side, len(names), game.rules.sides)
        shared = [_shared_seat(seat, names[seat], occupancies) for seat in own]
        bonuses = [(number, deal.bonus[side]) for number, deal in enumerate(game.deal_scores, 1)]
        rows.append(
            {
                "side": side,
                "name": name,
                "names": names[side :: game.rules.sides],
                "place": outcome.seats[side].place,
                "won": outcome.seats[side].won,
                "notes": list(filter(None, [*shared, *starmap(note_on, seats)])),
                "ratings": [seat for seat in seats if seat[1].rating_change is not None],
                "bonuses": [each for each in bonuses if each[1]] if len(bonuses) > 1 else [],
                **{column: report[column][side] for column in ("score", "bonus", "end_reward", "total")},
            }
        )
    return {
        "ending": Ending(outcome.ending),
        "standings": sorted(rows, key=lambda row: row["place"]),
        "winners": [row for row in rows if row["won"]],
        "my_side": None if my_seat is None else game.rules.side_of(my_seat),
        "chips": option_chips(asdict(game.rules)),
    }
