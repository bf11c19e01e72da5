"""Train the model by self-play, and save it where the `hard` bot looks for it."""

import argparse
import time
from pathlib import Path

import numpy as np

from games.bots.learned.critic import open_cards
from games.bots.learned.features import features_of
from games.bots.learned.network import SHIPPED, Model, save_stacks
from games.bots.learned.options import options_of
from games.bots.learned.simulator import Simulator

from .dealing import Dealer
from .experience import SelfPlay
from .gradients import Adam, new_layers
from .updates import critic_gradients, policy_gradients

_STEPS_A_ROUND = 32
_PASSES = 2
_ROUNDS_A_REPORT = 25
_ROUNDS_A_LEAGUE_MEMBER = 100


def main(argv: list[str] | None = None) -> None:
    args = _parser().parse_args(argv)
    rng = np.random.default_rng(args.seed)
    model = _untrained(rng)
    if args.resume:
        model = _widened(Model.load(args.resume), model)
    play = SelfPlay(model, args.tables, args.seed)
    policy_optimiser, critic_optimiser = Adam(model.context + model.choice), Adam(model.critic)
    for done in range(1, args.rounds + 1):
        rate = float(np.interp(done, (1, args.rounds), args.rate))
        curiosity = float(np.interp(done, (1, args.rounds), args.curiosity))
        steps = play.gather(_STEPS_A_ROUND, args.trace)
        losses = []
        for index in np.concatenate([rng.permutation(len(steps)) for _ in range(_PASSES)]):
            step = steps[index]
            gradients, entropy = policy_gradients(model, step.decisions, step.advantage, curiosity)
            policy_optimiser.descend(gradients, rate)
            gradients, error = critic_gradients(model.critic, step)
            critic_optimiser.descend(gradients, rate)
            losses.append((entropy, error))
        if done % _ROUNDS_A_LEAGUE_MEMBER == 0:
            play.league.admit(model)
        if done % _ROUNDS_A_REPORT == 0 or done == args.rounds:
            entropy, error = np.mean(losses, axis=0)
            progress = f"round {done}, {play.deals} deals, {time.process_time():.0f} s"
            print(f"{progress}: entropy {entropy:.3f}, critic's error {error:.4f}", flush=True)
            save_stacks(args.out, model._asdict())


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    add = parser.add_argument
    add("--rounds", type=int, default=2000, help=f"each is {_STEPS_A_ROUND} moves in every deal")
    add("--tables", type=int, default=1024, help="deals played side by side")
    add("--seed", type=int, default=0)
    add("--rate", type=float, nargs=2, default=(8e-4, 1e-5), help="the first and last learning rate")
    add("--curiosity", type=float, nargs=2, default=(0.012, 0.003), help="the first and last entropy bonus")
    add("--trace", type=float, default=0.6, help="how far a move is credited with what follows it")
    add("--out", type=Path, default=SHIPPED, help="where the model goes, as an .npz file")
    add("--resume", type=Path, help="go on from this saved model")
    return parser


def _untrained(rng: np.random.Generator) -> Model:
    sample = Simulator(1)
    Dealer(0).refill(sample)
    context, choices = features_of(sample.positions(), options_of(sample.positions()))
    return Model(
        context=new_layers([context.shape[1], 256, 160], rng, 0.5),
        choice=new_layers([choices.shape[1], 160, 64, 1], rng, 0.05),
        critic=new_layers([open_cards(sample).shape[1], 256, 96, 4], rng, 0.1),
    )


def _widened(saved: Model, fresh: Model) -> Model:
    """Features that were appended since the model was saved start with no weight."""
    for layers, wanted in zip(saved, fresh, strict=True):
        bias_row = len(layers[0]) - 1
        layers[0] = np.insert(layers[0], [bias_row] * (len(wanted[0]) - len(layers[0])), 0, axis=0)
    return saved


if __name__ == "__main__":
    main()
