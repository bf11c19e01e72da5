from datetime import timedelta
from unittest import mock

import pytest
from django.utils import timezone

from games.models import Match, Move, Pulse, Room, Seat
from games.refusals import Code
from games.table.clock import outages, presence, sweeper
from games.table.clock.jobs import TABLES, Job, due_jobs
from tests.support.scenes import (
    ask,
    client_of,
    later,
    make_absent,
    pass_time,
    play,
    play_out,
    run_due,
    start_match,
    table_of,
    waiting_room,
)


def test_a_silent_seat_is_away_until_its_page_is_heard_again(people):
    room = start_match(people[:2])
    with later(21):
        assert run_due() == ["mark_away"]
    assert table_of(room).holders.here == []
    client_of(people[0]).get(f"{room.get_absolute_url()}poll/")
    assert [seat.index for seat in table_of(room).holders.here] == [0]


def test_bots_wait_while_nobody_is_there_and_the_match_is_dissolved_after_half_an_hour(people):
    room = start_match([None, people[0]])
    make_absent(room, 1, 0)
    assert pass_time(29 * 60) == []
    pass_time(31 * 60)
    assert Match.objects.get().status == "dissolved"
    assert not Move.objects.exists()


def test_a_match_that_everyone_leaves_is_dissolved_and_its_room_closed(people):
    room = start_match(people[:2])
    ask(room, people[0], "leave")
    assert table_of(room).playing
    assert run_due() == ["play_bot"]
    ask(room, people[1], "leave")
    assert (Match.objects.get().status, Room.objects.get().status) == ("dissolved", "closed")
    assert run_due() == ["settle"]


def test_host_powers_pass_on(people):
    room = waiting_room(people[:3])
    ask(room, people[0], "leave")
    assert table_of(room).room.host_id == people[1].pk
    make_absent(room, 1, 0)
    pass_time(170)
    assert table_of(room).room.host_id == people[1].pk
    pass_time(190)
    assert table_of(room).room.host_id == people[2].pk


def test_idle_rooms_close(people):
    deserted, forgotten = waiting_room(people[:1]), waiting_room(people[:1])
    make_absent(deserted, 0, 0)
    pass_time(3 * 3600)
    assert [table_of(room).room.status for room in (deserted, forgotten)] == ["closed", "waiting"]
    pass_time(13 * 3600)
    assert table_of(forgotten).room.status == "closed"


def test_a_rematch_keeps_the_seats_and_rules_and_a_tally(people):
    room = start_match([people[0], people[1], None], max_deals=1, must_beat=True)
    play_out(room)
    ask(room, people[0], "ready", on=True)
    assert not table_of(room).playing
    ask(room, people[1], "ready", on=True)
    play_out(room)
    first, second = Match.objects.order_by("id")
    assert first.rules == second.rules
    assert [str(player) for player in first.players.all()] == [str(player) for player in second.players.all()]
    mine = next(standing for standing in table_of(room).tally if standing.name == "二姨")
    assert (mine.matches, mine.total) == (2, sum(result.total for result in people[0].results.all()))


def test_a_sleeping_host_holds_up_the_rematch_for_three_minutes_at_most(people):
    room = start_match(people[:2], max_deals=1)
    play_out(room)
    make_absent(room, 0, 170)
    assert ask(room, people[1], "start")["code"] == Code.NOT_HOST
    make_absent(room, 0, 181)
    assert ask(room, people[1], "start")["done"]
    assert table_of(room).seat_of(people[0].pk).autoplay


@pytest.mark.parametrize("role", [Pulse.WEB, Pulse.SWEEPER])
def test_an_outage_gives_a_fresh_clock_and_counts_toward_nothing(people, role):
    timed, voting, deserted = (start_match(people[:2]) for _ in range(3))
    ask(voting, people[0], "propose", kind="dissolve")
    for index in (0, 1):
        make_absent(deserted, index, 60)
    outages.stamp(role)
    with later(3600):
        outages.stamp(role)
        assert run_due() == []
    assert pass_time(3600 + 59) == []
    assert pass_time(3600 + 61) == ["time_out"]
    assert table_of(timed).match.version == 1


def test_nothing_falls_due_while_no_web_process_is_alive(people):
    start_match(people[:2])
    outages.stamp(Pulse.WEB)
    assert {job.task for job in due_jobs(timezone.now() + timedelta(hours=1))} == {"probe", "clean_up"}


@pytest.mark.parametrize(("queue_is_empty", "copies"), [(False, 1), (True, 4)])
def test_the_sweeper_repeats_a_job_only_if_it_was_lost(people, monkeypatch, queue_is_empty, copies):
    room = start_match([people[0], None], ["5S 6S", "7D 8D"])
    play(room, "5S")
    outages.stamp(Pulse.WEB)
    celery, one = mock.Mock(), sweeper.Sweeper()
    monkeypatch.setattr(sweeper, "current_app", celery)
    monkeypatch.setattr(sweeper, "_is_empty", lambda queue: queue_is_empty)
    for clock in range(10):
        one.sweep(clock)
    assert [call.args[0] for call in celery.send_task.call_args_list].count("games.tasks.play_bot") == copies


def test_a_flood_of_jobs_is_handed_on_over_several_sweeps_with_the_pulse_between(database, monkeypatch):
    flood = [Job("mark_away", TABLES, (room_id,)) for room_id in range(120)]
    celery, one, handed = mock.Mock(), sweeper.Sweeper(), []
    monkeypatch.setattr(sweeper, "current_app", celery)
    monkeypatch.setattr(sweeper, "due_jobs", lambda now, matches_only: flood)
    monkeypatch.setattr(sweeper, "_is_empty", lambda queue: False)
    monkeypatch.setattr(outages, "stamp", lambda role: handed.append(celery.send_task.call_count))
    for clock in range(5):
        one.sweep(clock)
    assert handed == [0, 50, 100, 120, 120]
    assert [call.args[1] for call in celery.send_task.call_args_list] == [job.arguments for job in flood]


def test_a_crowd_that_drops_off_at_once_takes_turns_behind_whoever_fell_silent_last(people):
    crowd, latest = [waiting_room(people[:4]) for _room in range(15)], start_match(people[:2])
    Seat.objects.update(seen_at=timezone.now() - timedelta(seconds=60))
    latest.seats.update(seen_at=timezone.now() - timedelta(seconds=50))
    assert len(run_due()) < len(crowd)
    assert len(table_of(latest).holders.away) == 2
    run_due()
    assert not Seat.objects.filter(away_since=None).exists()


def test_people_who_return_together_change_their_table_once(people):
    room = start_match(people[:3])
    for index in range(3):
        make_absent(room, index, 30)
    before = table_of(room)
    presence.note_present((before, person.pk) for person in people[:2])
    assert [seat.index for seat in table_of(room).holders.here] == [0, 1]
    assert table_of(room).room.revision == before.room.revision + 1


def test_a_quick_job_that_was_dropped_is_repeated_soon_and_then_less_often(people, monkeypatch):
    start_match([None, people[0]])
    outages.stamp(Pulse.WEB)
    celery, one, handed = mock.Mock(), sweeper.Sweeper(), []
    monkeypatch.setattr(sweeper, "current_app", celery)
    monkeypatch.setattr(sweeper, "_is_empty", lambda queue: True)
    for eighth in range(24):
        one.sweep(eighth / 8)
        handed += [(eighth / 8, call.args[0]) for call in celery.send_task.call_args_list]
        celery.reset_mock()
    assert [clock for clock, task in handed if task.endswith("play_bot")] == [0, 0.25, 2.375]
    assert [clock for clock, task in handed if task.endswith("clean_up")] == [0]


def test_of_two_sweepers_one_hands_a_job_on_and_the_other_repeats_it(people, monkeypatch):
    start_match([None, people[0]])
    outages.stamp(Pulse.WEB)
    celery, one, other = mock.Mock(), sweeper.Sweeper(), sweeper.Sweeper()
    monkeypatch.setattr(sweeper, "current_app", celery)
    monkeypatch.setattr(sweeper, "_is_empty", lambda queue: True)

    def copies():
        return [call.args[0] for call in celery.send_task.call_args_list].count("games.tasks.play_bot")

    one.sweep(0)
    other.sweep(0)
    assert copies() == 1
    other.sweep(0.25)
    assert copies() == 2
