import re
from collections import Counter
from datetime import UTC, date, datetime
from html import unescape
from unittest import mock

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from accounts.guests import create_guest
from games import chance, engine, tasks
from games.clubs import membership, standings
from games.clubs.standings import SPANS, Period
from games.history.records import record_of
from games.models import ClubPairing, Match
from tests.support.phones import Phone
from tests.support.scenes import ask, client_of, club_match, found_club, table_of, tap

EVER = Period.of("all", date.min)
FIRST_WINS = ["2S", "6S 6S"]


def at(moment):
    return mock.patch.object(timezone, "now", return_value=datetime.fromisoformat(moment))


def figures(club, period=EVER):
    rows = standings.standings(club, period)
    return {
        row.standing.member.name: (row.standing.matches, row.standing.wins, row.standing.total)
        for row in rows
    }


def recount(matches):
    """From the records alone: each name's figures, and wins by pair."""
    played, wins, totals, together, over = (Counter() for _each in range(5))
    for record in map(record_of, matches):
        total = engine.referee(record)["total"]
        for seat, name in enumerate(record["names"]):
            won = total[seat % 2] >= total[1 - seat % 2]
            played[name] += 1
            wins[name] += won
            totals[name] += total[seat % 2]
            together[name, record["names"][(seat + 2) % 4]] += won
            for opponent in record["names"][1 - seat % 2 :: 2]:
                over[name, opponent] += total[seat % 2] > total[1 - seat % 2]
    return {name: (played[name], wins[name], totals[name]) for name in played}, +together, +over


def test_every_period_equals_a_recount_from_the_records(people):
    club, evenings = found_club(*people, players=4), {}
    for day in ("2026-11-29", "2026-11-30", "2026-12-01", "2026-12-01", "2026-12-06", "2026-12-07"):
        with at(f"{day}T21:00+08:00"):
            evenings[club_match(club, chance.dice().sample(people, 4))] = date.fromisoformat(day)
    for period in {Period.of(span, evening) for span in SPANS for evening in evenings.values()}:
        sums, together, over = recount(match for match, day in evenings.items() if period.holds(day))
        assert figures(club, period) == sums
        pairs = ClubPairing.objects.filter(period=period.key, wins__gt=0)
        for as_partners, expected in ((True, together), (False, over)):
            stored = {
                (str(row.member), str(row.other)): row.wins for row in pairs.filter(as_partners=as_partners)
            }
            assert stored == expected
        for _place, standing, partner in standings.standings(club, period):
            most = max(
                (wins for (name, _other), wins in together.items() if name == str(standing.member)), default=0
            )
            assert together[str(standing.member), str(partner)] == most


@pytest.mark.parametrize(
    ("zone", "moment", "evening"),
    [
        ("Asia/Shanghai", "2026-12-31T23:59+08:00", "2026-12-31"),
        ("Asia/Shanghai", "2027-01-01T04:59+08:00", "2026-12-31"),
        ("Asia/Shanghai", "2027-01-01T05:00+08:00", "2027-01-01"),
        ("America/Los_Angeles", "2027-01-01T17:00+08:00", "2026-12-31"),
        ("America/Los_Angeles", "2026-03-08T04:30-07:00", "2026-03-07"),
        ("America/Los_Angeles", "2026-03-08T05:00-07:00", "2026-03-08"),
    ],
)
def test_an_evening_runs_past_midnight_in_the_clubs_zone(people, zone, moment, evening):
    club = found_club(*people)
    club.time_zone = zone
    club.save()
    with at(datetime.fromisoformat(moment).astimezone(UTC).isoformat()):
        club_match(club, people[:2], FIRST_WINS)
    for span in SPANS:
        assert figures(club, Period.of(span, date.fromisoformat(evening)))["二姨"][:2] == (1, 1)


def test_the_biggest_xi_is_the_highest_that_took_its_trick(people):
    club = found_club(*people, must_beat=True)
    club_match(club, people[:2], ["7H 7H 7H 7H", "6S 6S"])
    best = club_match(club, people[:2], ["KS KS KS KS", "6S 6S"])
    club_match(club, people[:2], ["AS AS AS AS", "2D 2D 2D 2D"])
    club_match(club, people[:2], ["8S 8S 8S 8S", "6S 6S"])
    xis = {str(row.standing.member): row.standing.biggest_xi for row in standings.standings(club, EVER)}
    assert (xis["二姨"].xi, xis["二姨"].match, xis["老周"].xi) == ("KS", best, "2D")


def test_a_dissolved_match_counts_and_nobody_wins_it(people):
    club = found_club(*people)
    room = [tap(club, person) for person in people[:2]][-1]
    ask(room, people[0], "propose", kind="dissolve")
    ask(room, people[1], "vote", vote=table_of(room).vote.pk, agree=True)
    tasks.settle(table_of(room).match.pk)
    tasks.settle(table_of(room).match.pk)
    assert figures(club) == {"二姨": (1, 0, 0), "老周": (1, 0, 0)}


def test_every_figure_leads_to_its_matches(people):
    club = found_club(*people, players=4)
    for _match in range(4):
        club_match(club, chance.dice().sample(people, 4))
    client = client_of(people[0])
    pages = [club.get_absolute_url(), f"{club.get_absolute_url()}members/{club.members.first().pk}/"]
    html = "".join(client.get(page).text for page in pages)
    counts = re.findall(r'<td>\s*<a href="([^"]+)">(\d+)</a>', html)
    assert len(counts) > 10
    for address, count in counts:
        assert len(client.get(unescape(address)).context["matches"]) == int(count), address
    for address in re.findall(r'href="(/matches/[^"]+)"', html):
        assert client.get(address).status_code == 200


def test_the_matches_are_paged(people, monkeypatch):
    monkeypatch.setattr(standings, "PAGE_SIZE", 2)
    club = found_club(*people)
    played = [club_match(club, people[:2], FIRST_WINS) for _match in range(3)]
    pages = [standings.matches(club, EVER, standings.Among(), page) for page in (1, 2)]
    assert pages == [(played[:0:-1], True), (played[:1], False)]


def test_the_page_opens_with_the_last_evening_until_tonight_has_a_match(people):
    club, client = found_club(*people), client_of(people[0])
    with at("2026-12-01T21:00+08:00"):
        club_match(club, people[:2], FIRST_WINS)
    with at("2026-12-03T19:00+08:00"):
        page = client.get(club.get_absolute_url())
        assert "The evening of Dec. 1, 2026" in page.text
        assert len(page.context["standings"]) == 2
        assert client.get(club.get_absolute_url(), {"period": "evening"}).context["standings"] == []


def test_the_page_reads_no_more_as_the_history_grows(people):
    club, client = found_club(*people), client_of(people[0])

    def queries_after(count):
        for _match in range(count):
            club_match(club, people[:2], FIRST_WINS)
        club.members.update(seen_at=timezone.now())
        with CaptureQueriesContext(connection) as queries:
            client.get(club.get_absolute_url(), {"period": "all"})
        return [query["sql"] for query in queries]

    few, many = queries_after(1), queries_after(5)
    assert len(few) == len(many)
    assert [sql for sql in many if re.search(r'FROM "games_(match|result|clubresult)"', sql)] == []


def test_merging_two_members_adds_their_figures(people):
    guest = create_guest("二姨")
    club = found_club(*people[:2], guest)
    club_match(club, people[:2], FIRST_WINS)
    club_match(club, [guest, people[1]], ["KS KS KS KS", "6S 6S"])
    before = figures(club)
    phone, hers = Phone.of(people[0]), Phone.of(guest)
    claim = phone.claim(club, guest)
    phone.confirm(claim)
    hers.answer(claim, is_me=True)
    phone.carry_on(club)
    phone.merge(guest)
    assert figures(club) == {"二姨": (2, 2, before["二姨"][2] + before["二姨 2"][2]), "老周": before["老周"]}
    assert standings.standings(club, EVER)[0].standing.biggest_xi.xi == "KS"
    (against,) = standings.pairings(club.members.get(user=people[1]), EVER)
    assert (str(against.other), against.wins, against.losses) == ("二姨", 0, 2)
    assert len(standings.matches(club, EVER, standings.Among(against.other_id), 1)[0]) == 2


def test_results_outlast_leaving_and_a_deleted_account(people):
    club = found_club(*people)
    club_match(club, people[:2], FIRST_WINS)
    before = figures(club)
    membership.leave(club.members.get(user=people[1]))
    people[0].delete()
    assert figures(club) == before
    assert client_of(people[2]).get(club.get_absolute_url()).text.count('class="place"') == 2
    assert client_of(people[1]).get(Match.objects.get().get_absolute_url()).status_code == 200
