import re
from datetime import UTC, date, datetime
from html import unescape
from unittest import mock

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from accounts.guests import create_guest
from dtz_site.common import names
from games import chance, engine, tasks
from games.clubs import membership, seasons, standings
from games.clubs.periods import SPANS, Period
from games.models import Match
from games.table import matches
from tests.support.phones import Phone
from tests.support.scenes import (
    ask,
    client_of,
    club_match,
    found_club,
    play,
    play_out,
    run_due,
    table_of,
    tap,
)
from tests.support.sheets import keep_score

EVER = Period.of("all", date.min)
FIRST_WINS = ["2S", "6S 6S"]


def at(moment):
    return mock.patch.object(timezone, "now", return_value=datetime.fromisoformat(moment))


def figures(club, period=EVER):
    rows = standings.standings(club, period)
    return {
        row.standing.member.name: (row.standing.matches, row.standing.wins, row.standing.net) for row in rows
    }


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
    assert ((xis["二姨"].xi, xis["老周"].xi), xis["二姨"].match) == (engine.parse_cards("KS 2D"), best)


def sit_down(club, people, hands, bots=0):
    with mock.patch.object(matches, "shuffled_hands", return_value=hands):
        room = [tap(club, person) for person in people][-1]
        if bots:
            ask(room, people[0], "fill-with-bots", level="beginner")
    return room


def dissolve(room, people):
    ask(room, people[0], "propose", kind="dissolve")
    ask(room, people[1], "vote", vote=table_of(room).vote.pk, agree=True)
    tasks.settle(table_of(room).match.pk)


def test_each_match_sums_to_nothing_and_the_net_score_ranks(people):
    club = found_club(*people, players=3)
    club_match(club, people[:3], ["2S", "7S", "6S 6S"])
    assert figures(club) == {"二姨": (1, 1, 100), "老周": (1, 0, -40), "小林": (1, 0, -60)}
    keep_score(people[0], ["小林", "大伯", "表妹"], club).deal("0 1", 10, 200, 95)
    nets = [(name, round(net, 1)) for name, (_matches, _wins, net) in figures(club).items()]
    assert nets == [("二姨", 100), ("大伯", 58.3), ("老周", -40), ("小林", -51.7), ("表妹", -66.7)]
    page = client_of(people[0]).get(club.get_absolute_url()).text
    assert all(words in page for words in (">+58.3<", ">-40<", ">100%<"))


@pytest.mark.parametrize(
    ("leaver", "expected"), [(0, [(1, 0, 0), (1, 0, -110)]), (1, [(1, 1, 110), (1, 0, -110)])]
)
def test_a_seat_that_a_bot_played_can_lose_but_not_gain(people, leaver, expected):
    club = found_club(*people)
    room = sit_down(club, people[:2], ["7S 7S 7S 7S", "6S 6S"])
    ask(room, people[leaver], "leave")
    for mover, cards in enumerate(["7S 7S 7S 7S", "pass"]):
        run_due() if mover == leaver else play(room, cards)
    run_due()
    assert [figures(club)[name] for name in ("二姨", "老周")] == expected
    assert bool(standings.standings(club, EVER)[0].standing.biggest_xi) == bool(leaver)
    (against,) = standings.pairings(club.members.get(user=people[1]), EVER)
    assert (against.matches, against.wins, against.losses) == (1, 0, leaver)


def test_the_partner_of_someone_who_abandons_is_last_and_does_not_rise(people):
    club = found_club(*people, players=4, rated=True)
    room = sit_down(club, people[:4], ["2S", "5S 6S", "2H", "5H 6H"])
    ask(room, people[0], "leave")
    play_out(room)
    assert [figures(club)[name] for name in ("二姨", "小林")] == [(1, 0, 0)] * 2


@pytest.mark.parametrize("why", ["members did not sit on two sides", "no deal was finished"])
def test_a_match_that_does_not_count_says_why(people, why):
    club, client = found_club(*people), client_of(people[0])
    if "sides" in why:
        play_out(room := sit_down(club, people[:1], FIRST_WINS, bots=1))
    else:
        dissolve(room := sit_down(club, people[:2], FIRST_WINS), people)
    link = club.get_absolute_url()
    assert figures(club) == {}
    assert "No match of this period counts" in client.get(link).text
    for page in (room.get_absolute_url(), Match.objects.get().get_absolute_url(), f"{link}matches/"):
        assert why in client.get(page).text, page


def test_a_match_dissolved_after_a_deal_counts_and_nobody_wins_it(people):
    club = found_club(*people, max_deals=2)
    room = sit_down(club, people[:2], FIRST_WINS)
    play(room, "2S", "pass")
    dissolve(room, people)
    tasks.settle(table_of(room).match.pk)
    assert figures(club) == {"二姨": (1, 0, 60), "老周": (1, 0, -60)}


def test_deleting_ones_account_in_a_match_takes_nobodys_win_away(people):
    club = found_club(*people)
    room = sit_down(club, people[:2], FIRST_WINS)
    people[1].delete()
    play_out(room)
    assert figures(club) == {"二姨": (1, 1, 60)}


@pytest.mark.parametrize("span", ["evening", "week", "month", "year"])
def test_every_period_with_a_match_can_be_reached_whatever_the_zone_becomes(people, span):
    club, client = found_club(*people), client_of(people[0])
    days = ["2025-12-31", "2026-12-31", "2027-02-06", "2027-03-01"]
    for day in days:
        with at(f"{day}T06:00+08:00"):
            club_match(club, people[:2], FIRST_WINS)
    club.time_zone = "America/Los_Angeles"
    club.save()

    def walk(address, way):
        page = client.get(address)
        onward = re.search(f'rel="{way}" href="([^"#]+)', page.text)
        return [page.context["period"], *(walk(unescape(onward[1]), way) if onward else [])]

    with at("2027-03-01T07:00+08:00"):
        now = f"{club.get_absolute_url()}?period={span}"
        assert {*walk(now, "prev"), *walk(now, "next")} >= {
            Period.of(span, date.fromisoformat(d)) for d in days
        }
        assert len(client.get(club.get_absolute_url()).context["standings"]) == 2


def test_a_year_runs_from_one_spring_festival_to_the_next():
    for first, last in (
        ("2025-01-29", "2026-02-16"),
        ("2026-02-17", "2027-02-05"),
        ("2027-02-06", "2028-01-25"),
    ):
        evenings = date.fromisoformat(first), date.fromisoformat(last)
        assert {Period.of("year", evening).evenings for evening in evenings} == {evenings}
    assert Period.of("year", date(2999, 1, 1)).first.year == 2099


def test_champions_are_of_periods_that_are_over_and_those_level_share(people):
    club = found_club(*people)
    for day, pair in (
        ("2027-01-10", (0, 1)),
        ("2027-01-11", (2, 3)),
        ("2027-02-05", (2, 1)),
        ("2027-03-01", (1, 0)),
    ):
        with at(f"{day}T21:00+08:00"):
            club_match(club, [people[each] for each in pair], FIRST_WINS)
    found = seasons.champions(club, date(2027, 3, 2))
    assert [(period.key, [str(each.member) for each in level]) for period, level in found.items()] == [
        ("month 2027-02-01", ["小林"]),
        ("year 2026-02-17", ["小林"]),
        ("month 2027-01-01", ["二姨", "小林"]),
    ]
    with at("2027-05-20T21:00+08:00"):
        page, whole = (
            client_of(people[0]).get(club.get_absolute_url() + query).text for query in ("", "?champions")
        )
    assert all(words in page for words in ("The Year of the Horse, 2026", "February 2027", "?champions"))
    assert ("January 2027" in page, "January 2027" in whole) == (False, True)


def test_two_rows_never_look_alike(people):
    club, client = found_club(people[0]), client_of(people[0])
    for name in ("Bob", "B0b", "bob", "bob (left)"):
        member = membership.join(club.pk, guest := create_guest(name))
        club_match(club, [people[0], guest], FIRST_WINS)
        if name != "bob (left)":
            membership.leave(member)
    link = club.get_absolute_url()
    pictured = [row["names"][0] for row in client.get(f"{link}picture/").context["picture"]["rows"]]
    assert pictured == list(figures(club))
    assert len({names.skeleton(name) for name in pictured}) == 5
    opponents = client.get(f"{link}members/{club.members.first().pk}/").context["opponents"]
    assert [str(each.other) for each in opponents] == pictured[1:]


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
    of_matches = [sql for sql in many if re.search(r'FROM "games_(match|result|clubresult)"', sql)]
    assert [sql for sql in of_matches if not sql.endswith("LIMIT 1")] == []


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
    assert standings.standings(club, EVER)[0].standing.biggest_xi.xi == engine.parse_cards("KS")[0]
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
