"""Reading a club's figures, and the matches behind each. No query here grows with the club's history."""

from datetime import date
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q, Subquery
from django.utils.translation import gettext as _

from dtz_site.common import names
from games.models import Club, ClubPairing, ClubResult, ClubStanding, Match, Member

from .periods import Period

PAGE_SIZE = 20
RANKING = ("-net_sixths", "-wins")
_SHOWN = ("member", "matches", "wins", "total", "net_sixths")
_SHOWN_OF_A_XI = ("xi", "xi_deal", "evening", "match__key", "match__offline")


class Row(NamedTuple):
    place: int
    standing: ClubStanding
    best_partner: Member | None


class Among(NamedTuple):
    """Which of a period's matches. A member's are only those that count."""

    member: int | None = None
    won: bool = False
    partner: int | None = None
    opponent: int | None = None


def told_apart(club: Club) -> dict[int, Member]:
    """For showing only. Someone who has gone is marked, if their name has been taken since."""
    members, looks = club.members.defer("joined_at", "seen_at").in_bulk(), set()
    for member in sorted(
        members.values(), key=lambda each: (not each.is_in, each.status == each.Status.ASKING)
    ):
        if names.skeleton(member.name) in looks:
            marked = member.name if member.is_in else _("%s (left)") % member.name
            member.name = names.distinct(marked, (each.name for each in members.values()))
        looks.add(names.skeleton(member.name))
    return members


def standings(club: Club, period: Period) -> list[Row]:
    """The best partner is the one with whom most was won, in the fewest matches."""
    members = told_apart(club)
    together = ClubPairing.objects.filter(member=OuterRef("member"), period=period.key, wins__gt=0)
    # Not a plain True, which SQLite would not look up in the index.
    best = together.filter(as_partners__in=[True]).order_by("-wins", "matches", "other").values("other")
    found = (
        ClubStanding.objects.filter(member__in=list(members), period=period.key)
        .select_related("biggest_xi__match")
        .only(*_SHOWN, *(f"biggest_xi__{column}" for column in _SHOWN_OF_A_XI))
        .annotate(best_partner=Subquery(best[:1]))
        .order_by(*RANKING, "member")
    )
    rows, places = [], dict[tuple[int, int], int]()
    for number, standing in enumerate(found, 1):
        standing.member = members[standing.member_id]
        place = places.setdefault((standing.net_sixths, standing.wins), number)
        rows.append(Row(place, standing, members.get(standing.best_partner)))
    return rows


def pairings(member: Member, period: Period) -> list[ClubPairing]:
    """Those met most often come first."""
    members = told_apart(member.club)
    found = list(
        ClubPairing.objects.filter(member=member, period=period.key).order_by("-matches", "-wins", "other")
    )
    for pairing in found:
        pairing.other = members[pairing.other_id]
    return found


def last_evening(club: Club, before: date = date.max) -> date | None:
    earlier = club.results.ended().filter(evening__lt=before)
    return earlier.order_by("-evening").values_list("evening", flat=True).first()


def around(club: Club, period: Period) -> tuple[Period | None, Period | None]:
    """The nearest of its span, before it and after it, in which a match was played."""
    if period.span == "all":
        return None, None
    later = club.results.ended().filter(evening__gt=period.last).order_by("evening")
    before, after = last_evening(club, period.first), later.values_list("evening", flat=True).first()
    return Period.of(period.span, before) if before else None, Period.of(
        period.span, after
    ) if after else None


def matches(club: Club, period: Period, among: Among, page: int) -> tuple[list[Match], bool]:
    """Newest first, and whether there are older ones."""
    results = club.results.ended().filter(evening__range=period.evenings)
    if among.member:
        results = results.counted().filter(member=among.member)
    if among.won:
        results = results.filter(won=True)
    same_side, fellows = Q(side=OuterRef("side")), ClubResult.objects.filter(match=OuterRef("match"))
    if among.partner:
        results = results.filter(Exists(fellows.filter(same_side, member=among.partner)))
    if among.opponent:
        results = results.filter(Exists(fellows.filter(~same_side, member=among.opponent)))
    newest = results.order_by("-evening", "-match_id").values_list("evening", "match_id").distinct()
    ids = [match_id for _evening, match_id in newest[(page - 1) * PAGE_SIZE : page * PAGE_SIZE + 1]]
    found = Match.objects.prefetch_related("results", "club_results", "rulings").in_bulk(ids[:PAGE_SIZE])
    return [found[match_id] for match_id in ids[:PAGE_SIZE]], len(ids) > PAGE_SIZE
