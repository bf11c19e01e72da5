"""Writing the results of a match that has ended, exactly once."""

from django.dispatch import Signal

from games.models import Match, Result

from . import loading
from .refusal import Stale
from .transaction import changing

match_settled = Signal()
"""Sent with `match`, once, inside the transaction that wrote its results."""


def settle(match_id: int) -> None:
    with changing(Match.objects.values_list("room_id", flat=True).get(pk=match_id)) as table:
        # A rematch may have begun already; then the match is no longer the table's own.
        match = table.match if table.match and table.match.pk == match_id else Match.objects.get(pk=match_id)
        if match.due != Match.Due.SETTLE:
            raise Stale
        match.due, match.due_at, match.settled_at = "", None, table.now
        Match.objects.filter(pk=match_id).update(due="", due_at=None, settled_at=table.now)
        Result.objects.bulk_create(_results(match))
        table.tally = loading.read_tally(table.room.pk)
        match_settled.send(Match, match=Match.objects.get(pk=match_id))


def _results(match: Match) -> list[Result]:
    game = loading.read_game(match)
    report = game.report()
    results = []
    for player in loading.last_occupants(match.players.all()):
        side = game.rules.side_of(player.index)
        results.append(
            Result(
                match_id=match.pk,
                side=side,
                place=place_of(report["total"], side),
                **{name: getattr(player, name) for name in ("index", "user_id", "bot", "name", "avatar")},
                **{name: report[name][side] for name in ("score", "bonus", "end_reward", "total")},
            )
        )
    return results


def place_of(totals: list[int], side: int) -> int:
    return 1 + sum(total > totals[side] for total in totals)
