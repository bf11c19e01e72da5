"""One person's matches, newest first."""

from collections.abc import Iterator
from datetime import date, datetime, time
from typing import NamedTuple

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from games.models import Match, Player, Result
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
    seat: int
    result: Result | None


def page(user_id: int | None, filters: Filters, before: int | None = None) -> tuple[list[Entry], int | None]:
    """A page of matches older than the id `before`, and the `before` of the next page if there is one.

    Paged by id and not by number, so that the cost does not grow with the history.
    """
    rows = _seats_held(user_id, filters)
    found = list((rows.filter(match_id__lt=before) if before else rows)[: PAGE_SIZE + 1])
    entries = {row.match_id: _entry(row) for row in found[:PAGE_SIZE]}
    return list(entries.values()), found[PAGE_SIZE - 1].match_id if len(found) > PAGE_SIZE else None


def everything(user_id: int, filters: Filters) -> Iterator[Entry]:
    last = None
    for row in _seats_held(user_id, filters).iterator(chunk_size=500):
        if row.match_id != last:
            yield _entry(row)
        last = row.match_id


def _seats_held(user_id: int | None, filters: Filters) -> QuerySet[Player]:
    rows = Player.objects.of(user_id)
    if filters.mode:
        rows = rows.filter(match__rules__mode=filters.mode)
    if filters.players:
        rows = rows.filter(match__rules__players=filters.players)
    if filters.fellow:
        rows = rows.filter(Exists(Player.objects.filter(match=OuterRef("match"), user_id=filters.fellow)))
    zone = timezone.get_current_timezone()
    if filters.since:
        rows = rows.filter(match__started_at__gte=datetime.combine(filters.since, time.min, zone))
    if filters.until:
        rows = rows.filter(match__started_at__lte=datetime.combine(filters.until, time.max, zone))
    return (
        rows.order_by("-match_id")
        .select_related("match__board")
        .prefetch_related("match__players", "match__results")
    )


def _entry(row: Player) -> Entry:
    result = next((result for result in row.match.results.all() if result.index == row.index), None)
    return Entry(row.match, last_occupants(row.match.players.all()), row.index, result)
