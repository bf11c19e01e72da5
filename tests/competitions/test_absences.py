"""No-shows, latecomers, and people who go."""

import csv
import io
from datetime import timedelta

import pytest
from django.utils import timezone

from games.competitions import entries
from games.models import Entrant, Heat
from tests.support.cups import finish_round, live_rooms, organise, press, rows, seated
from tests.support.scenes import (
    ask,
    client_of,
    later,
    pass_time,
    play_out,
    run_due,
    table_of,
)

pytestmark = pytest.mark.slow

MINUTE = 60


def leave_to_the_bots(room, seconds):
    """Whoever has come plays on autoplay."""
    for seat in table_of(room).holders.here:
        ask(room, seat.user, "autoplay", on=True)
    while table_of(room).playing:
        pass_time(seconds := seconds + 1)
    pass_time(seconds)
    pass_time(seconds)


def go(how, competition, user):
    if how == "withdraws":
        press(client_of(user), competition, withdraw=competition.entrants.get(user=user).pk)
    elif how == "is banned":
        user.is_active = False
        user.save()
    else:
        user.delete()
    competition.refresh_from_db()


@pytest.mark.parametrize("seat", [0, 1])
def test_a_no_show_scores_nothing_is_marked_and_sits_out_until_checked_in(
    organiser, people, first_seat_wins, seat
):
    competition = organise(organiser, people[:2], rounds=3)
    press(organiser, competition, start=1)
    (room,) = live_rooms()
    absent, present = (table_of(room).seat_at(index).user for index in (seat, 1 - seat))
    client_of(present).get(room.get_absolute_url())
    leave_to_the_bots(room, MINUTE)
    assert [(name, row.figures[0]) for name, row in rows(competition).items()] == [
        (present.name, 2),
        (absent.name, 0),
    ]
    page = client_of(absent).get(competition.get_absolute_url()).text
    for words in ("No-show", "Bot played", f"{absent.name} never came", "check-in"):
        assert words in page
    spreadsheet = organiser.get(f"{competition.get_absolute_url()}standings.csv").content.decode("utf-8-sig")
    marks = [
        (row["No-shows"], row["Mostly played by a bot"]) for row in csv.DictReader(io.StringIO(spreadsheet))
    ]
    assert marks == [("0", "1"), ("1", "0")]
    press(organiser, competition, start=2)
    assert set(seated(live_rooms()[0])) == {present.name, ""}
    press(client_of(absent), competition, check_in=1)
    finish_round()
    press(organiser, competition, start=3)
    assert set(seated(live_rooms()[0])) == {present.name, absent.name}


def test_a_no_show_holds_up_only_the_first_duplicate_deal(organiser, people, first_seat_wins):
    competition = organise(organiser, people[:3], duplicate="on", duplicate_deals=2)
    press(organiser, competition, start=1)
    for room in live_rooms():
        leave_to_the_bots(room, MINUTE)
    pass_time(2 * MINUTE)
    assert len(live_rooms()) == 2
    assert pass_time(2 * MINUTE + 1) == ["play_bot"] * 2


@pytest.mark.parametrize("who", [0, 1])
@pytest.mark.parametrize("stage", ["playing", "resting"])
@pytest.mark.parametrize("how", ["withdraws", "is banned", "deletes the account"])
def test_results_belong_to_the_entry_whoever_remains(organiser, people, first_seat_wins, how, stage, who):
    competition = organise(organiser, people[:1], players=4, rounds=2)
    entries.enter(competition.pk, people[1], Entrant.objects.get().partner_key)
    press(organiser, competition, start=1)
    if stage == "resting":
        finish_round()
    go(how, competition, people[who])
    assert all(table_of(room).member(people[who].pk) is None for room in live_rooms())
    finish_round()
    press(organiser, competition, start=2)
    assert set(seated(live_rooms()[0])) == {people[1 - who].name, ""}
    finish_round()
    ((names, row),) = rows(competition).items()
    assert (names, row.withdrawn, row.outcome.played) == ("二姨 老周", False, 2)
    assert row.outcome.total == sum(result.total for result in people[1 - who].results.all())


@pytest.mark.parametrize("how", ["withdraws", "is banned", "deletes the account"])
@pytest.mark.parametrize(
    ("rounds_played", "is_playing", "expected"),
    [(0, False, None), (0, True, (0, True)), (1, False, (1, True)), (2, False, (2, False))],
)
def test_an_entrant_goes(organiser, people, first_seat_wins, how, rounds_played, is_playing, expected):
    competition = organise(organiser, people[:2], rounds=2)
    for number in range(rounds_played + is_playing):
        press(organiser, competition, start=number + 1)
        if number < rounds_played:
            finish_round()
    go(how, competition, people[0])
    finish_round()
    row = rows(competition).get("二姨")
    assert (row and (row.outcome.played, row.withdrawn)) == expected


@pytest.mark.parametrize("how", ["is banned", "deletes the account"])
@pytest.mark.parametrize(
    ("stage", "ending"),
    [
        ("entering", "cancelled"),
        ("with a time", "finished"),
        ("with a deputy", "finished"),
        ("playing", "finished"),
    ],
)
def test_the_organiser_goes(organiser, people, first_seat_wins, how, stage, ending):
    soon = timezone.localtime() + timedelta(minutes=2)
    timed = {"starts_at": f"{soon:%Y-%m-%dT%H:%M}"} if stage == "with a time" else {}
    competition = organise(organiser, people[:2], rounds=2, **timed)
    if stage == "with a deputy":
        organiser.post(f"{competition.get_absolute_url()}manage/", {"deputy": people[0].pk})
    if stage == "playing":
        press(organiser, competition, start=1)
    go(how, competition, organiser.user)
    if stage == "with a deputy":
        press(client_of(people[0]), competition, start=1)
    for minutes in (3, 7):
        pass_time(minutes * MINUTE)
        with later(minutes * MINUTE):
            finish_round()
    competition.refresh_from_db()
    assert competition.status == ending


def test_a_latecomer_plays_once_admitted(organiser, people, first_seat_wins):
    competition = organise(organiser, people[:2], rounds=2)
    press(organiser, competition, start=1)
    for latecomer in people[2:4]:
        press(client_of(latecomer), competition, intent="enter")
    admitted = Entrant.objects.get(user=people[2]).pk
    assert press(client_of(people[2]), competition, admit=admitted).status_code == 403
    finish_round()
    press(organiser, competition, admit=admitted)
    press(organiser, competition, decline=admitted)
    press(organiser, competition, start=2)
    assert (
        {name for room in live_rooms() for name in seated(room)}
        == {*rows(competition), ""}
        == {"二姨", "老周", "小林", ""}
    )
    press(client_of(people[4]), competition, intent="enter")
    assert not Entrant.objects.filter(user=people[4]).exists()


def test_a_no_show_is_one_however_soon_the_table_is_ended_and_ranks_below_all_who_played(
    organiser, people, first_seat_wins
):
    competition = organise(organiser, people[:4], rounds=2)
    press(organiser, competition, start=1)
    played, deserted = live_rooms()
    (winner, loser), no_shows = (seat.user for seat in table_of(played).seats), seated(deserted)
    play_out(played)
    press(organiser, competition, end=Heat.objects.get(number=2).pk)
    finish_round()
    run_due()
    go("withdraws", competition, winner)
    found = rows(competition)
    assert list(found)[:2] == [loser.name, winner.name]
    assert [(found[name].place, found[name].outcome.no_shows, found[name].figures) for name in no_shows] == [
        (3, 1, (0, 0, 0))
    ] * 2


@pytest.mark.parametrize("asks", [False, True])
def test_a_withdrawal_is_undone_with_the_results_kept(organiser, people, first_seat_wins, asks):
    competition = organise(organiser, people[:2], rounds=3)
    press(organiser, competition, start=1)
    finish_round()
    entrant, before = Entrant.objects.get(user=people[0]), rows(competition)["二姨"]
    for _mistake in range(2):
        press(organiser, competition, withdraw=entrant.pk)
        if asks:
            press(client_of(people[0]), competition, intent="enter")
        assert rows(competition)["二姨"].withdrawn
        assert f'name="admit" value="{entrant.pk}"' in organiser.get(competition.get_absolute_url()).text
        press(organiser, competition, admit=entrant.pk)
        assert rows(competition)["二姨"] == before
    press(organiser, competition, start=2)
    assert set(seated(live_rooms()[0])) == {"二姨", "老周"}


def test_someone_withdrawn_at_a_table_gets_the_seat_back_unless_banned(organiser, people, first_seat_wins):
    competition = organise(organiser, people[:2])
    press(organiser, competition, start=1)
    press(organiser, competition, withdraw=Entrant.objects.get(user=people[0]).pk)
    go("is banned", competition, people[1])
    for entrant in Entrant.objects.all():
        press(organiser, competition, admit=entrant.pk)
    assert [seat.user for seat in table_of(live_rooms()[0]).holders] == people[:1]
    finish_round()
    assert {name: (row.outcome.played, row.withdrawn) for name, row in rows(competition).items()} == {
        "二姨": (1, False),
        "老周": (0, True),
    }


def test_a_winner_who_goes_after_her_last_match_stays_first(organiser, people, monkeypatch):
    competition = organise(organiser, people[:4])
    monkeypatch.setattr("games.table.matches.shuffled_hands", lambda rules: ["7S 7S 7S 7S", "5S 6S"])
    press(organiser, competition, start=1)
    play_out(live_rooms()[0])
    leader = next(iter(rows(competition)))
    go("deletes the account", competition, Entrant.objects.get(name=leader).user)
    press(organiser, competition, end=Heat.objects.get(number=2).pk)
    finish_round()
    run_due()
    assert (rows(competition)[leader].place, rows(competition)[leader].withdrawn) == (1, False)
    assert competition.status == "finished"


def test_an_organiser_at_a_table_hears_of_a_latecomer_who_is_waited_for_and_answered(
    organiser, people, first_seat_wins
):
    competition, latecomer = organise(organiser, [organiser.user, people[0]], rounds=3), client_of(people[1])
    press(organiser, competition, start=1)
    (room,) = live_rooms()
    press(latecomer, competition, intent="enter")
    assert table_of(room).room.news[1:] == ["latecomer", "老周"]
    way = f"{room.get_absolute_url()}competition/"
    assert organiser.get(room.get_absolute_url()).text.count(way) == 2
    assert organiser.get(way)["Location"] == competition.get_absolute_url()
    assert client_of(people[2]).get(way)["Location"] == "/"
    finish_round()
    pass_time(4 * MINUTE)
    assert live_rooms() == []
    pass_time(8 * MINUTE)
    (room,) = live_rooms()
    assert table_of(room).room.knocking == "老周"
    press(organiser, competition, decline=Entrant.objects.get(user=people[1]).pk)
    press(latecomer, competition, intent="enter")
    assert table_of(room).room.knocking == ""
    assert "has not let you in" in latecomer.get(competition.get_absolute_url()).text
    assert "老周" not in rows(competition)
