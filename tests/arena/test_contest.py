"""The arena is fair, and its intervals mean what they say."""

from random import Random

import pytest

from games.arena import Contest, Outcome, Summary
from games.engine import Rules

pytestmark = pytest.mark.slow


def summary(challenger, opponent, players, rotations, seed=0):
    contest = Contest(Rules("four_decks", players), challenger, opponent, seed)
    return Summary.of([contest.rotation(number) for number in range(rotations)])


@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize("level", ["normal", "erratic"])
def test_a_level_against_itself_is_exactly_even(level, players):
    result = summary(level, level, players, 2)
    even = pytest.approx(1 / 3 if players == 3 else 1 / 2)
    assert (result.match_wins.value, result.deal_wins.value) == (even, even)
    assert result.lead_a_deal.value == 0


@pytest.mark.parametrize(("stronger", "weaker"), [("normal", "easy"), ("instinct", "normal")])
def test_normal_beats_easy_and_the_learned_policy_beats_normal(stronger, weaker):
    assert summary(stronger, weaker, 4, 6).lead_a_deal.low > 0


def test_the_seed_picks_the_deals():
    assert summary("normal", "easy", 2, 2) == summary("normal", "easy", 2, 2)
    assert summary("normal", "easy", 2, 2) != summary("normal", "easy", 2, 2, seed=1)


def test_intervals_cover_the_truth_19_times_in_20_although_a_rotation_s_matches_are_alike():
    rng, covered = Random(0), [0, 0]
    for _ in range(600):
        rotations = [Outcome(2, 2 * (rng.random() < 0.7), 8, 4, 8 * rng.gauss(25, 60)) for _ in range(40)]
        result = Summary.of(rotations)
        covered[0] += result.match_wins.low <= 0.7 <= result.match_wins.high
        covered[1] += result.lead_a_deal.low <= 25 <= result.lead_a_deal.high
    assert all(0.92 < count / 600 < 0.98 for count in covered)


def test_a_clean_sweep_still_has_an_interval():
    wins = Summary.of([Outcome(2, 2, 6, 6, 100)] * 20).match_wins
    assert 0.85 < wins.low < wins.value == pytest.approx(wins.high)
