"""Train the policy by self-play, and save it where the `hard` bot looks for it."""

import argparse
import time
from pathlib import Path

import numpy as np

from games.bots.learned.features import features_of
from games.bots.learned.network import SHIPPED, Layers, Policy
from games.bots.learned.options import options_of

from .dealing import Dealer
from .experience import SelfPlay, open_cards
from .gradients import Adam, new_layers
from .simulator import Tables
from .updates import critic_gradients, policy_gradients

_STEPS_A_ROUND = 32
_ROUNDS_A_REPORT = 25


def main(argv: list[str] | None = None) -> None:
    args = _parser().parse_args(argv)
    rng = np.random.default_rng(args.seed)
    policy, critic = _load(args.resume) if args.resume else _untrained(rng)
    play = SelfPlay(policy, critic, args.tables, args.seed)
    policy_optimiser, critic_optimiser = Adam(policy.context + policy.choice), Adam(critic)
    for done in range(1, args.rounds + 1):
        rate = float(np.interp(done, (1, args.rounds), args.rate))
        curiosity = float(np.interp(done, (1, args.rounds), args.curiosity))
        steps = play.gather(_STEPS_A_ROUND, args.trace)
        losses = []
        for index in rng.permutation(len(steps)):
            step = steps[index]
            gradients, entropy = policy_gradients(policy, step.decisions, step.advantage, curiosity)
            policy_optimiser.descend(gradients, rate)
            gradients, error = critic_gradients(critic, step)
            critic_optimiser.descend(gradients, rate)
            losses.append((entropy, error))
        if done % _ROUNDS_A_REPORT == 0 or done == args.rounds:
            entropy, error = np.mean(losses, axis=0)
            progress = f"round {done}, {play.deals} deals, {time.process_time():.0f} s"
            print(f"{progress}: entropy {entropy:.3f}, critic's error {error:.4f}", flush=True)
            _save(args.out, np.float16, **policy._asdict())
            if args.checkpoint:
                _save(args.checkpoint, np.float32, **policy._asdict(), critic=critic)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    add = parser.add_argument
    add("--rounds", type=int, default=3000, help=f"each is {_STEPS_A_ROUND} moves at every table")
    add("--tables", type=int, default=1024, help="deals played side by side")
    add("--seed", type=int, default=0)
    add("--rate", type=float, nargs=2, default=(6e-4, 3e-5), help="the first and last learning rate")
    add("--curiosity", type=float, nargs=2, default=(0.01, 0.002), help="the first and last entropy bonus")
    add("--trace", type=float, default=0.8, help="how far a move is credited with what follows it")
    add("--out", type=Path, default=SHIPPED, help="where the policy goes, as an .npz file")
    add("--checkpoint", type=Path, help="also save the policy and its critic here")
    add("--resume", type=Path, help="go on from this checkpoint")
    return parser


def _untrained(rng: np.random.Generator) -> tuple[Policy, Layers]:
    sample = Tables(1)
    Dealer(0).refill(sample)
    context, choices = features_of(sample.positions(), options_of(sample.positions()))
    policy = Policy(
        new_layers([context.shape[1], 256, 160], rng, 0.5),
        new_layers([choices.shape[1], 160, 64, 1], rng, 0.05),
    )
    return policy, new_layers([open_cards(sample).shape[1], 256, 96, 4], rng, 0.1)


def _load(path: Path) -> tuple[Policy, Layers]:
    with np.load(path) as saved:
        return Policy.load(path), [saved[name] for name in sorted(saved) if name.startswith("critic")]


def _save(path: Path, precision: type[np.floating], **stacks: Layers) -> None:
    arrays = {
        f"{name}{depth}": layer.astype(precision)
        for name, layers in stacks.items()
        for depth, layer in enumerate(layers)
    }
    np.savez(path, allow_pickle=False, **arrays)


if __name__ == "__main__":
    main()
