"""Train the model against itself and a league, and save it where the `hard` bot looks for it."""

import argparse
import time
from copy import deepcopy
from itertools import chain
from pathlib import Path

import numpy as np

from games.bots.learned.critic import open_cards
from games.bots.learned.features import features_of
from games.bots.learned.network import SHIPPED, Layers, Model, save_stacks
from games.bots.learned.options import options_of
from games.bots.learned.simulator import Simulator

from .dealing import Dealer
from .descent import Optimiser, new_layers
from .experience import SelfPlay
from .updates import critic_gradients, policy_gradients

_STEPS_A_ROUND, _STEPS_A_BATCH = 32, 8
_CRITIC_S_SHARE_OF_THE_RATE = 0.6
_ROUNDS_AVERAGED = 80
_ROUNDS_A_REPORT = 25
_ROUNDS_A_LEAGUE_MEMBER = 200


def main(argv: list[str] | None = None) -> None:
    args = _parser().parse_args(argv)
    rng = np.random.default_rng(args.seed)
    start = Model.load(args.resume) if args.resume else _untrained(rng)
    play = SelfPlay(start, args.tables, args.seed, [*map(Model.load, args.guests)])
    model = play.model
    # The mean of the recent weights plays better than the latest, which jitter.
    average = deepcopy(model)
    policy_optimiser, critic_optimiser = Optimiser(model.context + model.choice), Optimiser(model.critic)
    for done in range(1, args.rounds + 1):
        rate = float(np.interp(done, (1, args.rounds), args.rate))
        curiosity = float(np.interp(done, (1, args.rounds), args.curiosity))
        steps, errors = play.gather(_STEPS_A_ROUND, args.trace), []
        for indexes in rng.permutation(len(steps)).reshape(-1, _STEPS_A_BATCH):
            batch = [steps[index] for index in indexes]
            slopes = [policy_gradients(model, step.decisions, step.surprise, curiosity) for step in batch]
            policy_optimiser.descend(_sum(slopes), rate)
            lessons = [critic_gradients(model.critic, step) for step in batch]
            critic_optimiser.descend(_sum([each for each, _ in lessons]), _CRITIC_S_SHARE_OF_THE_RATE * rate)
            errors += [error for _, error in lessons]
        for mean, layer in zip(chain(*average), chain(*model), strict=True):
            mean += (layer - mean) * max(1 / _ROUNDS_AVERAGED, 4 / (done + 3))
        if done % _ROUNDS_A_LEAGUE_MEMBER == 0:
            play.league.admit(average)
        if done % _ROUNDS_A_REPORT == 0 or done == args.rounds:
            progress = f"round {done}, {play.deals} deals, {time.process_time():.0f} s"
            print(f"{progress}: critic's error {np.mean(errors):.4f}", flush=True)
            save_stacks(args.out, play.for_play(average)._asdict())


def _sum(gradients: list[Layers]) -> Layers:
    return [np.sum(each, axis=0) for each in zip(*gradients, strict=True)]


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    add = parser.add_argument
    add("--rounds", type=int, default=2000, help=f"each is {_STEPS_A_ROUND} moves in every deal")
    add("--tables", type=int, default=1024, help="deals played side by side")
    add("--seed", type=int, default=0)
    add("--rate", type=float, nargs=2, default=(4e-3, 2e-4), help="the first and last learning rate")
    add("--curiosity", type=float, nargs=2, default=(0.03, 0.012), help="the first and last entropy bonus")
    add("--trace", type=float, default=0.7, help="how far the critic's targets look ahead")
    add("--guests", type=Path, nargs="+", default=[], help="saved models that join the league")
    add("--out", type=Path, default=SHIPPED, help="where the model goes, as an .npz file")
    add("--resume", type=Path, help="go on from this saved model")
    return parser


def _untrained(rng: np.random.Generator) -> Model:
    sample = Simulator(1)
    Dealer(0).refill(sample)
    context, choices = features_of(sample.positions(), options_of(sample.positions()))
    return Model(
        context=new_layers([context.shape[1], 384, 256, 192], rng, 0.5),
        choice=new_layers([choices.shape[1], 192, 96, 64, 1], rng, 0.05),
        critic=new_layers([open_cards(sample).shape[1], 448, 192, 96, 4], rng, 0.1),
    )


if __name__ == "__main__":
    main()
