"""How everyone's evening in a room has gone."""

from collections.abc import Callable
from itertools import groupby

from games.models import Result
from games.table.state import Standing

Row = list[Result]

# In order of certainty. Someone who lost her cookie comes back under her name, and a bot has no name.
_IS_THE_SAME: tuple[Callable[[Result, Result], bool], ...] = (
    lambda one, other: one.user_id is not None and one.user_id == other.user_id,
    lambda one, other: (one.name, one.index) == (other.name, other.index),
    lambda one, other: one.name == other.name,
)


def read_tally(room_id: int) -> tuple[Standing, ...]:
    results = Result.objects.filter(match__room_id=room_id, match__coached=False).select_related("match")
    rows: list[Row] = []
    for _match, players in groupby(results.order_by("match_id", "index"), lambda result: result.match_id):
        _add_match(rows, list(players))
    return tuple(sorted(map(_standing, rows), key=lambda standing: -standing.total))


def _add_match(rows: list[Row], results: list[Result]) -> None:
    for is_the_same in _IS_THE_SAME:
        for result in list(results):
            earlier = (row for row in rows if row[-1].match_id != result.match_id)
            if row := next((row for row in earlier if is_the_same(row[-1], result)), None):
                row.append(result)
                results.remove(result)
    rows += ([result] for result in results)


def _standing(row: Row) -> Standing:
    wins = sum(result.place == 1 and result.match.is_decided for result in row)
    return Standing(row[-1].name, row[-1].index, len(row), wins, sum(result.total for result in row))
