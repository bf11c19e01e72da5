"""Adding a settled match to its club's standings."""

from collections.abc import Iterator, Sequence
from itertools import permutations
from operator import attrgetter
from typing import Any

from django.db.models import Q
from django.dispatch import receiver

from games import engine
from games.models import Club, ClubPairing, ClubResult, ClubStanding, Match, Member
from games.table.signals import match_settled

from .models import changing_club
from .standings import SPANS, Period

# For each kind of sum: the columns that name a row, and those that add up.
_COLUMNS: dict[Any, tuple[list[str], list[str]]] = {
    ClubStanding: (["member_id", "period"], ["matches", "wins", "total"]),
    ClubPairing: (["member_id", "period", "as_partners", "other_id"], ["matches", "wins", "losses"]),
}


def count(club: Club, match: Match, deals: Sequence[engine.Match]) -> None:
    """Under the club's lock. The match belongs to the evening in which it began."""
    evening = club.evening_of(match.started_at)
    results = ClubResult.objects.bulk_create(_results(club, match, deals))
    periods = [Period.of(span, evening).key for span in SPANS]
    _add([_standing(result, period) for result in results for period in periods])
    _add([_pairing(mine, theirs, period) for mine, theirs in permutations(results, 2) for period in periods])


def fold(member: Member, into: Member) -> None:
    """Under the club's lock, for two who have no match together. Only the first one's history is read."""
    standings = list(ClubStanding.objects.filter(member=member).select_related("biggest_xi"))
    pairings = list(ClubPairing.objects.filter(Q(member=member) | Q(other=member)))
    rows: list[Any] = [*standings, *pairings]
    for row in rows:
        row.pk = None
        setattr(row, "member_id" if row.member_id == member.pk else "other_id", into.pk)
    _add(standings)
    _add(pairings)
    member.results.update(member=into)
    member.delete()


def _results(club: Club, match: Match, deals: Sequence[engine.Match]) -> Iterator[ClubResult]:
    results = list(match.results.filter(user__isnull=False))
    members = {each.user_id: each for each in club.members.filter(user__in=[row.user_id for row in results])}
    xis = [
        (trick, number)
        for number, deal in enumerate(deals, 1)
        for trick in deal.view(None).tricks
        if trick.play.shape is engine.Shape.XI
    ]
    for result in results:
        if result.user_id not in members:
            continue
        own = [(trick.play.cards[0], number) for trick, number in xis if trick.winner == result.index]
        card, deal_number = max(own, default=("", None))
        yield ClubResult(
            club=club,
            member=members[result.user_id],
            match=match,
            evening=club.evening_of(match.started_at),
            side=result.side,
            place=result.place,
            decided=match.is_decided,
            total=result.total,
            xi=str(card),
            xi_deal=deal_number,
        )


def _standing(result: ClubResult, period: str) -> ClubStanding:
    return ClubStanding(
        member_id=result.member_id,
        period=period,
        matches=1,
        wins=int(result.decided and result.place == 1),
        total=result.total,
        biggest_xi=result if result.xi else None,
    )


def _pairing(mine: ClubResult, theirs: ClubResult, period: str) -> ClubPairing:
    as_partners = mine.side == theirs.side
    won = mine.place == 1 if as_partners else mine.place < theirs.place
    lost = not won if as_partners else mine.place > theirs.place
    return ClubPairing(
        member_id=mine.member_id,
        other_id=theirs.member_id,
        period=period,
        as_partners=as_partners,
        matches=1,
        wins=int(mine.decided and won),
        losses=int(mine.decided and lost),
    )


def _add(gains: Sequence[Any]) -> None:
    """Adds unsaved rows of one kind to the stored ones, in a few statements however many there are."""
    if not gains:
        return
    model = type(gains[0])
    naming, sums = _COLUMNS[model]
    records = ["biggest_xi"] if model is ClubStanding else []
    among = {f"{column}__in": {getattr(gain, column) for gain in gains} for column in naming}
    name_of, candidates = attrgetter(*naming), model.objects.filter(**among).prefetch_related(*records)
    stored = {name_of(row): row for row in candidates}
    for gain in gains:
        if row := stored.get(name_of(gain)):
            for column in sums:
                setattr(gain, column, getattr(gain, column) + getattr(row, column))
            if records:
                held = filter(None, [row.biggest_xi, gain.biggest_xi])
                gain.biggest_xi = max(held, key=lambda result: engine.parse_cards(result.xi), default=None)
    model.objects.bulk_create(
        gains, update_conflicts=True, unique_fields=naming, update_fields=sums + records
    )


@receiver(match_settled)
def count_match(match: Match, deals: Sequence[engine.Match], **_: Any) -> None:
    if match.room.rule_set_id and match.room.club_id:
        with changing_club(match.room.club_id) as club:
            count(club, match, deals)
