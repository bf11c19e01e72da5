"""A policy and its critic, as they learn from self-play, a round at a time."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, repeat
from typing import Any

import jax
import numpy as np

from games.bots.learned.critic import POINTS_A_UNIT, open_cards
from games.bots.learned.features import features_of
from games.bots.learned.network import POINTS_A_SCORE, Model
from games.bots.learned.options import options_of

from .dealing import freshly_dealt
from .experience import Players, SelfPlay, Step, briefed, unbriefed
from .learning import Choices, Descent, critic_loss, new_layers, policy_loss
from .recipe import Recipe

Map = Callable[..., Iterator[Any]]
"""The built-in, or a process pool's."""

_STEPS_A_ROUND, _BATCHES_A_ROUND = 32, 8
_CRITIC_S_SHARE_OF_THE_RATE = 0.6
_ROUNDS_AVERAGED = 80


def untrained(rng: np.random.Generator) -> Model:
    sample = freshly_dealt(1, 0)
    context, choices = features_of(sample.positions(), options_of(sample.positions()))
    return Model(
        context=new_layers([context.shape[1], 384, 256, 192], rng, 0.5),
        choice=new_layers([choices.shape[1], 192, 96, 64, 1], rng, 0.05),
        critic=new_layers([open_cards(sample).shape[1], 448, 192, 96, 4], rng, 0.1),
    )


def _rescaled(model: Model, factor: float) -> Model:
    return model._replace(choice=[*model.choice[:-1], model.choice[-1] * np.float32(factor)])


def _points_a_score(curiosity: float) -> float:
    """Where `policy_loss` is least."""
    return POINTS_A_UNIT * curiosity


class Learner:
    def __init__(self, start: Model, members: int, curiosity: float, recipe: Recipe, seed: int) -> None:
        self._rng, self._members, self._curiosity = np.random.default_rng(seed), members, curiosity
        seeds = self._rng.integers(1 << 32, size=recipe.actors).tolist()
        self._actors = [SelfPlay(recipe.tables // recipe.actors, members, each) for each in seeds]
        start = _rescaled(start, POINTS_A_SCORE / _points_a_score(curiosity))
        self._policy = Descent(policy_loss, (start.context, start.choice))
        self._critic = Descent(critic_loss, briefed(start.critic, members))
        # The mean of the recent weights plays better than the latest, which jitter.
        self._average = self._latest()
        self.rounds, self.critics_error = 0, 0.0

    @property
    def deals(self) -> int:
        return sum(actor.deals for actor in self._actors)

    def model(self) -> Model:
        """In the form and the scale that the site plays with."""
        model = self._average._replace(critic=unbriefed(self._average.critic, self._members))
        return _rescaled(model, _points_a_score(self._curiosity) / POINTS_A_SCORE)

    def _latest(self) -> Model:
        return Model(*self._policy.weights, self._critic.weights)

    def learn_a_round(
        self, members: Sequence[Model], rate: float, curiosity: float, side_by_side: Map
    ) -> None:
        players = Players(self._latest(), members)
        gathered = list(side_by_side(SelfPlay.gather, self._actors, repeat(players), repeat(_STEPS_A_ROUND)))
        self._actors, steps = [actor for actor, _ in gathered], list(chain(*(each for _, each in gathered)))
        errors = []
        for indexes in self._rng.permutation(len(steps)).reshape(_BATCHES_A_ROUND, -1):
            batch = [steps[index] for index in indexes]
            self._policy.step(rate, choices_in(batch).padded(), curiosity)
            lessons = map(
                np.concatenate, zip(*((step.briefing, step.returns) for step in batch), strict=True)
            )
            errors.append(self._critic.step(_CRITIC_S_SHARE_OF_THE_RATE * rate, *lessons))
        self.rounds, self._curiosity, self.critics_error = self.rounds + 1, curiosity, float(np.mean(errors))
        share = max(1 / _ROUNDS_AVERAGED, 4 / (self.rounds + 3))
        self._average = jax.tree.map(
            lambda mean, new: mean + (new - mean) * share, self._average, self._latest()
        )


def choices_in(steps: Sequence[Step]) -> Choices:
    parts, first_row = [], 0
    for made, surprise, _briefing, _returns in steps:
        worth = made.worth.copy()
        worth[made.chosen] += surprise / made.weight[made.chosen]
        parts.append((made.context, made.choices, first_row + made.row, made.weight, worth))
        first_row += len(made.context)
    return Choices._make(map(np.concatenate, zip(*parts, strict=True)))
