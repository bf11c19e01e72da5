"""Leaving, absence and pauses: one place for each side, which everything reads."""

import csv
import io
import json
import re
from unittest import mock

import pytest
from django.core.management import call_command

from games import tasks
from games.clubs import standings as club_standings
from games.clubs.periods import Period
from games.models import Career, Match, Pairing, Rating, Result
from tests.support.scenes import (
    ask,
    client_of,
    found_club,
    later,
    make_absent,
    pass_time,
    play,
    play_out,
    run_due,
    start_match,
    table_of,
    tap,
)

FIRST_WINS = ["2S", "5S 6S"]
FIRST_PAIR_WINS = ["2S", "5S 6S", "2H", "5H 6H"]
MINUTE, DAY = 60, 24 * 3600


def rated(people, hands=FIRST_WINS):
    return start_match(people, hands, rated=True, max_deals=1, turn_seconds=300)


def changes():
    return [result.rating_change for result in Result.objects.all()]


def places():
    return [(result.place, result.absence) for result in Result.objects.all()]


def look(room, person):
    return client_of(person).get(room.get_absolute_url()).text


def pause(room, people):
    ask(room, people[0], "propose", kind="pause")
    for person in people[1:]:
        ask(room, person, "vote", vote=table_of(room).vote.pk, agree=True)


def figures():
    tables = (Rating, Result, Career, Pairing)
    return [sorted(str({**row, "id": 0}) for row in model.objects.values()) for model in tables]


def test_whoever_leaves_while_ahead_is_last_everywhere(people):
    leaver, stayer = people[:2]
    room = rated([leaver, stayer])
    assert "your side ranks last whatever the score" in look(room, leaver)
    ask(room, leaver, "leave")
    play_out(room)
    match, client = Match.objects.get(), client_of(leaver)
    assert Result.objects.get(index=0).total > Result.objects.get(index=1).total
    assert places() == [(2, "left"), (1, "")]
    assert changes()[0] < 0 < changes()[1]
    at_the_table = look(room, stayer)
    assert "You win!" in at_the_table
    page = client.get(match.get_absolute_url()).text
    assert re.search("Victory for <[^>]+>老周", page)
    history = client.get("/history/").text
    assert "No. 2" in history
    for text in (at_the_table, page, history):
        assert "二姨 left the match" in text
    (row,) = csv.DictReader(io.StringIO(client.get("/history/export.csv").content.decode("utf-8-sig")))
    assert (row["Place"], row["Notes"]) == ("2", "二姨 left the match")
    assert json.loads(client.get("/accounts/export/").getvalue())["matches"][0]["results"][0]["place"] == 2
    assert client.get(f"{match.get_absolute_url()}picture/").context["picture"]["rows"][0]["names"] == (
        "老周",
    )
    assert [(each.firsts, each.seconds) for each in Career.objects.order_by("user")] == [(0, 1), (1, 0)]
    assert {each.name: each.wins for each in table_of(room).tally} == {"二姨": 0, "老周": 1}


def test_a_club_counts_the_win_of_whoever_was_left_at_the_table(people):
    club = found_club(*people, rated=True, max_deals=2)
    with mock.patch("games.table.matches.shuffled_hands", return_value=FIRST_WINS):
        room = [tap(club, person) for person in people[:2]][-1]
    play(room, "2S", "pass")
    for person in people[:2]:
        ask(room, person, "leave")
    run_due()
    assert places() == [(2, "left"), (1, "")]
    assert changes()[0] < 0 < changes()[1]
    rows = club_standings.standings(club, Period.of("all", None))
    assert {str(row.standing.member): row.standing.wins for row in rows} == {"二姨": 0, "老周": 1}
    assert ",Abandoned," in client_of(people[0]).get("/history/export.csv").text


def test_in_a_match_that_is_not_rated_the_totals_decide(people):
    room = start_match(people[:2], FIRST_WINS, max_deals=1)
    ask(room, people[0], "leave")
    play_out(room)
    assert places() == [(1, ""), (2, "")]


@pytest.mark.parametrize("comes_back", [False, True])
@pytest.mark.parametrize(("seconds", "verdict"), [(290, (1, "")), (301, (2, "away"))])
def test_five_minutes_away_is_abandoning(people, seconds, verdict, comes_back):
    room = rated(people[:2])
    make_absent(room, 0, seconds)
    if comes_back:
        assert ("so your side ranks last" in look(room, people[0])) == (seconds > 300)
    play_out(room)
    assert places()[0] == verdict


def test_leaving_and_coming_straight_back_costs_nothing(people):
    room = rated(people[:2])
    ask(room, people[0], "leave")
    client_of(people[0]).post(room.get_absolute_url(), {"intent": "return"})
    play_out(room)
    assert changes()[0] > 0


@pytest.mark.parametrize("seat", [0, 1])
def test_a_bot_can_lose_rating_for_someone_but_not_gain_it(people, seat):
    room = rated(people[:2])
    ask(room, people[seat], "autoplay", on=True)
    for mover, cards in enumerate(["2S", "pass"]):
        run_due() if mover == seat else play(room, cards)
    run_due()
    assert [result.by_bot for result in Result.objects.all()] == [seat == 0, seat == 1]
    assert (changes()[0] > 0, changes()[0] == 0, changes()[1] < 0) == (seat == 1, seat == 0, True)


@pytest.mark.parametrize(("leaver", "is_spared"), [(0, True), (1, False)])
def test_a_partner_is_spared_only_if_the_side_ends_up_ahead(people, leaver, is_spared):
    room = rated(people[:4], FIRST_PAIR_WINS)
    ask(room, people[leaver], "leave")
    play_out(room)
    gone, opponent, partner, _other = (changes()[(leaver + step) % 4] for step in range(4))
    assert gone < 0 < opponent
    assert partner == (0 if is_spared else gone)


def test_of_several_who_go_the_first_is_last_and_none_gains(people):
    room = rated(people[:3], ["2S", "5S 6S", "7S 7H"])
    for person in people[:2]:
        ask(room, person, "leave")
    play_out(room)
    assert places() == [(3, "left"), (2, "left"), (1, "")]
    assert changes()[1] <= 0


def test_two_phones_that_go_dark_decide_nothing(people):
    room = rated(people[:2])
    make_absent(room, 0, 90)
    make_absent(room, 1, 25)
    pass_time(31 * MINUTE)
    pass_time(31 * MINUTE)
    assert (Match.objects.get().status, changes()) == ("dissolved", [None, None])


def test_a_pause_stops_the_clock_for_absence_and_is_easy_to_find(people):
    room = rated(people[:2])
    pause(room, people[:2])
    make_absent(room, 0, 0)
    make_absent(room, 1, 0)
    pass_time(6 * DAY)
    with later(6 * DAY):
        client = client_of(people[1])
        assert "Back to my paused match" in client.get("/").text
        assert "Paused" in client.get("/history/").text
        assert room.get_absolute_url() in client.get(table_of(room).match.get_absolute_url()).text
        assert "it ends unrated" in look(room, people[1])
        ask(room, people[1], "resume")
    with later(6 * DAY + 4 * MINUTE):
        look(room, people[0])
        play_out(room)
    assert places() == [(1, ""), (2, "")]
    assert changes()[0] > 0


def test_absence_before_and_after_a_pause_adds_up(people):
    room = rated(people[:2])
    make_absent(room, 0, 3 * MINUTE)
    ask(room, people[1], "propose", kind="pause")
    pass_time(4 * MINUTE)
    with later(DAY):
        ask(room, people[1], "resume")
    with later(DAY + 3 * MINUTE):
        play_out(room)
    assert places()[0] == (2, "away")


@pytest.mark.parametrize("someone_watches_it", [False, True])
def test_after_seven_days_a_paused_match_ends_unrated(people, someone_watches_it):
    room = rated(people[:2])
    pause(room, people[:2])
    for seat in range(2 - someone_watches_it):
        make_absent(room, seat, 0)
    assert pass_time(7 * DAY - MINUTE) == []
    pass_time(7 * DAY + MINUTE)
    tasks.settle(Match.objects.get().pk)
    match = Match.objects.get()
    assert (match.status, match.rated, match.is_decided, changes()) == (
        "dissolved",
        False,
        False,
        [None, None],
    )
    assert "The pause ran out" in client_of(people[0]).get(match.get_absolute_url()).text


def test_rebuilding_gives_the_same_figures(people):
    for leaver in (0, 1):
        room = rated(people[:4], FIRST_PAIR_WINS)
        ask(room, people[leaver], "leave")
        play_out(room)
    room = rated(people[:2])
    ask(room, people[0], "autoplay", on=True)
    run_due()
    play_out(room)
    before = figures()
    call_command("rebuild_ratings", stdout=io.StringIO())
    assert figures() == before


def test_the_rules_are_on_a_page(people):
    page = client_of(None).get("/fair-play/").text
    assert all(words in page for words in ("away for 5 minutes", "After 7 days", "at most 10 minutes"))
