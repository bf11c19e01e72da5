from datetime import timedelta
from itertools import permutations

import pytest
from django.utils import timezone

from games.models import Competition, Match, Pulse, Room, Seat, Vote
from games.table.clock import outages
from tests.support.scenes import ask, later, make_absent, pass_time, play, run_due, start_match, table_of

ROLES = (Pulse.WEB, Pulse.SWEEPER)


@pytest.fixture
def seconds_gained(people):
    """Of a vote, an absence, the stop of the clocks and a competition's rest."""
    room = start_match(people[:3])
    make_absent(room, 2, 5)
    ask(room, people[0], "propose", kind="pause")
    Competition.objects.create(
        options={}, rounds=2, status="resting", due_at=timezone.now() + timedelta(minutes=3)
    )

    def moments():
        return (
            Vote.objects.get().expires_at,
            Seat.objects.get(index=2).away_since,
            Match.objects.get().stopped_since,
            Competition.objects.get().due_at,
        )

    before = moments()
    stamp_at(0, *ROLES)
    return lambda: [(now - then).total_seconds() for now, then in zip(moments(), before, strict=True)]


@pytest.fixture(autouse=True)
def still_clock(monkeypatch, database):
    """So that only the steps that a test takes count."""
    now = timezone.now()
    monkeypatch.setattr("tests.support.scenes.real_now", lambda: now)
    with later(0):
        yield


def stamp_at(second, *roles):
    with later(second):
        for role in roles:
            outages.stamp(role)


@pytest.mark.parametrize("roles", list(permutations(ROLES)))
@pytest.mark.parametrize("step", [20, 3600, -20, -3600])
def test_a_freeze_or_a_step_of_the_clock_is_made_good_once(seconds_gained, roles, step):
    revision = Room.objects.get().revision
    stamp_at(step, *roles)
    stamp_at(step + 1, *roles)
    assert seconds_gained() == [step] * 4
    assert Room.objects.get().revision == revision + 1


def test_outages_that_overlap_count_for_as_long_as_either_lasted(seconds_gained):
    for second in (*range(2, 41, 2), *range(50, 101, 2)):
        stamp_at(second, Pulse.WEB)
    assert seconds_gained() == [10] * 4
    stamp_at(100, Pulse.SWEEPER)
    assert seconds_gained() == [100] * 4


def test_a_vote_that_opens_before_the_gap_is_noticed_gains_nothing(people):
    room = start_match(people[:2])
    stamp_at(0, *ROLES)
    with later(3600):
        ask(room, people[0], "propose", kind="pause")
    expiry = Vote.objects.get().expires_at
    stamp_at(3600, *ROLES)
    assert Vote.objects.get().expires_at == expiry


def test_a_turn_that_began_by_the_old_clock_after_a_step_back_was_noticed_keeps_its_length(people):
    stamp_at(0, *ROLES)
    with later(3600):
        timed, _with_bot = start_match(people[:2], turn_seconds=300), start_match([None, people[0]])
    outages.restart_waits_from_the_future()
    assert table_of(timed).match.due_at - timezone.now() == timedelta(seconds=300)
    assert "play_bot" in run_due()


def test_after_a_step_back_bots_move_matches_settle_and_a_clock_shows_no_more_than_it_has(people):
    timed, _with_bot = start_match(people[:2], turn_seconds=300), start_match([None, people[0]])
    play(start_match(people[:2], ["5S", "7D 8D"], max_deals=1), "5S", "7D")
    stamp_at(0, *ROLES)
    stamp_at(-3600, *ROLES)
    with later(-3600):
        assert table_of(timed).match.due_at - timezone.now() == timedelta(seconds=300)
        assert sorted(run_due()) == ["play_bot", "settle"]
    assert "time_out" in pass_time(-3600 + 300)
    assert Match.objects.get(room=timed).version == 1
