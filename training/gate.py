"""The arena's verdict on a run's networks, as the site would play them.

It needs only the networks, and keeps its results in their manifest, so it can go on on another machine.
"""

import os
from collections.abc import Iterator
from functools import cache
from math import ceil
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from games.arena import command
from games.bots import hard
from games.bots.learned.network import Networks
from games.engine import MODES, Cards, View

from .manifest import manifest_in, save_manifest, with_this_commit

EXPLOITERS_FOLDER = "exploiter"
MATCHES_TO_SHIP = 2000
_RUN = "DTZ_TRAINING_RUN"
_CANDIDATE, _EXPLOITER = "training.gate:candidate", "training.gate:exploiter"
# The lowest share of matches against the shipped networks, and the highest that an exploiter may have.
_NO_WEAKER, _MOST_EXPLOITED = 0.5, 0.55
TERMS = (
    f"To pass, they must win {_NO_WEAKER:.0%} of {MATCHES_TO_SHIP} matches against the shipped, "
    f"and their exploiter at most {_MOST_EXPLOITED:.0%}."
)

Figures = dict[str, Any]


class Contest(NamedTuple):
    challenger: str
    opponent: str
    share_of_the_matches: float
    options: tuple[str, ...] = ()


CONTESTS = {
    "against the shipped": Contest(_CANDIDATE, "hard", 1),
    "its exploiter": Contest(_EXPLOITER, _CANDIDATE, 0.25),
    "against normal": Contest(_CANDIDATE, "normal", 0.5),
    "against normal, regional": Contest(_CANDIDATE, "normal", 0.5, ("--regional",)),
}
GAMES = {
    f"{mode}, {players} players": f"--mode {mode} --players {players}" for mode in MODES for players in (2, 4)
}


@cache
def _networks(folder: str) -> Networks:
    return Networks.load(Path(os.environ[_RUN], folder))


def candidate(view: View, rng: Random) -> Cards:
    return hard.choose(view, rng, _networks(""))


def exploiter(view: View, rng: Random) -> Cards:
    return hard.choose(view, rng, _networks(EXPLOITERS_FOLDER))


def stretches(folder: Path, matches: int, jobs: int) -> Iterator[str]:
    """Plays each game of which the manifest has too few matches, and says how it went once that is saved."""
    manifest = manifest_in(folder)
    arena = manifest["arena"]
    # The arena's processes find the networks by it.
    os.environ[_RUN] = str(folder.absolute())
    for name, contest in CONTESTS.items():
        seed = Random(f"{manifest['recipe']['seed']} {name}").randrange(1 << 31)
        wanted = ceil(matches * contest.share_of_the_matches / len(GAMES))
        by_game = arena[name]["by_game"] if name in arena else {}
        for game, options in GAMES.items():
            if wanted > (by_game[game]["matches"] if game in by_game else 0):
                by_game[game] = play(contest, f"{options} --matches {wanted} --seed {seed}", jobs)
                arena[name] = _together(by_game)
                manifest.update(commits=with_this_commit(manifest["commits"]), objections=objections(arena))
                save_manifest(folder, manifest)
                yield f"{name}, {game}: {_wins(by_game[game])}; so far, {_wins(arena[name])}"


def play(contest: Contest, options: str, jobs: int) -> Figures:
    arguments = [contest.challenger, contest.opponent, *contest.options, *options.split()]
    figures = command.figures([*arguments, "--jobs", str(jobs)])
    (row,) = figures["results"]
    wins, cpu = row["match_wins"], figures["cpu_ms"][contest.challenger]
    return {
        "command": f"dtz arena {' '.join(arguments)}",
        "matches": row["matches"],
        "match_wins": round(wins["value"], 4),
        "interval": f"{wins['low']:.3f} to {wins['high']:.3f}",
        "ms_a_decision": {"mean": round(cpu["mean"], 1), "worst": round(cpu["worst"])},
    }


def _together(by_game: dict[str, Figures]) -> Figures:
    matches = sum(game["matches"] for game in by_game.values())
    wins = sum(game["matches"] * game["match_wins"] for game in by_game.values())
    return {"matches": matches, "match_wins": round(wins / matches, 4), "by_game": by_game}


def _wins(figures: Figures) -> str:
    return f"wins {figures['match_wins']:.1%} of {figures['matches']} matches"


def objections(arena: dict[str, Figures]) -> list[str]:
    """Why the networks should not be shipped."""
    if not all(name in arena and arena[name]["by_game"].keys() == GAMES.keys() for name in CONTESTS):
        return ["they have not been through the gate"]
    against, exploited = arena["against the shipped"], arena["its exploiter"]["match_wins"]
    found = {
        f"only {against['matches']} matches were played against the shipped": against["matches"]
        < MATCHES_TO_SHIP,
        f"they win {against['match_wins']:.2%} against the shipped": against["match_wins"] < _NO_WEAKER,
        f"their exploiter wins {exploited:.1%}": exploited > _MOST_EXPLOITED,
    }
    return [objection for objection, holds in found.items() if holds]
