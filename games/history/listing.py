"""One person's matches, newest first."""

import heapq
from collections.abc import Iterable, Iterator
from datetime import date, datetime, time
from typing import Any, NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from games.models import Match, Player, Result, ScoreSheet
from games.table.store.reading import last_occupants

PAGE_SIZE = 20


class Filters(NamedTuple):
    mode: str = ""
    players: int | None = None
    fellow: int | None = None
    since: date | None = None
    until: date | None = None


class Entry(NamedTuple):
    match: Match
    players: tuple[Player, ...]
    seat: int | None
    """None for a match with real cards of which they only kept the score."""
    result: Result | None


def page(user_id: int | None, filters: Filters, before: int | None = None) -> tuple[list[Entry], int | None]:
    """A page of matches older than the id `before`, and the `before` of the next page if there is one.

    Paged by id and not by number, so that the cost does not grow with the history.
    """
    older = Q(match_id__lt=before) if before else Q()
    found = list(_newest_first(rows.filter(older)[: PAGE_SIZE + 1] for rows in _own(user_id, filters)))
    entries = {row.match_id: _entry(row) for row in found[:PAGE_SIZE]}
    return list(entries.values()), found[PAGE_SIZE - 1].match_id if len(found) > PAGE_SIZE else None


def everything(user_id: int, filters: Filters) -> Iterator[Entry]:
    last = None
    for row in _newest_first(rows.iterator(chunk_size=500) for rows in _own(user_id, filters)):
        if row.match_id != last:
            yield _entry(row)
        last = row.match_id


def _newest_first(kinds: Iterable[Iterable[Player | ScoreSheet]]) -> Iterable[Player | ScoreSheet]:
    return heapq.merge(*kinds, key=lambda row: -row.match_id)


def _own(user_id: int | None, filters: Filters) -> list[QuerySet[Any]]:
    """The seats that they held, and the scores that they kept without one."""
    wanted = Q()
    if filters.mode:
        wanted &= Q(match__rules__mode=filters.mode)
    if filters.players:
        wanted &= Q(match__rules__players=filters.players)
    if filters.fellow:
        wanted &= Q(Exists(Player.objects.filter(match=OuterRef("match"), user_id=filters.fellow)))
    zone = timezone.get_current_timezone()
    if filters.since:
        wanted &= Q(match__started_at__gte=datetime.combine(filters.since, time.min, zone))
    if filters.until:
        wanted &= Q(match__started_at__lte=datetime.combine(filters.until, time.max, zone))
    kinds: list[QuerySet[Any]] = [
        Player.objects.of(user_id),
        ScoreSheet.objects.of(user_id).exclude(match__players__user=user_id),
    ]
    return [
        rows.filter(wanted)
        .order_by("-match_id")
        .select_related("match__board")
        .prefetch_related("match__players", "match__results")
        for rows in kinds
    ]


def _entry(row: Player | ScoreSheet) -> Entry:
    seat = row.index if isinstance(row, Player) else None
    result = next((result for result in row.match.results.all() if result.index == seat), None)
    return Entry(row.match, last_occupants(row.match.players.all()), seat, result)
