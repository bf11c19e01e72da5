"""Two requests at once, on threads. On PostgreSQL it is the locks that decide them."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from threading import Barrier

import pytest
from django.db import connection

from accounts.guests import create_guest, merge
from accounts.models import User
from games import access
from games.clubs import membership, tables
from games.models import Member, Seat
from games.refusals import Refused
from games.table import actions
from tests.support.scenes import found_club, register, tap, waiting_room

pytestmark = pytest.mark.slow

ROUNDS = 12


def together(*jobs):
    barrier = Barrier(len(jobs))

    def run(job):
        try:
            barrier.wait()
            with suppress(Refused):
                job()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(jobs)) as threads:
        list(threads.map(run, jobs))


def ban(user):
    user.is_active = False
    user.save(update_fields=["is_active"])


@pytest.mark.parametrize("ending", ["removal", "ban"])
def test_a_tap_beside_the_end_of_access_leaves_no_seat(people, ending):
    club = found_club(people[0], players=4)
    rule_set = club.rule_sets.get()
    tap(club, people[0])

    def race(user):
        member = membership.join(club.pk, user)
        together(
            lambda: tables.play(user, rule_set),
            lambda: ban(user) if ending == "ban" else membership.leave(member, Member.Status.REMOVED),
        )
        return access.rooms_with([user.pk])

    assert [race(create_guest("捣乱")) for _round in range(ROUNDS)] == [[]] * ROUNDS


def test_a_merge_beside_sitting_down_together_never_joins_two_at_one_table(database):
    def race(guest, user):
        room = waiting_room([user])
        together(lambda: merge(guest, user), lambda: actions.perform(room.pk, guest.pk, actions.Sit()))
        return User.objects.filter(pk=guest.pk).count(), Seat.objects.filter(room=room).count()

    outcomes = {race(create_guest("客"), register("主")) for _round in range(ROUNDS)}
    assert outcomes <= {(0, 1), (1, 2)}
