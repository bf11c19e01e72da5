"""The stretches of evenings for which a club keeps standings."""

from calendar import monthrange
from datetime import date, timedelta
from functools import cache
from typing import NamedTuple

from borax.calendars import LunarDate

SPANS = ("evening", "week", "month", "year", "all")
# The library's calendar ends a year later.
_LAST_YEAR = 2099


class Period(NamedTuple):
    span: str
    first: date
    last: date

    @classmethod
    def of(cls, span: str, evening: date) -> "Period":
        match span:
            case "evening":
                return cls(span, evening, evening)
            case "week":
                monday = evening - timedelta(days=evening.weekday())
                return cls(span, monday, monday + timedelta(days=6))
            case "month":
                days = monthrange(evening.year, evening.month)[1]
                return cls(span, evening.replace(day=1), evening.replace(day=days))
            case "year":
                year = min(evening.year, _LAST_YEAR)
                year -= evening < _spring_festival(year)
                return cls(span, _spring_festival(year), _spring_festival(year + 1) - timedelta(days=1))
        return cls(span, date.min, date.max)

    @classmethod
    def with_key(cls, key: str) -> "Period":
        span, first = key.split()
        return cls.of(span, date.fromisoformat(first))

    @property
    def key(self) -> str:
        """Those of one span sort by date."""
        return f"{self.span} {self.first}"

    @property
    def evenings(self) -> tuple[date, date]:
        return self.first, self.last

    def holds(self, evening: date) -> bool:
        return self.first <= evening <= self.last


@cache
def _spring_festival(year: int) -> date:
    day: date = LunarDate(year, 1, 1).to_solar_date()
    return day
