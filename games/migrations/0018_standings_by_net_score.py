"""Works every club's standings out again from its matches' results."""

from collections import Counter, defaultdict
from datetime import date, timedelta
from functools import cache
from itertools import permutations

from borax.calendars import LunarDate
from django.db import migrations

from games.engine import parse_cards

DECIDED = ("played_out", "abandoned")


def mark_wins(apps, schema_editor):
    apps.get_model("games", "Result").objects.filter(place=1, match__ending__in=DECIDED).update(won=True)


def recount(apps, schema_editor):
    for name in ("ClubStanding", "ClubPairing"):
        apps.get_model("games", name).objects.all().delete()
    for club_id in apps.get_model("games", "Club").objects.values_list("pk", flat=True):
        recount_club(apps, club_id)


def recount_club(apps, club_id):
    ClubResult, Result, Deal, Standing, Pairing = (
        apps.get_model("games", name) for name in ("ClubResult", "Result", "Deal", "ClubStanding", "ClubPairing")
    )
    own = ClubResult.objects.filter(club=club_id)
    filed = by_match(own.select_related("member"))
    results = by_match(Result.objects.filter(match__in=own.values("match")).select_related("match"))
    deals = by_match(Deal.objects.filter(match__in=own.values("match"), score__isnull=False).defer("hands"))
    seats = {
        match_id: list(judged(ClubResult, rows, results[match_id], [deal.score for deal in deals[match_id]]))
        for match_id, rows in filed.items()
    }
    own.delete()
    ClubResult.objects.bulk_create([seat for rows in seats.values() for seat in rows], batch_size=500)
    standings, pairings, biggest = defaultdict(Counter), defaultdict(Counter), {}
    for match_id in sorted(seats):
        counted = [seat for seat in seats[match_id] if seat.member_id and not seat.uncounted]
        add(counted, {result.index: result for result in results[match_id]}, standings, pairings, biggest)
    Standing.objects.bulk_create(
        (
            Standing(member_id=member, period=period, biggest_xi=biggest.get((member, period)), **sums)
            for (member, period), sums in standings.items()
        ),
        batch_size=500,
    )
    Pairing.objects.bulk_create(
        (
            Pairing(member_id=member, period=period, as_partners=as_partners, other_id=other, **sums)
            for (member, period, as_partners, other), sums in pairings.items()
        ),
        batch_size=500,
    )


def by_match(rows):
    groups = defaultdict(list)
    for row in rows.order_by("pk"):
        groups[row.match_id].append(row)
    return groups


def may_gain(result):
    return not (result.by_bot or result.absence)


def judged(ClubResult, filed, results, scores):
    """A row for each person's seat. The old ones name a member and a side, but no seat."""
    people, was = [result for result in results if not result.bot], {}
    for is_theirs in (
        lambda row, result: result.user_id and result.user_id == row.member.user_id,
        lambda row, result: result.name == row.member.name,
        lambda row, result: True,
    ):
        for result in people:
            free = (row for row in filed if row.side == result.side and row not in was.values())
            if result.index not in was and (row := next((row for row in free if is_theirs(row, result)), None)):
                was[result.index] = row
    for result in people:
        row, ending = was.get(result.index), result.match.ending
        seat = ClubResult(club_id=filed[0].club_id, match_id=result.match_id, evening=filed[0].evening)
        seat.index, seat.side, seat.member_id = result.index, result.side, row and row.member_id
        if not scores and ending not in ("played_out", "unattended"):
            seat.uncounted = "no_deal"
        elif len({each.side for each in people}) < 2:
            seat.uncounted = "one_side"
        seat.won = result.won and may_gain(result)
        if row and row.xi_text and may_gain(result):
            seat.xi, seat.xi_deal = int(parse_cards(row.xi_text)[0]), row.xi_deal
        if seat.won and ending == "played_out" and result.total == max(each.total for each in results):
            seat.comeback = comeback(result.side, scores)
        yield seat


def comeback(side, scores):
    totals, furthest = Counter(), 0
    for _order, *columns in scores[:-1]:
        totals.update(dict(enumerate(map(sum, zip(*columns)))))
        furthest = max(furthest, max(totals.values()) - totals[side])
    return furthest


def add(seats, results, standings, pairings, biggest):
    totals = {result.side: result.total for result in results.values()}

    def beat(one, other):
        is_ahead = one.won if one.side == other.side else one.place < other.place
        return is_ahead and one.match.ending in DECIDED and may_gain(one)

    for period in periods_of(seats[0].evening) if seats else ():
        for seat in seats:
            result, key = results[seat.index], (seat.member_id, period)
            net = 6 * result.total - 6 * sum(totals.values()) // len(totals)
            if not may_gain(result) or result.place == max(each.place for each in results.values()):
                net = min(net, 0)
            standings[key].update(matches=1, wins=int(seat.won), total=result.total, net_sixths=net)
            if seat.xi and (key not in biggest or seat.xi > biggest[key].xi):
                biggest[key] = seat
        for seat, other in permutations(seats, 2):
            mine, theirs = results[seat.index], results[other.index]
            as_partners = mine.side == theirs.side
            lost = mine.match.ending in DECIDED and not mine.won if as_partners else beat(theirs, mine)
            key = seat.member_id, period, as_partners, other.member_id
            pairings[key].update(matches=1, wins=int(beat(mine, theirs)), losses=int(lost))


@cache
def periods_of(evening):
    year = LunarDate.from_solar(evening).year
    firsts = {
        "evening": evening,
        "week": evening - timedelta(days=evening.weekday()),
        "month": evening.replace(day=1),
        "year": LunarDate(year, 1, 1).to_solar_date(),
        "all": date.min,
    }
    return [f"{span} {first}" for span, first in firsts.items()]


class Migration(migrations.Migration):
    dependencies = [("games", "0017_rulings_and_score_sheets")]

    operations = [migrations.RunPython(each, migrations.RunPython.noop) for each in (mark_wins, recount)]
