"""What a score sheet's page shows: the standing of the match, its deals, and the pad for entering one."""

from typing import Any

from django.utils.translation import pgettext

from games import engine
from games.engine.cards import RANK_NAMES
from games.engine.scoring import bonus_table
from games.live.screen import sheets
from games.models import ScoreSheet
from games.table import verdicts
from games.words import PLACE_NAMES, SHAPE_NAMES, rank_name, side_names

from . import deals, keeping
from .deals import Bonus


def names_on(sheet: ScoreSheet) -> tuple[str, ...]:
    return tuple(player.name for player in sheet.match.players.all())


def result_card(sheet: ScoreSheet, user_id: int | None) -> dict[str, Any]:
    game, players = keeping.game_of(sheet), list(sheet.match.players.all())
    my_seat = next((each.index for each in players if user_id and each.user_id == user_id), None)
    return sheets.result_card(game, verdicts.outcome_of(sheet.match, game, players), names_on(sheet), my_seat)


def ledger(sheet: ScoreSheet) -> dict[str, Any]:
    game, names = keeping.game_of(sheet), names_on(sheet)
    rules, scores, report = game.rules, game.deal_scores, game.report()
    sides, lines = side_names(rules, names), []
    for number, deal in enumerate(keeping.entered_on(sheet), 1):
        score = scores[number - 1] if number <= len(scores) else None
        lines.append(
            {
                "number": number,
                "is_corrected": sheet.deals[number - 1]["corrected"],
                "finishers": [
                    (PLACE_NAMES[place], names[seat]) for place, seat in enumerate(deal.finish_order)
                ],
                "sides": score
                and list(zip(sides, score.card_points, score.place_points, score.bonus, strict=True)),
                "bonuses": [
                    (names[each.seat], _bonus_name(each), each.points(rules)) for each in deal.bonuses
                ],
            }
        )
    return {
        "sides": list(zip(sides, report["score"], report["bonus"], strict=True)),
        "deals": lines[::-1],
        "dealer": scores and names[game.next_dealer],
    }


def pad(sheet: ScoreSheet, number: int) -> dict[str, Any]:
    """For that deal, which may be the next. static/js/score-pad.js works it, by the `facts`."""
    rules, names = engine.Rules(**sheet.match.rules), names_on(sheet)
    held = next(iter(keeping.entered_on(sheet)[number - 1 : number]), None)
    in_deck, has_whole_deck = (
        engine.card_points(rules.deck),
        rules.players * rules.hand_size == len(rules.deck),
    )
    left_over = in_deck - sum(held.card_points) if held and has_whole_deck else None
    return {
        "number": number,
        "replaces": str(held or ""),
        "is_last": number == len(sheet.deals),
        "names": names,
        "sides": side_names(rules, names),
        "in_deck": in_deck,
        "has_whole_deck": has_whole_deck,
        "shapes": [
            (
                SHAPE_NAMES[shape],
                [(f"{shape}:{RANK_NAMES[rank]}", rank_name(rank), points) for rank, points in paid.items()],
            )
            for shape, paid in reversed(list(bonus_table(rules).items()))
        ],
        "facts": {
            "orders": [" ".join(map(str, order)) for order in deals.finish_orders(rules)],
            "places": list(map(str, PLACE_NAMES)),
            "last": pgettext("place in a deal", "Last"),
            "bonuses": {
                str(each): f"{names[each.seat]} · {_bonus_name(each)} +{each.points(rules)}"
                for each in deals.possible_bonuses(rules)
            },
            "entered": {
                "order": list(held.finish_order) if held else [],
                "typed": _as_typed(held.card_points, left_over) if held else [],
                "bonuses": list(map(str, held.bonuses)) if held else [],
            },
        },
    }


def _as_typed(card_points: tuple[int, ...], left_over: int | None) -> list[tuple[str, str]]:
    """Where the last side's points followed from the rest, they do so in a correction too."""
    typed = [(f"points{side}", str(points)) for side, points in enumerate(card_points)]
    return typed if left_over is None else [*typed[:-1], ("left", str(left_over))]


def _bonus_name(bonus: Bonus) -> str:
    return f"{SHAPE_NAMES[bonus.shape]} {rank_name(bonus.rank)}"
