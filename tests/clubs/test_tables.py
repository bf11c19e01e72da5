"""One tap, and what a table with no host does by itself."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from dtz_site.common import limits
from games.clubs import membership, rule_sets, tables
from games.models import Member, Room
from games.refusals import Code
from games.table import seats
from tests.support.sabotage import poison
from tests.support.scenes import (
    ask,
    client_of,
    found_club,
    later,
    make_absent,
    pass_time,
    play_out,
    refused,
    register,
    table_of,
    tap,
)

KEPT = seats.SEAT_KEPT_FOR.seconds


def sitters(room):
    return [seat.name or seat.bot for seat in table_of(room).seats]


def played(club, *people):
    room = [tap(club, person) for person in people][-1]
    play_out(room)
    return room


def test_a_full_table_deals_with_no_further_tap(people):
    club = found_club(*people, players=3)
    room = tap(club, people[0])
    assert tap(club, people[0]) == tap(club, people[1]) == room
    assert not table_of(room).playing
    assert tap(club, people[2]) == room
    assert table_of(room).playing
    assert tap(club, people[0]) == room
    assert tap(club, people[3]) != room


def test_people_who_tap_at_once_fill_whole_tables(database):
    crowd = [register(f"亲戚{number}") for number in range(8)]
    club, together = found_club(*crowd, players=4), threading.Barrier(16)

    def tap_with_the_others(person):
        together.wait()
        try:
            return tap(club, person).pk
        finally:
            connection.close()

    with ThreadPoolExecutor(16) as pool:
        rooms = list(pool.map(tap_with_the_others, crowd * 2))
    assert rooms[:8] == rooms[8:]
    assert [table_of(room).playing for room in Room.objects.all()] == [True, True]


def test_another_rule_set_moves_me_and_leaves_no_seat_behind(people):
    club = found_club(*people)
    rule_sets.add(club.pk, "三人", {**club.rule_sets.get().options, "players": 3})
    first, second = tap(club, people[0]), tap(club, people[0], rule_set=1)
    assert (table_of(first).room.status, sitters(second)) == ("closed", ["二姨"])
    assert client_of(people[0]).get(first.get_absolute_url(), follow=True).request["PATH_INFO"] == (
        club.get_absolute_url()
    )


def test_those_still_at_a_result_do_not_split_the_next_table(people):
    club = found_club(*people)
    old = played(club, *people[:2])
    new = tap(club, people[0])
    assert tap(club, people[2]) == new != old
    assert table_of(new).playing


def test_a_tap_keeps_me_with_those_who_want_a_rematch(people):
    club = found_club(*people)
    room = played(club, *people[:2])
    ask(room, people[1], "ready", on=True)
    assert tap(club, people[0]) == room
    assert table_of(room).playing


@pytest.mark.parametrize("someone_waits", [False, True])
def test_playing_again_with_a_free_seat_joins_whoever_waits_elsewhere(people, someone_waits):
    club = found_club(*people)
    room = played(club, *people[:2])
    ask(room, people[0], "leave")
    wanted = tap(club, people[2]) if someone_waits else room
    assert client_of(people[1]).post(f"/r/{room.number}/club/")["Location"] == wanted.get_absolute_url()
    assert table_of(wanted).playing == someone_waits


def test_nobody_is_dealt_in_while_away_and_a_long_absence_gives_way(people):
    club = found_club(*people)
    room = tap(club, people[0])
    make_absent(room, 0, 30)
    assert tap(club, people[1]) == room
    assert not table_of(room).playing
    pass_time(KEPT - 40)
    assert sitters(room) == ["二姨", "老周"]
    pass_time(KEPT)
    assert sitters(room) == ["老周"]
    with later(KEPT):
        assert tap(club, people[2]) == room
    assert table_of(room).playing


def test_coming_back_deals(people):
    club = found_club(*people)
    room = tap(club, people[0])
    make_absent(room, 0, 30)
    tap(club, people[1])
    client_of(people[0]).get(room.get_absolute_url())
    assert table_of(room).playing


def test_a_break_that_everyone_takes_costs_no_seat(people):
    club = found_club(*people, players=3)
    room = played(club, *people[:3])
    make_absent(room, 1, 2 * KEPT)
    make_absent(room, 2, 2 * KEPT)
    assert sitters(room) == ["二姨", "老周", "小林"]


def test_anyone_waiting_swaps_draws_and_fills_up(people):
    club = found_club(*people, players=4)
    room = [tap(club, person) for person in people[:3]][-1]
    ask(room, people[1], "move", seat=2)
    ask(room, people[2], "move", seat=1)
    assert sitters(room) == ["二姨", "小林", "老周"]
    partners = set()
    for _draw in range(40):
        ask(room, people[2], "draw-partners")
        table = table_of(room)
        partners.add(str(table.seat_at((table.seat_of(people[0].pk).index + 2) % 4)))
    assert partners == {"老周", "小林", "None"}
    assert ask(room, people[1], "fill-with-bots", level="normal")["done"]
    assert table_of(room).playing
    assert sorted(sitters(room)) == ["normal", "二姨", "小林", "老周"]


def test_nobody_at_a_clubs_table_locks_it_or_removes_someone_who_is_there(people):
    club = found_club(*people, players=4)
    room = [tap(club, person) for person in people[:2]][-1]
    other = table_of(room).seat_at(1).pk
    assert "error" in ask(room, people[0], "lock", on=True)
    assert "done" not in ask(room, people[0], "remove", occupant=other)
    make_absent(room, 1, 30)
    assert ask(room, people[0], "remove", occupant=other)["done"]


def test_a_latecomer_watches_and_takes_the_bots_seat_next(people):
    club = found_club(*people, makes_way="nobody")
    room = tap(club, people[0])
    ask(room, people[0], "fill-with-bots", level="beginner")
    for latecomer in people[1:3]:
        client_of(latecomer).post(room.get_absolute_url(), {"intent": "next"})
    assert table_of(room).view_for(people[1].pk).hand == ()
    play_out(room)
    assert sitters(room) == ["二姨", "老周"]
    assert [visitor.name for visitor in table_of(room).line] == ["小林"]
    assert ask(room, people[0], "give-way")["done"]
    table = table_of(room)
    assert (table.playing, sitters(room), table.line) == (True, ["小林", "老周"], [])
    assert table.member(people[0].pk)


def test_someone_in_line_who_has_put_the_phone_down_is_not_dealt_in(people):
    club = found_club(*people)
    room = tap(club, people[0])
    ask(room, people[0], "fill-with-bots", level="beginner")
    ask(room, people[1], "ask-for-next", on=True)
    with later(60):
        play_out(room)
        ask(room, people[0], "ready", on=True)
    assert (table_of(room).playing, sitters(room)) == (False, ["二姨", "老周"])


def test_changed_rules_reach_a_waiting_table_but_not_a_match(people):
    club = found_club(*people)
    playing, waiting = [tap(club, person) for person in people[:3]][1:]
    rule_set = club.rule_sets.get()
    rule_sets.change(rule_set, "", {**rule_set.options, "cap": 1000})
    assert [table_of(room).room.rules["cap"] for room in (playing, waiting)] == [600, 1000]
    assert tap(club, people[3]) == waiting
    assert not table_of(waiting).playing
    ask(waiting, people[2], "ready", on=True)
    assert table_of(waiting).game.rules.cap == 1000


def test_a_deleted_rule_set_opens_no_table_and_the_last_one_stays(people):
    club = found_club(*people)
    first = club.rule_sets.get()
    with refused(Code.LAST_RULE_SET):
        rule_sets.retire(first)
    for number in range(5):
        rule_sets.add(club.pk, str(number), first.options)
        rule_sets.add(club.pk, str(number), first.options)
    with refused(Code.TOO_MANY_RULE_SETS):
        rule_sets.add(club.pk, "七", first.options)
    rule_sets.retire(first)
    with refused(Code.RULE_SET_GONE):
        tables.play(people[0], first)


def test_the_limit_on_tables(people, monkeypatch):
    monkeypatch.setattr(limits, "TABLES_A_CLUB", 2)
    club = found_club(*people)
    for person in people[:4]:
        tap(club, person)
    with refused(Code.TOO_MANY_TABLES):
        tap(club, people[4])


def test_a_damaged_table_keeps_nobody_from_playing(people):
    club = found_club(*people)
    room = played(club, *people[:2])
    ask(room, people[0], "leave")
    ask(room, people[1], "ready", on=True)
    poison(room.number)
    assert tap(club, people[2]) != room


def test_a_removed_member_loses_the_seat_and_every_way_back_to_it(people):
    club = found_club(*people)
    room = [tap(club, person) for person in people[:2]][-1]
    membership.leave(club.members.get(user=people[1]), Member.Status.REMOVED)
    assert table_of(room).seat_at(1).bot == "normal"
    assert "has removed you" in client_of(people[1]).get(room.get_absolute_url()).text
    make_absent(room, 0, 100)
    for action in ("sit", "claim", "ask-for-next"):
        assert ask(room, people[1], action, seat=0, on=True)["code"] == Code.MEMBERS_ONLY


@pytest.mark.parametrize(("seconds_away", "moves"), [(30, False), (2 * KEPT, True)])
def test_playing_again_waits_only_for_someone_who_has_just_looked_away(people, seconds_away, moves):
    club = found_club(*people)
    room = played(club, *people[:2])
    make_absent(room, 0, seconds_away)
    elsewhere = tap(club, people[2])
    assert tables.play_again(people[1], table_of(room), room.rule_set_id) == (elsewhere if moves else room)


def test_a_paused_match_keeps_nobody_from_playing_another(people):
    club = found_club(*people)
    paused = [tap(club, person) for person in people[:2]][-1]
    ask(paused, people[0], "propose", kind="pause")
    ask(paused, people[1], "vote", vote=table_of(paused).vote.pk, agree=True)
    assert tap(club, people[0]) != paused
    assert len(table_of(paused).holders) == 2
