"""What accounts do must not hold the write lock for long, nor lose to a race."""

from datetime import timedelta
from unittest import mock

import pytest
from django.contrib.auth import hashers
from django.db import IntegrityError, OperationalError, connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from accounts import guests
from accounts.forms import SignupForm
from accounts.models import User
from dtz_site.common import db
from games import tasks
from games.models import Career, Match, Pairing
from games.ratings import statistics
from games.table.clock import jobs
from tests.support.phones import Phone
from tests.support.scenes import client_of, quick_match, register

PASSWORD = "correct horse 9"
SIGNUP = {"username": "lin", "password1": PASSWORD, "password2": PASSWORD}


def log_in(guest, user):
    phone = Phone.of(guest)
    phone.log_in(user, PASSWORD)
    with CaptureQueriesContext(connection) as queries:
        assert 'data-testid="merged"' in phone.merge(guest).text
    return len(queries)


def figures():
    return [sorted(row[1:] for row in model.objects.values_list()) for model in (Career, Pairing)]


def test_a_merge_costs_the_same_however_long_either_history_is(people):
    def queries_with(matches):
        guest, user = guests.create_guest("客"), register("主", PASSWORD)
        for _match in range(matches):
            for person in (guest, user):
                room = quick_match([person, people[0]]).room
                room.seats.all().delete()
        return log_in(guest, user)

    assert queries_with(1) == queries_with(6)


def test_after_a_merge_everyones_figures_are_those_of_their_results(people):
    guest, user = guests.create_guest("客"), register("主", PASSWORD)
    for winner, table in enumerate(
        ([guest, people[0]], [user, people[0]], [guest, people[0], people[2], people[1]])
    ):
        quick_match(table, winner)
    quick_match([people[1], guest, None])
    log_in(guest, user)
    merged = figures()
    assert user.results.count() == 4
    for model in (Career, Pairing):
        model.objects.all().delete()
    for match in Match.objects.all():
        transaction.atomic(statistics.count)(match)
    assert merged == figures()


def test_a_deletion_that_fails_leaves_the_browser_its_guest(database):
    guest = guests.create_guest("客")
    client = client_of(guest)
    client.raise_request_exception = False
    with mock.patch.object(User, "delete", side_effect=OperationalError):
        answer = client.post("/accounts/delete/")
    assert (answer.status_code, "try again in a moment" in answer.text) == (503, True)
    assert client.get("/accounts/profile/").context["user"] == guest


def test_work_that_loses_a_race_is_done_again_but_not_for_ever(database):
    deadlock = OperationalError()
    deadlock.__cause__ = type("Deadlock", (Exception,), {"sqlstate": "40P01"})()
    assert db.atomically(mock.Mock(side_effect=[deadlock, IntegrityError, "done"])) == "done"
    for faults in ([IntegrityError] * 3, [OperationalError]):
        with pytest.raises(faults[0]):
            db.atomically(mock.Mock(side_effect=[*faults, "done"]))


@pytest.mark.parametrize("path", ["/accounts/signup/", "/admin/accounts/user/add/"])
def test_no_password_is_hashed_inside_a_transaction(database, path):
    admin = User.objects.create(username="admin", is_staff=True, is_superuser=True)
    real, locked = hashers.MD5PasswordHasher.encode, []

    def encode(*arguments):
        locked.append(connection.in_atomic_block)
        return real(*arguments)

    with mock.patch.object(hashers.MD5PasswordHasher, "encode", encode):
        client_of(admin if "admin" in path else None).post(path, {**SIGNUP, "hashed": "md5$chosen$by-me"})
    assert set(locked) == {False}
    assert User.objects.get(username="lin").check_password(PASSWORD)


def test_a_name_that_is_taken_during_the_hashing_is_refused_like_any_other(database):
    real = SignupForm.save

    def save(form):
        User.objects.create(username="LIN")
        return real(form)

    with mock.patch.object(SignupForm, "save", save):
        answer = Client().post("/accounts/signup/", SIGNUP)
    assert (answer.status_code, "already exists" in answer.text) == (200, True)


def test_the_clean_up_has_a_queue_of_its_own_and_rests_between_guests(database):
    assert [job.queue for job in jobs.due_jobs(timezone.now()) if job.task == "clean_up"] == [jobs.CHORES]
    unseen = [guests.create_guest("客") for _guest in range(3)]
    User.objects.update(last_seen=timezone.now() - timedelta(days=8))
    rests = []

    def rest(seconds):
        rests.append((seconds > 0, connection.in_atomic_block))
        User.objects.filter(pk=unseen[-1].pk).update(last_seen=timezone.now())

    with mock.patch.object(db.time, "sleep", rest):
        tasks.clean_up()
    assert rests[1:] == [(True, False)] * 2
    assert list(User.objects.all()) == [unseen[-1]]
