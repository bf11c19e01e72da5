"""The parts of training that need only NumPy. test_recipe.py has the rest."""

import pickle
import subprocess
import sys
from itertools import islice
from pathlib import Path

import numpy as np
import pytest

from games.bots.learned.critic import open_cards
from games.bots.learned.network import SHIPPED, output_of, shipped
from training import gate
from training.duel import duel
from training.experience import Players, SelfPlay, briefed, briefing, unbriefed
from training.manifest import hashes_in, manifest_in, save_manifest
from training.shortlist import shortlist_of


def shipped_players(members):
    model = shipped().model
    return Players(model._replace(critic=briefed(model.critic, members)), [model] * members)


@pytest.mark.parametrize(
    "folder", [SHIPPED, Path(gate.__file__).with_name("from_nothing")], ids=["shipped", "from nothing"]
)
def test_a_manifest_is_of_the_files_beside_it(folder):
    assert manifest_in(folder)["sha256"] == hashes_in(folder)


def test_an_unlikely_move_is_listed_now_and_then_and_a_hopeless_one_never():
    scores, row = np.tile([0.0, -1, -7, -60], 2000), np.arange(2000).repeat(4)
    short = shortlist_of(scores, row, np.random.default_rng(0))
    best, second, unlikely, hopeless = np.bincount(short.listed % 4, minlength=4)
    assert (best, second, hopeless) == (2000, 2000, 0)
    assert 200 < unlikely < 500
    assert np.bincount(short.row, short.weight) == pytest.approx(1)
    assert short.row[short.chosen].tolist() == list(range(2000))


def test_the_shipped_critic_foresees_its_own_returns():
    players = shipped_players(2)
    _play, steps = SelfPlay(32, 2, 0).gather(players, 40)
    returns = np.concatenate([step.returns[:, 0] for step in steps])
    foreseen = output_of(players.learner.critic, np.concatenate([step.briefing for step in steps]))[:, 0]
    assert np.mean((returns - foreseen) ** 2) < 0.2 * returns.var()


def test_tables_that_were_pickled_go_on_as_they_would_have():
    players, play = shipped_players(2), SelfPlay(16, 2, 0)
    copy = pickle.loads(pickle.dumps(play))
    for each in (play, copy):
        each.skip(players, 50)
    assert play.deals > 5
    assert (open_cards(play.simulator) == open_cards(copy.simulator)).all()


def test_the_lineup_puts_one_member_in_every_chair_that_is_not_the_learner_s():
    play = SelfPlay(200, 3, 0)
    play.skip(shipped_players(3), 3)
    simulator, seen = play.simulator, set()
    lineups = play.league.lineup(simulator, simulator.rows)
    for lineup, seats, players in zip(lineups, simulator.seats(), simulator.players, strict=True):
        members, chairs = lineup.nonzero()
        seen.add((players, tuple(set(members)), tuple(sorted(seats[chairs]))))
    visitors = {2: (1,), 3: (1, 2), 4: (1, 3)}
    against_the_league = {(size, (member,), visitors[size]) for size in visitors for member in range(3)}
    assert seen == against_the_league | {(size, (), ()) for size in visitors}


def test_a_saved_critic_judges_as_the_trained_one_does_in_self_play():
    play, critic = SelfPlay(40, 2, 0), shipped_players(2).learner.critic
    critic[0] += np.random.default_rng(0).normal(0, 0.05, critic[0].shape)
    lineup = play.league.lineup(play.simulator, play.simulator.rows)
    trained = output_of(critic, briefing(play.simulator, lineup))
    is_alike = np.isclose(
        trained, output_of(unbriefed(critic, 2), open_cards(play.simulator)), atol=1e-4
    ).all(1)
    assert is_alike.tolist() == (~lineup.any((1, 2))).tolist()
    assert 0 < is_alike.sum() < 40


def test_a_duel_is_even_between_equals_and_lost_by_a_policy_that_takes_its_worst_move():
    model = shipped().model
    perverse = model._replace(choice=[*model.choice[:-1], -model.choice[-1]])
    assert (duel(model, model, 8, 0).lead, duel(perverse, model, 8, 0).lead < -100) == (0, True)


@pytest.mark.parametrize(
    ("matches", "wins", "exploited", "objection"),
    [
        (2000, 0.5, 0.55, None),
        (1999, 0.6, 0.5, "only 1999"),
        (2000, 0.49, 0.5, "49.00%"),
        (2000, 0.6, 0.56, "56.0%"),
    ],
)
def test_the_gate(matches, wins, exploited, objection):
    arena = {name: {"by_game": dict.fromkeys(gate.GAMES)} for name in gate.CONTESTS}
    arena["against the shipped"].update(matches=matches, match_wins=wins)
    arena["its exploiter"].update(match_wins=exploited)
    assert [objection in each for each in gate.objections(arena)] == [True] * bool(objection)


def test_a_stopped_gate_goes_on_from_its_manifest_and_plays_no_game_twice(tmp_path, monkeypatch):
    played = []

    def play(contest, options, jobs):
        played.append((contest, options))
        return {"matches": int(options.split()[-3]), "match_wins": 0.4 if len(played) == 1 else 0.52}

    monkeypatch.setattr(gate, "play", play)
    save_manifest(tmp_path, {"recipe": {"seed": 0}, "commits": [], "arena": {}})
    assert len(list(islice(gate.stretches(tmp_path, 2000, 1), 23))) == 23
    assert manifest_in(tmp_path)["objections"] == ["they have not been through the gate"]
    assert [len(list(gate.stretches(tmp_path, matches, 1))) for matches in (2000, 2000, 100)] == [1, 0, 0]
    assert len(set(played)) == 24
    manifest = manifest_in(tmp_path)
    against = manifest["arena"]["against the shipped"]
    assert (against["matches"], against["match_wins"], manifest["objections"]) == (2004, 0.5, [])
    assert len(list(gate.stretches(tmp_path, 4000, 1))) == 24


@pytest.mark.slow
def test_the_gate_s_matches_end_with_a_run_that_is_killed(tmp_path):
    (tmp_path / "killer.py").write_text(
        "import os, signal\n"
        "def choose(view, rng):\n"
        "    os.kill(int(os.environ['RUN']), 9)\n"
        "    signal.pause()\n"
    )
    program = """
import os
from training import gate
os.environ["RUN"] = str(os.getpid())
gate.play(gate.Contest("killer:choose", "easy", 1), "--mode three_decks --players 2", 1)
"""
    # The pipes stay open for as long as any of its processes lives.
    command = [sys.executable, "-c", program]
    assert (
        subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=120, check=False).returncode == -9
    )
