"""The training script runs, and its hand-written gradients are right."""

from itertools import chain

import numpy as np
import pytest

from games.bots.learned.guessing import SHIPPED_GUESSER
from games.bots.learned.network import SHIPPED, Model, load_stacks
from training import guesser
from training.__main__ import main
from training.experience import Decisions, log_chances
from training.gradients import new_layers
from training.updates import policy_gradients


def test_the_policy_s_gradients_match_finite_differences():
    rng, curiosity = np.random.default_rng(0), 0.1
    stacks = new_layers([5, 6, 4], rng, 1), new_layers([3, 4, 4, 1], rng, 1)
    policy = Model(*([layer + rng.normal(0, 0.1, layer.shape) for layer in stack] for stack in stacks), [])
    context, choices = rng.normal(size=(2, 5)), rng.normal(size=(5, 3))
    row, chosen, advantage = np.array([0, 0, 1, 1, 1]), np.array([1, 2]), np.array([0.7, -0.4])

    def logs():
        return log_chances(policy.scores(context, choices, row), row)

    def loss():
        gain = advantage @ np.exp(logs()[chosen] - made.log_chance)
        return (curiosity * np.exp(logs()) @ logs() - gain) / 2

    made = Decisions(np.arange(2), context, choices, row, chosen, logs()[chosen])
    gradients, _ = policy_gradients(policy, made, advantage, curiosity)
    for layer, gradient in zip(policy.context + policy.choice, gradients, strict=True):
        for index in np.ndindex(layer.shape):
            before = loss()
            layer[index] += 1e-7
            assert (loss() - before) / 1e-7 == pytest.approx(gradient[index], abs=1e-4)
            layer[index] -= 1e-7


def test_training_makes_a_model_of_the_shipped_form_and_can_resume(tmp_path):
    out, checkpoint = tmp_path / "model.npz", tmp_path / "checkpoint.npz"
    brief = ["--rounds", "1", "--tables", "24"]
    main([*brief, "--out", str(checkpoint)])
    main([*brief, "--resume", str(checkpoint), "--out", str(out)])
    first, second, shipped = (list(chain(*Model.load(path))) for path in (checkpoint, out, SHIPPED))
    assert [layer.shape for layer in second] == [layer.shape for layer in shipped]
    assert 0 < max(abs(new - old).max() for new, old in zip(second, first, strict=True)) < 0.05


def test_the_guesser_learns_and_has_the_shipped_form(tmp_path, capsys):
    guesser.main(["--rounds", "1", "--passes", "8", "--out", str(tmp_path / "guesser.npz")])
    losses = [float(line.split()[-1]) for line in capsys.readouterr().out.splitlines()]
    assert losses[-1] < losses[0] - 0.05
    made, shipped = (load_stacks(path)["guesser"] for path in (tmp_path / "guesser.npz", SHIPPED_GUESSER))
    assert [layer.shape for layer in made] == [layer.shape for layer in shipped]
