"""Reading a club's figures, and the matches behind each. No query here grows with the club's history."""

from calendar import monthrange
from datetime import date, timedelta
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q, Subquery

from games.models import Club, ClubPairing, ClubResult, ClubStanding, Match, Member

SPANS = ("evening", "week", "month", "all")
PAGE_SIZE = 20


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


class Row(NamedTuple):
    place: int
    standing: ClubStanding
    best_partner: Member | None


class Among(NamedTuple):
    """Which of a period's matches."""

    member: int | None = None
    won: bool = False
    partner: int | None = None
    opponent: int | None = None


def standings(club: Club, period: Period) -> list[Row]:
    """By total, then wins. The best partner is the one with whom most was won, in the fewest matches."""
    members = club.members.in_bulk()
    together = ClubPairing.objects.filter(member=OuterRef("member"), period=period.key, wins__gt=0)
    # Not a plain True, which SQLite would not look up in the index.
    best = together.filter(as_partners__in=[True]).order_by("-wins", "matches", "other").values("other")
    found = (
        ClubStanding.objects.filter(member__in=list(members), period=period.key)
        .select_related("biggest_xi__match")
        .annotate(best_partner=Subquery(best[:1]))
        .order_by("-total", "-wins", "member")
    )
    rows, places = [], dict[tuple[int, int], int]()
    for number, standing in enumerate(found, 1):
        standing.member = members[standing.member_id]
        place = places.setdefault((standing.total, standing.wins), number)
        rows.append(Row(place, standing, members.get(standing.best_partner)))
    return rows


def pairings(member: Member, period: Period) -> list[ClubPairing]:
    found = ClubPairing.objects.filter(member=member, period=period.key)
    return list(found.select_related("other").order_by("-matches", "-wins", "other"))


def last_evening(club: Club, before: date) -> date | None:
    earlier = club.results.filter(evening__lt=before)
    return earlier.order_by("-evening").values_list("evening", flat=True).first()


def matches(club: Club, period: Period, among: Among, page: int) -> tuple[list[Match], bool]:
    """Newest first, and whether there are older ones."""
    results = club.results.filter(evening__range=(period.first, period.last))
    if among.member:
        results = results.filter(member=among.member)
    if among.won:
        results = results.filter(decided=True, place=1)
    same_side, fellows = Q(side=OuterRef("side")), ClubResult.objects.filter(match=OuterRef("match"))
    if among.partner:
        results = results.filter(Exists(fellows.filter(same_side, member=among.partner)))
    if among.opponent:
        results = results.filter(Exists(fellows.filter(~same_side, member=among.opponent)))
    newest = results.order_by("-evening", "-match_id").values_list("evening", "match_id").distinct()
    ids = [match_id for _evening, match_id in newest[(page - 1) * PAGE_SIZE : page * PAGE_SIZE + 1]]
    found = Match.objects.prefetch_related("results").in_bulk(ids[:PAGE_SIZE])
    return [found[match_id] for match_id in ids[:PAGE_SIZE]], len(ids) > PAGE_SIZE
