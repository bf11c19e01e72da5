"""Train the network that guesses the hidden hands, on deals by the model, its league and other bots."""

from collections.abc import Iterator
from random import Random
from typing import NamedTuple

import numpy as np

from games.bots.learned import guessing
from games.bots.learned.holdings import CODES, RANK_COUNT, TOTAL, Array, holdings_of
from games.bots.learned.network import Layers
from games.bots.learned.positions import Positions, chairs_of, position_of
from games.bots.learned.simulator import Simulator

from .dealing import STYLES, Dealer, freshly_dealt, turns_of_a_deal
from .experience import Players, SelfPlay
from .learning import Descent, guesser_loss, new_layers

_TABLES, _MOVES_APART = 512, 3
_DEALS_OF_STYLES_A_ROUND, _KEPT_ODDS = 5, 0.35
_PASSES, _RATE = 3, 1.5e-2


class Lessons(NamedTuple):
    """One row for each rank that a chair is dealt."""

    clues: Array
    fair_odds: Array
    share: Array


def untrained_guesser(rng: np.random.Generator) -> Layers:
    sample = freshly_dealt(1, 0)
    width = lessons_in(*_as_seen(sample)).clues.shape[1]
    return new_layers([width, 96, 48, guessing.SHARES], rng, 0.05)


def trained_guesser(players: Players, start: Layers, rounds: int, seed: int) -> tuple[Layers, list[float]]:
    """Each pass's loss comes second."""
    rng = np.random.default_rng(seed)
    parts = [lessons_in(*seen) for seen in _deals(players, rounds, seed)]
    lessons = Lessons(*map(np.concatenate, zip(*parts, strict=True)))
    descent = Descent(guesser_loss, start)
    passes = descent.fit(
        lambda rows: tuple(part[rows] for part in lessons), len(lessons.share), _PASSES, _RATE, rng
    )
    losses = list(passes)
    return descent.weights, losses


def _deals(players: Players, rounds: int, seed: int) -> Iterator[tuple[Positions, Array]]:
    """Positions, with their true hands by chair."""
    play, dealer, rng = SelfPlay(_TABLES, len(players.members), seed), Dealer(seed + 1), Random(seed)
    for _ in range(rounds):
        play.skip(players, _MOVES_APART)
        yield _as_seen(play.simulator)
        seen = [each for _ in range(_DEALS_OF_STYLES_A_ROUND) for each in _deal_of_styles(dealer, rng)]
        yield (
            Positions.joined([position for position, _hands in seen]),
            np.array([hands for _, hands in seen]),
        )


def _as_seen(simulator: Simulator) -> tuple[Positions, Array]:
    return simulator.positions(), simulator.hands[simulator.rows[:, None], simulator.seats()]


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
