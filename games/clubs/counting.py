"""What a match gives each member, and keeping the standings equal to the sum of that."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import accumulate, permutations
from operator import add
from typing import Any, NamedTuple

from django.db.models import OuterRef, Subquery
from django.dispatch import receiver

from dtz_site.common.sums import Sums
from games import engine
from games.models import Club, ClubPairing, ClubResult, ClubStanding, Match, Member, Result, Ruling
from games.models.match import PLAYED_TO_THE_END
from games.table.signals import match_settled

from .models import changing_club
from .periods import SPANS, Period

Uncounted = ClubResult.Uncounted


class Xi(NamedTuple):
    """One that took its trick."""

    card: int
    deal: int
    seat: int


def may_gain(result: Result) -> bool:
    return not (result.by_bot or result.absence)


def net_sixths(result: Result, results: Sequence[Result]) -> int:
    """Its side's total less the mean of all sides'. Last place gains nothing, whatever its total."""
    totals = {each.side: each.total for each in results}
    net = 6 * result.total - 6 * sum(totals.values()) // len(totals)
    return net if may_gain(result) and result.place < max(each.place for each in results) else min(net, 0)


def enter(club: Club, match: Match, users: Mapping[int, int | None]) -> None:
    """Takes the user, if any, in each person's seat. The match belongs to the evening in which it began."""
    members = dict(club.members.filter(user__in=users.values()).values_list("user", "pk"))
    ClubResult.objects.bulk_create(
        ClubResult(
            club=club,
            member_id=members.get(user_id) if user_id else None,
            match=match,
            index=index,
            side=engine.Rules(**match.rules).side_of(index),
            evening=club.evening_of(match.started_at),
            uncounted=Uncounted.UNFINISHED,
        )
        for index, user_id in users.items()
    )


@contextmanager
def recounting(match: Match) -> Iterator[list[ClubResult]]:
    """Under the club's lock. The block may change these, the match's results and its rulings."""
    seats, gains = list(match.club_results.order_by("index")), Gains()
    gains.add(match, seats, sign=-1)
    yield seats
    uncounted = _why_uncounted(match, seats)
    for seat in seats:
        seat.uncounted = uncounted
        seat.save()
    gains.add(match, seats, sign=1)
    gains.store()


def note_feats(
    match: Match, seats: Iterable[ClubResult], scores: Sequence[engine.DealScore], xis: Sequence[Xi]
) -> None:
    results = {result.index: result for result in match.results.all() if may_gain(result)}
    highest = max((result.total for result in match.results.all()), default=0)
    on_top = [
        at for at, each in results.items() if each.total == highest and match.ending in PLAYED_TO_THE_END
    ]
    for seat in seats:
        result = results.get(seat.index)
        best = max((xi for xi in xis if result and xi.seat == seat.index), default=None)
        seat.xi, seat.xi_deal = (best.card, best.deal) if best else (None, None)
        seat.won = bool(result and result.won)
        seat.comeback = _comeback(seat.side, scores) if seat.won and seat.index in on_top else 0


def fold(member: Member, into: Member) -> None:
    """Under the club's lock, for two who have no match together. Only the first one's sums are read."""
    gains, own = Gains(), ClubStanding.objects.filter(member=member)
    gains.standings.add_stored(own, ["matches", "wins", "total", "net_sixths"], {"member_id": into.pk})
    for column in ("member_id", "other_id"):
        met = ClubPairing.objects.filter(**{column: member.pk})
        gains.pairings.add_stored(met, ["matches", "wins", "losses"], {column: into.pk})
    for key in own.exclude(biggest_xi=None).values_list("period", flat=True):
        gains.with_a_xi[Period.with_key(key)] = {into.pk}
    member.results.update(member=into)
    member.delete()
    gains.store()


@receiver(match_settled)
def count_match(match: Match, deals: Sequence[engine.Match], **_: Any) -> None:
    if not (match.room.rule_set_id and match.room.club_id):
        return
    xis = [
        Xi(trick.play.cards[0], number, trick.winner)
        for number, deal in enumerate(deals, 1)
        for trick in deal.view(None).tricks
        if trick.play.shape is engine.Shape.XI
    ]
    with changing_club(match.room.club_id) as club:
        enter(club, match, dict(match.results.filter(kind=Result.Kind.PERSON).values_list("index", "user")))
        with recounting(match) as seats:
            note_feats(match, seats, deals[-1].deal_scores if deals else (), xis)


def _why_uncounted(match: Match, seats: Sequence[ClubResult]) -> str:
    last = match.rulings.filter(kind__in=[Ruling.Kind.VOID, Ruling.Kind.RESTORE]).last()
    if not match.ending:
        return Uncounted.UNFINISHED
    if last and last.kind == Ruling.Kind.VOID:
        return Uncounted.VOID
    has_a_deal = match.deal_number > 0 if match.offline else match.deals.filter(score__isnull=False).exists()
    if not (has_a_deal or match.ending in PLAYED_TO_THE_END):
        return Uncounted.NO_DEAL
    # Only members sit at a club's tables. One who has since deleted the account undoes nobody's win.
    sides = {seat.side for seat in seats if seat.member_id or not match.offline}
    return "" if len(sides) > 1 else Uncounted.ONE_SIDE


def _comeback(side: int, scores: Sequence[engine.DealScore]) -> int:
    gains = (tuple(map(sum, zip(s.card_points, s.place_points, s.bonus, strict=True))) for s in scores[:-1])
    so_far = accumulate(gains, lambda totals, more: tuple(map(add, totals, more)))
    return max((max(totals) - totals[side] for totals in so_far), default=0)


class Gains:
    """What some matches add to the standings, or take from them."""

    def __init__(self) -> None:
        self.standings = Sums(ClubStanding, "member_id", "period")
        self.pairings = Sums(ClubPairing, "member_id", "period", "as_partners", "other_id")
        self.with_a_xi: dict[Period, set[int]] = {}

    def add(self, match: Match, seats: Sequence[ClubResult], sign: int) -> None:
        counted = [(seat.member_id, seat) for seat in seats if seat.member_id and not seat.uncounted]
        results = list(match.results.all()) if counted else []
        periods = [Period.of(span, seats[0].evening) for span in SPANS] if counted else []
        for period in periods:
            for member_id, seat in counted:
                result = results[seat.index]
                self.standings[member_id, period.key].update(
                    matches=sign,
                    wins=sign * seat.won,
                    total=sign * result.total,
                    net_sixths=sign * net_sixths(result, results),
                )
                if seat.xi:
                    self.with_a_xi.setdefault(period, set()).add(member_id)
            for (member_id, seat), (other_id, others_seat) in permutations(counted, 2):
                mine, theirs = results[seat.index], results[others_seat.index]
                as_partners = mine.side == theirs.side
                lost = (
                    match.is_decided and not mine.won
                    if as_partners
                    else theirs.beat(mine) and may_gain(theirs)
                )
                self.pairings[member_id, period.key, as_partners, other_id].update(
                    matches=sign, wins=sign * (mine.beat(theirs) and may_gain(mine)), losses=sign * lost
                )

    def store(self) -> None:
        self.standings.store()
        self.pairings.store()
        # The biggest is no sum, so it is looked for again.
        for period, member_ids in self.with_a_xi.items():
            own = ClubResult.objects.counted().filter(
                member=OuterRef("member"), evening__range=period.evenings
            )
            biggest = own.filter(xi__isnull=False).order_by("-xi", "match").values("pk")[:1]
            ClubStanding.objects.filter(member__in=member_ids, period=period.key).update(
                biggest_xi=Subquery(biggest)
            )
