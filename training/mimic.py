"""Train a model to play like the bots that go by rules of thumb, so that the league has their styles."""

import argparse
from functools import partial
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np

from games.bots.learned.features import features_of
from games.bots.learned.holdings import TOTAL, Array, holdings_of
from games.bots.learned.network import SHIPPED, Layers, Model, best_of, save_stacks
from games.bots.learned.options import options_of
from games.bots.learned.positions import Positions, position_of
from games.engine import playable
from games.engine.cards import without

from .dealing import STYLES, Dealer, turns_of_a_deal
from .descent import fit
from .shortlist import chances_of
from .updates import PolicyPass

_RATE = 5e-3


class Examples(NamedTuple):
    positions: Positions
    left: Array
    """The hand after the bot's move."""


def main(argv: list[str] | None = None) -> None:
    args = _parser().parse_args(argv)
    model, rng = Model.load(SHIPPED), np.random.default_rng(args.seed)
    examples = _examples(args.styles, args.deals, args.seed)
    policy, judge = model.context + model.choice, partial(_gradients, model, examples)
    moves = len(examples.left)
    for done, agreement in enumerate(fit(policy, judge, moves, args.passes, _RATE, rng), 1):
        print(f"pass {done} over {moves} moves: agreement {agreement:.3f}", flush=True)
        save_stacks(args.out, model._asdict())


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m training.mimic", description=__doc__)
    add = parser.add_argument
    add("styles", nargs="+", choices=STYLES, help="several make a blend")
    add("--out", type=Path, required=True, help="where the model goes, as an .npz file")
    add("--deals", type=int, default=2000)
    add("--passes", type=int, default=3)
    add("--seed", type=int, default=0)
    return parser


def _examples(styles: list[str], deals: int, seed: int) -> Examples:
    dealer, rng = Dealer(seed), Random(seed)
    positions, left = [], []
    for _ in range(deals):
        for view, _hands, cards in turns_of_a_deal(dealer.rules(), styles, rng):
            if cards or any(playable(view.rules, view.hand, view.to_beat)):
                positions.append(position_of(view))
                left.append(holdings_of(view.rules, without(view.hand, cards)))
    return Examples(Positions.joined(positions), np.array(left))


def _gradients(model: Model, examples: Examples, rows: Array) -> tuple[Layers, float]:
    """Of the cross-entropy; and how often the model's first choice was the bot's."""
    positions, left = examples.positions.at(rows), examples.left[rows]
    options = options_of(positions)
    row = options.row
    # The bot's very kickers may not be among the options.
    nearest = best_of(-abs(TOTAL[options.left] - TOTAL[left][row]).sum(1), row)
    policy = PolicyPass(model, *features_of(positions, options), row)
    slope = chances_of(policy.scores, row)
    slope[nearest] -= 1
    return policy.gradients(slope), float(np.mean(best_of(policy.scores, row) == nearest))


if __name__ == "__main__":
    main()
