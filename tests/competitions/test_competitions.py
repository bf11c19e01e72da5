import csv
import io
from datetime import timedelta

import pytest
from django.utils import timezone

from games.competitions.standings import standings
from games.models import Competition, Deal, Entrant, Heat, Match
from games.refusals import Code
from games.table import changing, votes
from tests.support.cups import live_rooms, organise, press, seated
from tests.support.scenes import (
    client_of,
    make_absent,
    pass_time,
    play,
    play_out,
    refused,
    run_due,
    table_of,
)

pytestmark = pytest.mark.slow


def test_rounds_open_tables_lead_players_there_and_add_up(organiser, people):
    competition = organise(organiser, people[:3], rounds=2)
    page = client_of(people[0])
    press(organiser, competition, start=1)
    press(organiser, competition, start=1)
    first_rooms = live_rooms()
    assert sorted(name for room in first_rooms for name in seated(room)) == ["", "二姨", "小林", "老周"]
    my_room = next(room for room in first_rooms if "二姨" in seated(room))
    assert (
        page.get(competition.get_absolute_url(), headers={"HX-Request": "true"})["HX-Redirect"]
        == my_room.get_absolute_url()
    )
    for room in first_rooms:
        play_out(room)
    run_due()
    assert [row.outcome.played for row in standings(competition)] == [1, 1, 1]
    assert live_rooms() == []
    pass_time(181)
    assert b'id="hand"' in page.get(my_room.get_absolute_url(), follow=True).content
    for room in live_rooms():
        play_out(room)
    pass_time(182)
    competition.refresh_from_db()
    rows = list(
        csv.DictReader(
            io.StringIO(
                page.get(f"{competition.get_absolute_url()}standings.csv").content.decode("utf-8-sig")
            )
        )
    )
    assert competition.status == "finished"
    assert {row["Entrant"]: int(row["Total"]) for row in rows} == {
        person.name: sum(result.total for result in person.results.all()) for person in people[:3]
    }
    order = [(float(row["Points"]), float(row["Margin"])) for row in rows]
    assert order == sorted(order, reverse=True)


def test_a_round_ends_though_its_last_result_was_timed_by_a_clock_that_has_stepped(organiser, people):
    competition = organise(organiser, people[:2], rounds=1)
    press(organiser, competition, start=1)
    play_out(*live_rooms())
    Competition.objects.update(due_at=timezone.now() + timedelta(hours=1))
    run_due()
    assert Competition.objects.get().status == "finished"


def test_bots_stand_in_after_a_minute_and_no_seat_changes_hands(organiser, people):
    press(organiser, organise(organiser, people[:2]), start=1)
    (room,) = live_rooms()
    assert pass_time(55) == []
    assert pass_time(61) == ["play_bot"]
    make_absent(room, 0, 600)
    make_absent(room, 1, 600)
    with refused(Code.NOT_CLAIMABLE), changing(room.pk) as table:
        votes.claim(table, people[3], 0)


def test_picked_seats_stand(organiser, people):
    competition = organise(organiser, people[:4], seating="pick")
    press(client_of(people[0]), competition, pick=3)
    press(client_of(people[1]), competition, pick=3)
    press(client_of(people[2]), competition, pick=2)
    press(organiser, competition, start=1)
    assert seated(live_rooms()[1]) == ["小林", "二姨"]


def test_the_organiser_ends_a_table_and_withdraws_an_entrant(organiser, people):
    competition = organise(organiser, people[:2], rounds=2)
    press(organiser, competition, start=1)
    (room,), heat = live_rooms(), Heat.objects.get()
    leaver = Entrant.objects.get(user=people[1])
    client_of(people[0]).get(room.get_absolute_url())
    for button in ({"end": heat.pk}, {"withdraw": leaver.pk}, {"start": 2}):
        assert press(client_of(people[0]), competition, **button).status_code == 403
    press(organiser, competition, withdraw=leaver.pk)
    assert table_of(room).member(people[1].pk) is None
    press(organiser, competition, end=heat.pk)
    run_due()
    run_due()
    press(organiser, competition, start=2)
    assert sorted(seated(live_rooms()[0])) == ["", "二姨"]


def test_duplicate_tables_get_the_same_deals_and_stay_shut_until_the_round_ends(organiser, people):
    competition = organise(organiser, people[:4], duplicate="on", duplicate_deals=2)
    press(organiser, competition, start=1)
    fast, slow = live_rooms()
    insider, rival = (client_of(table_of(room).seat_at(0).user) for room in (fast, slow))
    play_out(fast)
    run_due()
    address = Match.objects.get(room=fast).get_absolute_url()
    assert insider.get(f"{address}replay/").status_code == 403
    for outsider in (rival, organiser, client_of(None)):
        assert {
            outsider.get(address + page).status_code for page in ("", "record.json", "replay/", "review/")
        } == {403}
        assert (
            b"data-card"
            not in outsider.post(
                fast.get_absolute_url(), {"intent": "watch", "nickname": "看"}, follow=True
            ).content
        )
        assert address not in outsider.get(competition.get_absolute_url()).content.decode()
    assert {row.outcome.played for row in standings(Competition.objects.get())} == {0}
    play_out(slow)
    pass_time(16)
    for room in live_rooms():
        play_out(room)
    pass_time(17)
    boards = Deal.objects.order_by("match__board__number").values_list("match__first_leader", "hands")
    assert boards[0] == boards[1] != boards[2] == boards[3]
    assert [leader for leader, _hands in boards] == [0, 0, 1, 1]
    assert rival.get(f"{address}record.json").status_code == 200


def test_duplicate_ranks_against_the_same_cards(organiser, people, monkeypatch):
    monkeypatch.setattr("games.table.matches.shuffled_hands", lambda rules: ["KS 2S 2H", "5D AD AC"])
    competition = organise(organiser, people[:4], duplicate="on", duplicate_deals=1)
    press(organiser, competition, start=1)
    careful, careless = live_rooms()
    names = seated(careful) + seated(careless)
    play(careful, "2S", "pass", "2H", "pass", "KS", "AD")
    play(careless, "2S 2H", "pass", "KS", "pass")
    run_due()
    run_due()
    competition.refresh_from_db()
    figures = {row.entrants[0].name: row.figures for row in standings(competition)}
    # Seat 1 lost at both tables, but the one who caught the king did better with those cards.
    assert [figures[name] for name in names] == [(0, -20, 60), (100, 20, -50), (100, 20, 70), (0, -20, -60)]


def test_a_withdrawn_entrant_is_told_and_does_not_collect_the_bots_result(organiser, people):
    competition = organise(organiser, people[:2])
    press(organiser, competition, start=1)
    (room,) = live_rooms()
    press(organiser, competition, withdraw=Entrant.objects.get(user=people[0]).pk)
    assert (
        b"You have been withdrawn" in client_of(people[0]).get(room.get_absolute_url(), follow=True).content
    )
    play_out(room)
    assert [(row.entrants[0].name, row.outcome.played) for row in standings(competition)] == [
        ("老周", 1),
        ("二姨", 0),
    ]


def test_a_duplicate_deal_with_nobody_to_compare_with_is_average_for_all(organiser, people):
    competition = organise(organiser, people[:4], duplicate="on", duplicate_deals=1)
    press(organiser, competition, start=1)
    finished, ended = live_rooms()
    play_out(finished)
    for seat in table_of(ended).seats:
        client_of(seat.user).get(ended.get_absolute_url())
    press(organiser, competition, end=Heat.objects.get(number=2).pk)
    run_due()
    run_due()
    assert {row.figures for row in standings(Competition.objects.get())} == {(50, 0, 0)}
