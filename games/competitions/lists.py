"""The long lists of a competition's page, drawn once a revision for everyone who has it open."""

import threading
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from functools import lru_cache
from typing import Any

from django.db.models import F, Q
from django.utils.safestring import SafeString, mark_safe

from dtz_site.common import fragments
from dtz_site.common.fragments import page_language
from games.models import Board, Competition, Entrant, Heat, Result
from games.table.verdicts import note_on

from . import seating
from .standings import Standing, comparisons, standings

# After a change every page asks at once. One draws, and the others wait for that.
_drawing = threading.Lock()
_BOARD_FACTS = (
    "heat",
    "number",
    "match__key",
    "match__ending",
    "match__sealed",
    "match__room__number",
    "match__room__status",
    "match__room__spectators",
)


class Lists:
    def __init__(self, competition: Competition) -> None:
        self.competition = competition
        self.standings = standings(competition)
        everyone = list(competition.entrants.all())
        self.entrants = {entrant.pk: entrant for entrant in everyone}
        self.field = seating.field_of(competition, everyone)
        self._rows = {entrant.pk: row for row in self.standings for entrant in row.entrants}
        self._by_user = {entrant.user_id: entrant for entrant in self.entrants.values() if entrant.user_id}
        self._drawn: dict[tuple[object, ...], Any] = {}

    def entrant_of(self, user_id: int | None) -> Entrant | None:
        return self._by_user.get(user_id) if user_id else None

    def standings_for(self, me: Entrant | None) -> SafeString:
        def draw(row: Standing, is_mine: bool) -> str:
            return _draw(
                "standing",
                place=row.place if any(row.outcome) else None,
                names=tuple(map(str, row.entrants)),
                withdrawn=row.withdrawn,
                no_shows=row.outcome.no_shows,
                by_bot=row.outcome.by_bot,
                figures=row.figures,
                has_total=not self.competition.duplicate_deals,
                is_mine=is_mine,
            )

        rows = self._once("standings", lambda: [draw(row, False) for row in self.standings])
        mine = self._rows.get(me.pk) if me else None
        return _joined(
            draw(row, True) if row is mine else html for row, html in zip(self.standings, rows, strict=True)
        )

    def picking_for(self, me: Entrant | None) -> SafeString:
        size, my_place = self.competition.players, me.picked if me else None
        picked = {place: self.entrants[entrant_id].name for place, entrant_id in self.field.picks.items()}
        tables = []
        for table in range(self.field.table_count):
            places = tuple(
                (at, picked.get(at), at == my_place) for at in range(table * size, (table + 1) * size)
            )
            tables.append(
                _draw("picking", number=table + 1, places=places, may_pick=bool(me and me.is_drawn))
            )
        return _joined(tables)

    def heats_of(self, round_number: int, is_organiser: bool) -> SafeString:
        def draw() -> list[str]:
            heats, boards = self.competition.heats.filter(round=round_number), defaultdict(list)
            for board in Board.objects.filter(heat__in=heats).values_list(*_BOARD_FACTS, named=True):
                boards[board.heat].append(board)
            marked = Result.objects.filter(Q(by_bot=True) | ~Q(absence=""), match__board__heat__in=heats)
            notes: defaultdict[int, dict[str, None]] = defaultdict(dict)
            for result in marked.annotate(heat=F("match__board__heat")):
                notes[result.heat][note_on(result.name, result)] = None
            return [
                _draw(
                    "heat",
                    heat=heat,
                    sides=self._sides(heat),
                    boards=tuple(boards[heat.pk]),
                    deals=self.competition.duplicate_deals,
                    notes=tuple(notes[heat.pk]),
                    may_end=is_organiser and self._is_unfinished(heat, boards[heat.pk]),
                )
                for heat in heats
            ]

        return _joined(self._once(("heats", round_number, is_organiser), draw))

    def comparisons_of(self, round_number: int) -> SafeString:
        def draw() -> SafeString:
            sides = [
                [(list(map(self._name, each.entrant_ids)), each) for each in side]
                for side in comparisons(self.competition, round_number)
            ]
            return fragments.render("competitions/comparisons.html", sides=sides)

        return SafeString(self._once(("comparisons", round_number), draw))

    def _name(self, entrant_id: int | None) -> str:
        return self.entrants[entrant_id].name if entrant_id and entrant_id in self.entrants else ""

    def _sides(self, heat: Heat) -> tuple[tuple[str, ...], ...]:
        names = list(map(self._name, heat.lineup))
        count = 2 if len(names) == 4 else len(names)
        return tuple(tuple(names[side::count]) for side in range(count))

    def _is_unfinished(self, heat: Heat, boards: list[Any]) -> bool:
        return self.competition.is_still_playing(heat, sum(bool(board.match__ending) for board in boards))

    def _once(self, what: object, draw: Callable[[], Any]) -> Any:
        key = what, page_language()
        with _drawing:
            if key not in self._drawn:
                self._drawn[key] = draw()
            return self._drawn[key]


def lists_of(competition: Competition) -> Lists:
    with _drawing:
        return _lists_at(competition, competition.key, competition.revision)


@lru_cache(maxsize=16)
def _lists_at(competition: Competition, key: str, revision: int) -> Lists:
    return Lists(competition)


def _draw(name: str, **facts: Hashable) -> str:
    """One revision differs from the last in a few rows only."""
    return fragments.template(page_language(), f"competitions/{name}.html", **facts)


def _joined(rendered: Iterable[str]) -> SafeString:
    return mark_safe("".join(rendered))
