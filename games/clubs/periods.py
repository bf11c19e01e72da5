"""The stretches of evenings that standings cover."""

from calendar import monthrange
from datetime import date, timedelta
from typing import NamedTuple

SPANS = ("evening", "week", "month", "all")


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
        return cls(span, date.min, date.max)

    @property
    def key(self) -> str:
        return f"{self.span} {self.first}"

    def holds(self, evening: date) -> bool:
        return self.first <= evening <= self.last
