"""Needs JAX: DTZ_GROUP=training scripts/test tests/bots/test_recipe.py"""

import os
import pickle
import shutil
import subprocess
import sys
from dataclasses import asdict
from importlib import import_module
from itertools import chain
from pathlib import Path

import numpy as np
import pytest

from games.bots.learned.network import SHIPPED, Networks, shipped
from training import gate
from training.experience import Decisions, Step
from training.manifest import hashes_in, manifest_in, save_manifest
from training.recipe import Recipe, option_of

pytestmark = [pytest.mark.slow, pytest.mark.tooling]

BRIEF = {
    "rounds": 2,
    "tables": 16,
    "generations": 2,
    "exploiter_rounds": 1,
    "mimic_deals": 2,
    "guesser_rounds": 1,
}


@pytest.fixture
def training():
    """Imported late, since JAX takes seconds to load in every process that collects the tests."""
    (import_module if os.environ.get("CI") else pytest.importorskip)("jax")
    import_module("training.__main__")
    return import_module("training")


def test_a_stopped_run_makes_the_same_networks_and_ends_at_the_gate(training, tmp_path, monkeypatch, capsys):
    whole, stopped = tmp_path / "whole", tmp_path / "my run"
    options = [f"{option_of(name)}={value}" for name, value in BRIEF.items()]
    assert training.__main__.main([str(whole), *options, "--gate-matches=0", "--jobs=1"]) == 1
    assert training.__main__.main([str(whole), "--gate-matches=0", "--ship"]) == 1
    assert not (whole / training.run.CHECKPOINT).exists()
    to_stop = [str(stopped), *options, "--jobs=1", "--stop-at=1"]
    assert training.__main__.main([*to_stop, "--gate-matches=1"]) == 0
    assert capsys.readouterr().out.endswith(f"To go on: scripts/train '{stopped}' --gate-matches 1\n")
    so_far = manifest_in(stopped)
    assert (so_far["rounds_done"], so_far["sha256"]) == (1, hashes_in(stopped))
    assert so_far["command"].endswith("--stop-at 1")
    assert so_far["objections"] == ["they have not been through the gate"]
    assert training.__main__.main(to_stop) == 0
    assert capsys.readouterr().out.endswith(f"To go on: scripts/train '{stopped}'\n")
    monkeypatch.setattr(gate, "GAMES", {"brief": "--mode three_decks --players 2 --max-deals 1"})
    for folder in (stopped, whole):
        assert training.__main__.main([str(folder), "--jobs=1", "--gate-matches=1", "--ship"]) == 1
        verdict = capsys.readouterr().out
        assert "only 4 matches were played" in verdict
        assert "50% of 2000 matches against the shipped, and their exploiter at most 55%" in verdict
    manifest = manifest_in(stopped)
    assert manifest["sha256"] == hashes_in(whole) != hashes_in(SHIPPED)
    assert ("--rounds 2" in manifest["command"], manifest["started_from"]) == (True, "random weights")
    made, real = (
        [layer.shape for layer in chain(*each.model, each.guesser)]
        for each in (Networks.load(whole), shipped())
    )
    assert made == real


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("saved --seed 1", "a run with --seed 0"),
        ("saved --start-from shipped", "a run with another start"),
        ("trained --seed 1", "a run with --seed 0"),
        ("trained --start-from shipped", "a run with another start"),
        ("mixed", "not those that its manifest lists"),
        ("cut", "damaged. Use a new folder, with --start-from cut"),
        ("shipped", "has files, but no run"),
        ("shipped/model.npz/new", "Not a directory"),
        ("new --ship", "no run to ship"),
        ("new --tables 0", "--tables must be from 16"),
        ("new --first-rate 3", "--first-rate must be from 0 to 0.1"),
        ("new --start-from nowhere", "nowhere/manifest.json"),
        ("new --start-from cut", "cut/manifest.json is damaged"),
        ("new --start-from mixed", "not those that its manifest lists"),
    ],
)
def test_a_mistake_is_named_and_begins_no_run(training, tmp_path, monkeypatch, capsys, arguments, cause):
    monkeypatch.chdir(tmp_path)
    for name in ("shipped", "saved", "trained", "cut", "mixed"):
        shutil.copytree(SHIPPED, name)
    checkpoint = pickle.dumps(training.run.Run(Recipe(**BRIEF), None))
    Path("saved/checkpoint.pickle").write_bytes(checkpoint)
    Path("cut/checkpoint.pickle").write_bytes(checkpoint[:1000])
    Path("cut/manifest.json").write_text("")
    origin = {"recipe": asdict(Recipe()), "started_from": training.run.FROM_NOTHING}
    save_manifest(Path("trained"), manifest_in(SHIPPED) | origin)
    for name in ("trained", "mixed"):
        Path(name, gate.EXPLOITERS_FOLDER).mkdir()
    shutil.copy("mixed/guesser.npz", "mixed/model.npz")
    with pytest.raises(SystemExit):
        training.__main__.main(arguments.split())
    assert cause in capsys.readouterr().err
    assert not Path("new").exists()


def test_actors_have_their_time_counted_and_end_with_a_run_that_is_killed(training):
    program = """
import os
from training.run import _side_by_side
with _side_by_side(2) as side_by_side:
    list(side_by_side(sum, [range(10**7)] * 2))
with _side_by_side(2) as side_by_side:
    list(side_by_side(abs, [1, 2]))
    print(os.times().children_user > 0, flush=True)
    os.kill(os.getpid(), 9)
"""
    # The pipe stays open for as long as any actor lives.
    killed = subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=120, check=False)
    assert (killed.returncode, killed.stdout) == (-9, b"True\n")


def test_a_model_goes_through_a_learner_unchanged_and_jax_scores_as_the_site_does(training):
    model, rng = shipped().model, np.random.default_rng(0)
    back = training.learner.Learner(model, 2, 0.03, Recipe(tables=16), 0).model()
    assert all(np.allclose(*pair) for pair in zip(chain(*model), chain(*back), strict=True))
    context, choices = (
        rng.random((count, len(stack[0]) - 1), np.float32)
        for count, stack in zip((2, 5), model[:2], strict=True)
    )
    made = training.learning.Choices(context, choices, np.array([0, 0, 1, 1, 1]), np.ones(5), np.ones(5))
    scores = np.array(made.padded().scores((model.context, model.choice))[:5])
    assert scores == pytest.approx(model.scores(context, choices, made.row), rel=1e-3)


def test_the_policy_settles_where_a_score_is_the_worth_over_the_curiosity(training):
    learning, rng = training.learning, np.random.default_rng(0)
    worth, weight = np.array([0.1, 0.0, -0.1, 0.2, 0.0]), np.array([0.2, 0.8, 0.5, 0.3, 0.2])
    made = Decisions(
        np.arange(2), np.eye(2), np.eye(5), np.array([0, 0, 1, 1, 1]), weight, worth, np.array([1, 2])
    )
    batch = training.learner.choices_in([Step(made, np.array([0.24, 0]), None, None)]).padded()
    policy = learning.new_layers([2, 8], rng, 1), learning.new_layers([5, 8, 1], rng, 1)
    descent = learning.Descent(learning.policy_loss, policy)
    for rate in np.linspace(0.2, 0, 400).tolist():
        descent.step(rate, batch, 0.1)
    scores = np.array(batch.scores(descent.weights)[:5])
    # The first decision's second move turned out 0.24 better than judged, and is played four times in five.
    assert [scores[1] - scores[0], scores[3] - scores[2], scores[4] - scores[2]] == pytest.approx(
        [2, 3, 1], abs=0.1
    )


def test_a_mimic_and_a_guesser_learn(training, monkeypatch):
    start = training.learner.untrained(np.random.default_rng(0))
    monkeypatch.setattr(training.mimic, "_PASSES", 80)
    first, *_, last = training.mimic.mimic_of(["bomber"], start, 1, 0)[1]
    assert last < first / 2
    guesser = training.guesser.untrained_guesser(np.random.default_rng(0))
    players = training.experience.Players(start, [start] * 2)
    first, *_, last = training.guesser.trained_guesser(players, guesser, 1, 0)[1]
    assert last < first
