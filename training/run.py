"""A run of the recipe, stage by stage. It is saved whole after each stretch of work."""

import os
import pickle
import platform
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Any

import jax
import numpy as np
from tqdm import trange

from games.bots.learned.network import Model, Networks, shipped
from games.children import Children

from . import gate
from .duel import duel
from .experience import Players
from .guesser import trained_guesser, untrained_guesser
from .learner import Learner, Map, untrained
from .manifest import Manifest, hashes_in, manifest_in, save_manifest, with_this_commit
from .mimic import mimic_of
from .recipe import Recipe, option_of

CHECKPOINT = "checkpoint.pickle"
FROM_NOTHING = "random weights"
_MIMICKED = (["normal"], ["beginner", "bomber", "hoarder", "sprinter"])
# The mimics, and one earlier self and one exploiter at a time, so that each makes one batch.
_MEMBERS = len(_MIMICKED) + 2
_ROUNDS_A_STRETCH, _ROUNDS_A_SELF, _SELVES_KEPT = 50, 200, 8


class Run:
    def __init__(self, recipe: Recipe, start: Path | None) -> None:
        self.recipe, self.start = recipe, manifest_in(start) if start else None
        self._rng = np.random.default_rng(recipe.seed)
        model, self._guesser = (
            Networks.load(start) if start else (untrained(self._rng), untrained_guesser(self._rng))
        )
        self._learner = Learner(model, _MEMBERS, recipe.first_curiosity, recipe, self._seed())
        self._selves = deque([_policy_of(model)], _SELVES_KEPT)
        self._mimics: list[Model] = []
        self._exploiters: list[Model] = []
        self._exploiter: Learner | None = None
        self._has_guesser = False
        self._exploits: list[dict[str, Any]] = []
        self._commits: list[str] = []
        self._cpu_seconds = 0.0

    @staticmethod
    def saved_in(folder: Path) -> "Run":
        run: Run = pickle.loads((folder / CHECKPOINT).read_bytes())
        return run

    @property
    def rounds_done(self) -> int:
        return self._learner.rounds

    def stretches(self, folder: Path, jobs: int) -> Iterator[str]:
        """Says what each did, once it is saved. At the end, only the networks are left."""
        self._commits = with_this_commit(self._commits)
        began = _cpu_seconds()
        # A crash may have come between the checkpoint and the networks.
        self._save(folder)
        for report in self._work(jobs):
            self._cpu_seconds, began = self._cpu_seconds + _cpu_seconds() - began, _cpu_seconds()
            self._save(folder)
            yield f"{self._cpu_seconds / 3600:5.2f} core-hours  {report}"
        (folder / CHECKPOINT).unlink()

    def _save(self, folder: Path) -> None:
        draft = folder / f"{CHECKPOINT}.draft"
        draft.write_bytes(pickle.dumps(self))
        draft.replace(folder / CHECKPOINT)
        self._publish(folder)

    def _publish(self, folder: Path) -> None:
        """The networks so far, for the gate to play or another run to start from."""
        Networks(self._learner.model(), self._guesser).save(folder)
        if self._has_guesser:
            (folder / gate.EXPLOITERS_FOLDER).mkdir(exist_ok=True)
            Networks(self._exploiters[-1], self._guesser).save(folder / gate.EXPLOITERS_FOLDER)
        save_manifest(folder, self._manifest(folder))

    def _work(self, jobs: int) -> Iterator[str]:
        recipe = self.recipe
        while len(self._mimics) < len(_MIMICKED):
            yield self._add_a_mimic()
        while len(self._exploiters) < recipe.generations:
            until = recipe.rounds * (len(self._exploiters) + 1) // recipe.generations
            yield self._self_play(until, jobs) if self._learner.rounds < until else self._exploit(jobs)
        if not self._has_guesser:
            yield self._train_the_guesser()

    def _add_a_mimic(self) -> str:
        styles = _MIMICKED[len(self._mimics)]
        mimic, losses = mimic_of(styles, untrained(self._rng), self.recipe.mimic_deals, self._seed())
        self._mimics.append(mimic)
        return f"mimic of {', '.join(styles)}: loss {losses[-1]:.3f}"

    def _members(self) -> list[Model]:
        earlier_self, exploiter = map(self._one_of, (self._selves, self._exploiters or self._selves))
        return [earlier_self, _policy_of(exploiter), *self._mimics]

    def _one_of(self, models: Sequence[Model]) -> Model:
        return models[int(self._rng.integers(len(models)))]

    def _self_play(self, until: int, jobs: int) -> str:
        recipe, learner = self.recipe, self._learner
        rates, curiosities = (
            (recipe.first_rate, recipe.last_rate),
            (recipe.first_curiosity, recipe.last_curiosity),
        )
        before = learner.rounds
        self._stretch(learner, self._members, until, recipe.rounds, rates, curiosities, jobs)
        if learner.rounds // _ROUNDS_A_SELF > before // _ROUNDS_A_SELF:
            self._selves.append(_policy_of(learner.model()))
        # On the same deals each time, so that the figures can be compared.
        lead = duel(learner.model(), shipped().model, recipe.tables, recipe.seed)
        progress = f"round {learner.rounds} of {recipe.rounds}, {learner.deals} deals"
        return f"{progress}: critic's error {learner.critics_error:.3f}, {lead} against the shipped policy"

    def _exploit(self, jobs: int) -> str:
        """A copy of the policy learns to beat it, and nothing else."""
        recipe, target = self.recipe, self._learner.model()
        rounds, curiosity = recipe.exploiter_rounds, recipe.last_curiosity
        learner = self._exploiter = self._exploiter or Learner(target, 1, curiosity, recipe, self._seed())
        rates = recipe.exploiter_rate, recipe.last_rate
        self._stretch(
            learner, lambda: [_policy_of(target)], rounds, rounds, rates, (curiosity, curiosity), jobs
        )
        is_done = learner.rounds == rounds
        lead = duel(learner.model(), target, recipe.tables * (8 if is_done else 1), recipe.seed + 1)
        if is_done:
            self._exploiters, self._exploiter = [*self._exploiters, learner.model()], None
            found = {"after_round": self.rounds_done, "lead": str(lead), "habits": lead.habits}
            self._exploits.append({**found, "deals": learner.deals})
        return f"exploiter, round {learner.rounds} of {rounds}: {lead} against its target"

    def _stretch(
        self,
        learner: Learner,
        members: Callable[[], Sequence[Model]],
        until: int,
        rounds: int,
        rates: tuple[float, float],
        curiosities: tuple[float, float],
        jobs: int,
    ) -> None:
        end = min(until, learner.rounds + _ROUNDS_A_STRETCH)
        with _side_by_side(min(jobs, self.recipe.actors)) as side_by_side:
            for done in trange(learner.rounds, end, unit="round", leave=False, disable=None):
                rate, curiosity = (float(np.interp(done, (0, rounds), ends)) for ends in (rates, curiosities))
                learner.learn_a_round(members(), rate, curiosity, side_by_side)

    def _train_the_guesser(self) -> str:
        players = Players(self._learner.model(), self._members())
        self._guesser, losses = trained_guesser(
            players, self._guesser, self.recipe.guesser_rounds, self._seed()
        )
        self._has_guesser = True
        return f"guesser: loss {losses[-1]:.3f}"

    def _seed(self) -> int:
        return int(self._rng.integers(1 << 31))

    def _manifest(self, folder: Path) -> Manifest:
        changed = dict(sorted(asdict(self.recipe).items() - asdict(Recipe()).items()))
        if self.start:
            changed["start_from"] = "START"
        if not self._has_guesser:
            changed["stop_at"] = self.rounds_done
        options = "".join(f" {option_of(name)} {value}" for name, value in changed.items())
        return {
            "sha256": hashes_in(folder),
            "commits": self._commits,
            "command": f"scripts/train FOLDER{options}",
            "recipe": asdict(self.recipe),
            "started_from": self.start or FROM_NOTHING,
            "rounds_done": self.rounds_done,
            "deals": self._learner.deals,
            "core_hours": round(self._cpu_seconds / 3600, 2),
            "machine": f"{platform.machine()}, {jax.devices()[0].device_kind}",
            "versions": {name: version(name) for name in ("jax", "optax", "numpy")},
            "exploiters": self._exploits,
            "arena": {},
            "objections": gate.objections({}),
        }


def _policy_of(model: Model) -> Model:
    return model._replace(critic=[])


@contextmanager
def _side_by_side(jobs: int) -> Iterator[Map]:
    """The processes end with the block, and only then is their time counted."""
    if jobs == 1:
        yield map
        return
    with Children(jobs) as pool:
        yield pool.map


def _cpu_seconds() -> float:
    return sum(os.times()[:4])
