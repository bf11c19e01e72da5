"""The champions of past months and years, and one member's year."""

from collections import defaultdict
from datetime import date
from typing import NamedTuple

from django.db.models import F, Q, Window
from django.db.models.functions import Rank

from games.models import Club, ClubPairing, ClubResult, ClubStanding, Member

from . import standings
from .periods import Period


class Year(NamedTuple):
    row: standings.Row
    evenings: int
    best_partner: ClubPairing | None
    old_rival: ClubPairing | None
    """The opponent who was met most often."""
    comeback: ClubResult | None


def champions(club: Club, tonight: date, months_since: date = date.min) -> dict[Period, list[ClubStanding]]:
    """Of each month and year that is over, the latest first. Those who were level share it."""
    members, found = standings.told_apart(club), defaultdict[Period, list[ClubStanding]](list)
    place = Window(Rank(), partition_by=F("period"), order_by=standings.RANKING)
    # A query each, since SQLite would not look two ranges up in the index.
    for span, since in (("month", months_since), ("year", date.min)):
        past = Q(period__gte=f"{span} {since}", period__lt=Period.of(span, tonight).key)
        ranked = ClubStanding.objects.filter(past, member__in=list(members)).annotate(place=place)
        for standing in ranked.filter(place=1).order_by("member"):
            standing.member = members[standing.member_id]
            found[Period.with_key(standing.period)].append(standing)
    return {period: found[period] for period in sorted(found, key=lambda each: each.last, reverse=True)}


def year_of(member: Member, year: Period) -> Year | None:
    """None if none of their matches counted."""
    row = next(
        (each for each in standings.standings(member.club, year) if each.standing.member == member), None
    )
    if row is None:
        return None
    pairings, evenings = (
        standings.pairings(member, year),
        [Period.of("evening", day).key for day in year.evenings],
    )
    comebacks = member.results.counted().filter(evening__range=year.evenings, comeback__gt=0)
    return Year(
        row,
        ClubStanding.objects.filter(member=member, period__range=evenings).count(),
        next((each for each in pairings if each.as_partners and each.other == row.best_partner), None),
        next((each for each in pairings if not each.as_partners), None),
        comebacks.select_related("match").order_by("-comeback", "match").first(),
    )
