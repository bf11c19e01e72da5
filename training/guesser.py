"""Train the network that guesses the hidden hands, on deals by the model, its league and other bots."""

import argparse
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np

from games.bots.learned import guessing
from games.bots.learned.holdings import CODES, RANK_COUNT, TOTAL, Array, holdings_of
from games.bots.learned.network import SHIPPED, Layers, Model, activations, load_stacks, save_stacks
from games.bots.learned.positions import Positions, chairs_of, position_of

from .dealing import STYLES, Dealer, turns_of_a_deal
from .descent import backward, fit, new_layers
from .experience import SelfPlay

_TABLES, _MOVES_APART = 512, 3
_DEALS_OF_STYLES_A_ROUND, _KEPT_ODDS = 5, 0.35
_RATE = 4e-3


class Lessons(NamedTuple):
    """One row for each rank that a chair is dealt."""

    clues: Array
    fair_odds: Array
    share: Array


def main(argv: list[str] | None = None) -> None:
    args = _parser().parse_args(argv)
    rng = np.random.default_rng(args.seed)
    parts = [lessons_in(*seen) for seen in _deals(Model.load(args.model), args.rounds, args.seed)]
    lessons = Lessons(*map(np.concatenate, zip(*parts, strict=True)))
    widths = [lessons.clues.shape[1], 96, 48, guessing.SHARES]
    guesser = load_stacks(args.resume)["guesser"] if args.resume else new_layers(widths, rng, 0.05)
    judge, steps = partial(_gradients, guesser, lessons), len(lessons.share)
    for done, loss in enumerate(fit(guesser, judge, steps, args.passes, _RATE, rng), 1):
        print(f"pass {done} over {steps} steps: loss {loss:.4f}", flush=True)
        save_stacks(args.out, {"guesser": guesser})


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m training.guesser", description=__doc__)
    add = parser.add_argument
    add("--rounds", type=int, default=150, help="each gathers about 700 positions")
    add("--passes", type=int, default=3)
    add("--seed", type=int, default=0)
    add("--model", type=Path, default=SHIPPED, help="the model that plays most of the deals")
    add("--out", type=Path, default=guessing.SHIPPED_GUESSER, help="where the guesser goes, as an .npz file")
    add("--resume", type=Path, help="go on from this saved guesser")
    return parser


def _deals(model: Model, rounds: int, seed: int) -> Iterator[tuple[Positions, Array]]:
    """Positions, with their true hands by chair."""
    play, dealer, rng = SelfPlay(model, _TABLES, seed), Dealer(seed + 1), Random(seed)
    simulator = play.simulator
    for _ in range(rounds):
        play.skip(_MOVES_APART)
        yield simulator.positions(), simulator.hands[simulator.rows[:, None], simulator.seats()]
        seen = [each for _ in range(_DEALS_OF_STYLES_A_ROUND) for each in _deal_of_styles(dealer, rng)]
        yield (
            Positions.joined([position for position, _hands in seen]),
            np.array([hands for _, hands in seen]),
        )


def _deal_of_styles(dealer: Dealer, rng: Random) -> Iterator[tuple[Positions, Array]]:
    for view, by_seat, _cards in turns_of_a_deal(dealer.rules(), STYLES, rng):
        if rng.random() < _KEPT_ODDS:
            hands, chairs = np.zeros((4, RANK_COUNT), int), chairs_of(view)
            for seat, hand in enumerate(by_seat):
                hands[chairs[seat]] = holdings_of(view.rules, hand)
            yield position_of(view), hands


def lessons_in(positions: Positions, hands: Array) -> Lessons:
    parts, pool = [], positions.unseen % CODES
    for chair in guessing.OTHER_CHAIRS:
        held = hands[:, chair] % CODES
        share, later = guessing.SHARE_OF[held], guessing.sum_after(TOTAL[pool])
        need = guessing.sum_after(TOTAL[held]) + TOTAL[held]
        traits = guessing.SHARE_TRAITS[share].cumsum(1) - guessing.SHARE_TRAITS[share]
        in_doubt = (need > 0) & (pool > 0) & (need < TOTAL[pool] + later)
        step = pool[in_doubt], need[in_doubt], later[in_doubt]
        if in_doubt.any():
            clues = guessing.step_clues(
                guessing.fixed_clues(positions, chair, pool)[in_doubt], *step, traits[in_doubt]
            )
            odds = guessing.fair_odds(*step)
            odds -= odds.max(1, keepdims=True)
            parts.append((clues.astype(np.float16), odds.astype(np.float16), share[in_doubt]))
        pool = pool - held
    return Lessons(*map(np.concatenate, zip(*parts, strict=True)))


def _gradients(guesser: Layers, all_lessons: Lessons, rows: Array) -> tuple[Layers, float]:
    """Of the cross-entropy, which comes second."""
    lessons = Lessons(*(column[rows] for column in all_lessons))
    outputs = activations(guesser, lessons.clues.astype(np.float32))
    odds = outputs[-1] + lessons.fair_odds
    # The floor keeps the arithmetic out of the denormal range, where it crawls.
    slope = np.exp(np.maximum(odds - odds.max(1, keepdims=True), -25))
    slope /= slope.sum(1, keepdims=True)
    truth = np.arange(len(slope)), lessons.share
    loss = -np.log(slope[truth]).mean()
    slope[truth] -= 1
    return backward(guesser, outputs, slope / len(slope))[0], float(loss)


if __name__ == "__main__":
    main()
