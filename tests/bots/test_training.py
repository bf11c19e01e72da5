"""The training script runs, and its hand-written gradients are right."""

from itertools import chain

import numpy as np
import pytest

from games.bots.learned.critic import open_cards
from games.bots.learned.guessing import SHIPPED_GUESSER
from games.bots.learned.network import SHIPPED, Model, activations, load_stacks
from training import guesser, mimic
from training.__main__ import main
from training.descent import Optimiser, new_layers
from training.experience import Decisions, SelfPlay, briefing
from training.shortlist import shortlist_of
from training.updates import policy_gradients

pytestmark = pytest.mark.slow


def test_the_policy_s_gradients_match_finite_differences():
    rng, curiosity = np.random.default_rng(0), 0.1
    stacks = new_layers([5, 6, 4], rng, 1), new_layers([3, 4, 4, 1], rng, 1)
    policy = Model(*([layer + rng.normal(0, 0.1, layer.shape) for layer in stack] for stack in stacks), [])
    context, choices = rng.normal(size=(2, 5)), rng.normal(size=(5, 3))
    row, chosen, surprise = np.array([0, 0, 1, 1, 1]), np.array([1, 2]), np.array([0.7, -0.4])
    weight, worth = np.array([0.2, 0.8, 0.5, 0.3, 0.2]), rng.normal(size=5)

    def loss():
        excess = curiosity * policy.scores(context, choices, row) - worth
        excess -= np.bincount(row, weight * excess)[row]
        return (weight @ excess**2 / 2 - surprise @ excess[chosen]) / curiosity / 2

    made = Decisions(np.arange(2), context, choices, row, weight, worth, chosen)
    gradients = policy_gradients(policy, made, surprise, curiosity)
    for layer, gradient in zip(policy.context + policy.choice, gradients, strict=True):
        for index in np.ndindex(layer.shape):
            before = loss()
            layer[index] += 1e-7
            assert (loss() - before) / 1e-7 == pytest.approx(gradient[index], abs=1e-4)
            layer[index] -= 1e-7


def test_the_optimiser_solves_a_problem_whose_inputs_are_nearly_alike():
    rng = np.random.default_rng(0)
    inputs = (rng.normal(size=(200, 1)) + 0.05 * rng.normal(size=(200, 6))).astype(np.float32)
    truth, layer = rng.normal(size=(6, 3)).astype(np.float32), np.zeros((6, 3), np.float32)
    optimiser = Optimiser([layer])
    for rate in np.linspace(0.05, 0, 400).tolist():
        optimiser.descend([inputs.T @ inputs @ (layer - truth)], rate)
    assert layer == pytest.approx(truth, abs=0.02)


def test_an_unlikely_move_is_listed_now_and_then_and_a_hopeless_one_never():
    scores, row = np.tile([0.0, -1, -7, -60], 2000), np.arange(2000).repeat(4)
    short = shortlist_of(scores, row, np.random.default_rng(0))
    best, second, unlikely, hopeless = np.bincount(short.listed % 4, minlength=4)
    assert (best, second, hopeless) == (2000, 2000, 0)
    assert 200 < unlikely < 500
    assert np.bincount(short.row, short.weight) == pytest.approx(1)
    assert short.row[short.chosen].tolist() == list(range(2000))


def test_the_shipped_critic_foresees_its_own_returns():
    play = SelfPlay(Model.load(SHIPPED), 32, 0)
    steps = play.gather(40, 0.7)
    returns = np.concatenate([step.returns[:, 0] for step in steps])
    foreseen = activations(play.model.critic, np.concatenate([step.briefing for step in steps]))[-1][:, 0]
    assert np.mean((returns - foreseen) ** 2) < 0.2 * returns.var()


def test_the_lineup_puts_one_member_in_every_chair_that_is_not_the_learner_s():
    model = Model.load(SHIPPED)
    play = SelfPlay(model, 200, 0, [model, model])
    play.skip(3)
    simulator, seen = play.simulator, set()
    lineups = play.league.lineup(simulator, simulator.rows)
    for lineup, seats, players in zip(lineups, simulator.seats(), simulator.players, strict=True):
        members, chairs = lineup.nonzero()
        seen.add((players, tuple(set(members)), tuple(sorted(seats[chairs]))))
    visitors = {2: (1,), 3: (1, 2), 4: (1, 3)}
    against_the_league = {(size, (member,), visitors[size]) for size in visitors for member in range(3)}
    assert seen == against_the_league | {(size, (), ()) for size in visitors}


def test_a_saved_critic_judges_as_the_trained_one_does_in_self_play():
    model = Model.load(SHIPPED)
    play = SelfPlay(model, 40, 0, [model])
    simulator, first = play.simulator, play.model.critic[0]
    first += np.random.default_rng(0).normal(0, 0.05, first.shape)
    lineup = play.league.lineup(simulator, simulator.rows)
    trained = activations(play.model.critic, briefing(simulator, lineup))[-1]
    saved = activations(play.for_play(play.model).critic, open_cards(simulator))[-1]
    is_alike = np.isclose(trained, saved, atol=1e-4).all(1)
    assert is_alike.tolist() == (~lineup.any((1, 2))).tolist()
    assert 0 < is_alike.sum() < 40


def test_training_makes_a_model_of_the_shipped_form_and_can_resume(tmp_path):
    out, checkpoint = tmp_path / "model.npz", tmp_path / "checkpoint.npz"
    brief = ["--rounds", "1", "--tables", "24"]
    main([*brief, "--out", str(checkpoint)])
    main([*brief, "--resume", str(checkpoint), "--guests", str(SHIPPED), "--out", str(out)])
    first, second, shipped = (list(chain(*Model.load(path))) for path in (checkpoint, out, SHIPPED))
    assert [layer.shape for layer in second] == [layer.shape for layer in shipped]
    assert 0 < max(abs(new - old).max() for new, old in zip(second, first, strict=True)) < 0.05


def test_a_mimic_comes_to_agree_with_its_bot(tmp_path, capsys):
    mimic.main(["bomber", "--deals", "4", "--passes", "120", "--out", str(tmp_path / "mimic.npz")])
    agreement = [float(line.split()[-1]) for line in capsys.readouterr().out.splitlines()]
    assert agreement[-1] > agreement[0] + 0.2


def test_the_guesser_learns_and_has_the_shipped_form(tmp_path, capsys):
    guesser.main(["--rounds", "1", "--passes", "8", "--out", str(tmp_path / "guesser.npz")])
    losses = [float(line.split()[-1]) for line in capsys.readouterr().out.splitlines()]
    assert losses[-1] < losses[0] - 0.05
    made, shipped = (load_stacks(path)["guesser"] for path in (tmp_path / "guesser.npz", SHIPPED_GUESSER))
    assert [layer.shape for layer in made] == [layer.shape for layer in shipped]
