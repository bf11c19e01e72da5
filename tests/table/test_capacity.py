from collections import deque
from types import SimpleNamespace

import pytest

from games.competitions import entries, rounds
from games.models import Competition
from games.models.options import STANDARD
from games.refusals import Code, Refused
from games.table import capacity
from tests.support.scenes import refused


@pytest.fixture
def run_for(monkeypatch):
    clocks = {"wall": 0, "cpu": 0}
    fake = SimpleNamespace(monotonic=lambda: clocks["wall"], process_time=lambda: clocks["cpu"])
    for name, value in {"time": fake, "_samples": deque(), "_is_full": False}.items():
        monkeypatch.setattr(capacity, name, value)

    def run(seconds, share, matches):
        for _quarter in range(int(4 * seconds)):
            clocks["wall"] += 0.25
            clocks["cpu"] += 0.25 * share
            capacity.note(matches)
        try:
            return capacity.check()
        except Refused as refusal:
            return refusal.code == Code.SERVER_FULL

    return run


def test_a_process_is_full_while_many_matches_keep_it_busy(run_for):
    assert not run_for(5, share=0.3, matches=300)
    assert not run_for(0.5, share=1, matches=300)
    assert run_for(3, share=0.9, matches=300)
    assert not run_for(3, share=0.3, matches=300)


def test_a_family_is_never_declined_because_something_else_is_busy(run_for):
    assert not run_for(5, share=1, matches=5)


def test_a_full_process_starts_no_competition(run_for, people, settings):
    competition = Competition.objects.create(name="杯", options=STANDARD, rounds=1)
    entries.enter(competition.pk, people[0])
    assert run_for(1, share=0, matches=settings.MOST_MATCHES)
    with refused(Code.SERVER_FULL):
        rounds.start_round(competition.pk, 1)
    assert Competition.objects.get().round == 0


def test_a_rush_of_new_matches_counts_before_it_shows_in_the_cpu(run_for):
    assert not run_for(5, share=0.6, matches=200)
    assert run_for(0.5, share=0.6, matches=270)
    assert not run_for(5, share=0.6, matches=270)
