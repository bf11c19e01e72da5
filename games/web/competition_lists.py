"""The long lists of a competition's page, drawn once a revision for everyone who has it open."""

import threading
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any

from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe

from games.competitions import seating
from games.competitions.standings import Standing, standings
from games.models import Board, Competition, Entrant
from games.web.wording import page_language

# After a change every page asks at once. One draws, and the others wait for that.
_drawing = threading.Lock()
_BOARD_FACTS = (
    "heat",
    "number",
    "match__key",
    "match__status",
    "match__sealed",
    "match__room__number",
    "match__room__spectators",
)


class Lists:
    def __init__(self, competition: Competition) -> None:
        self.competition = competition
        self.standings = standings(competition)
        self.entrants = {entrant.pk: entrant for row in self.standings for entrant in row.entrants}
        self._by_user = {entrant.user_id: entrant for entrant in self.entrants.values() if entrant.user_id}
        self._drawn: dict[tuple[object, ...], Any] = {}

    def entrant_of(self, user_id: int | None) -> Entrant | None:
        return self._by_user.get(user_id or 0)

    def standings_for(self, me: Entrant | None) -> SafeString:
        def draw(row: Standing, is_mine: bool = False) -> str:
            return render_to_string("competitions/standing.html", {"row": row, "is_mine": is_mine})

        rows = self._once("standings", lambda: [draw(row) for row in self.standings])
        return _joined(
            draw(row, is_mine=True) if any(each is me for each in row.entrants) else html
            for row, html in zip(self.standings, rows, strict=True)
        )

    def picking_for(self, me: Entrant | None) -> SafeString:
        def draw(table: int, me: Entrant | None, may_pick: bool) -> str:
            places = [(place, picked.get(place)) for place in range(table * size, (table + 1) * size)]
            context = {"number": table + 1, "places": places, "me": me, "may_pick": may_pick}
            return render_to_string("competitions/picking.html", context)

        size = self.competition.players
        active = [each for each in self.entrants.values() if each.user_id and not each.withdrawn]
        picked = {entrant.picked: entrant for entrant in active}
        tables = range(seating.table_count(self.competition, active))
        drawn = self._once(("picking", bool(me)), lambda: [draw(table, None, bool(me)) for table in tables])
        mine = me.picked // size if me and me.picked is not None else None
        return _joined(draw(table, me, True) if table == mine else drawn[table] for table in tables)

    def heats_of(self, round_number: int, is_organiser: bool) -> SafeString:
        def draw() -> str:
            heats = self.competition.heats.filter(round=round_number)
            boards = defaultdict(list)
            for board in Board.objects.filter(heat__in=heats).values(*_BOARD_FACTS):
                boards[board["heat"]].append(board)
            context = {
                "competition": self.competition,
                "is_organiser": is_organiser,
                "heats": [(heat, map(self.entrants.get, heat.lineup), boards[heat.pk]) for heat in heats],
            }
            return render_to_string("competitions/heats.html", context)

        return _joined([self._once(("heats", round_number, is_organiser), draw)])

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


def _joined(rendered: Iterable[str]) -> SafeString:
    return mark_safe("".join(rendered))
