"""The arena's verdict on a run's networks, as the site would play them."""

import hashlib
import os
from functools import cache
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from games.arena import command
from games.bots import hard
from games.bots.learned.network import GUESSER_FILE, MODEL_FILE, Networks
from games.engine import Cards, View

MANIFEST, EXPLOITERS_FOLDER = "manifest.json", "exploiter"
MATCHES_TO_SHIP = 2000
_RUN = "DTZ_TRAINING_RUN"
_CANDIDATE, _EXPLOITER = "training.gate:candidate", "training.gate:exploiter"
# The lowest share of matches against the shipped networks, and the highest that an exploiter may have.
_NO_WEAKER, _MOST_EXPLOITED = 0.5, 0.55
_ROWS = 6


class Contest(NamedTuple):
    challenger: str
    opponent: str
    share_of_the_matches: float
    options: str = "--players 2 --players 4"


CONTESTS = {
    "against the shipped": Contest(_CANDIDATE, "hard", 1),
    "against normal": Contest(_CANDIDATE, "normal", 0.5),
    "against normal, regional": Contest(_CANDIDATE, "normal", 0.5, "--players 2 --players 4 --regional"),
    "its exploiter": Contest(_EXPLOITER, _CANDIDATE, 0.25),
}


@cache
def _networks(folder: str) -> Networks:
    return Networks.load(Path(os.environ[_RUN], folder))


def candidate(view: View, rng: Random) -> Cards:
    return hard.choose(view, rng, _networks(""))


def exploiter(view: View, rng: Random) -> Cards:
    return hard.choose(view, rng, _networks(EXPLOITERS_FOLDER))


def play(contest: Contest, folder: Path, matches: int, seed: int, jobs: int) -> dict[str, Any]:
    a_row = max(1, -(-int(matches * contest.share_of_the_matches) // _ROWS))
    arguments = f"{contest.challenger} {contest.opponent} {contest.options} --matches {a_row} --seed {seed}"
    # The arena's processes find the networks by it.
    os.environ[_RUN] = str(folder.absolute())
    figures = command.figures([*arguments.split(), "--jobs", str(jobs)])
    rows = {
        f"{row['mode']}, {row['players']} players": (row["matches"], row["match_wins"]["value"])
        for row in figures["results"]
    }
    played = sum(count for count, _share in rows.values())
    return {
        "command": f"dtz arena {arguments}",
        "matches": played,
        "match_wins": round(sum(count * share for count, share in rows.values()) / played, 4),
        "by_game": {name: round(share, 3) for name, (_count, share) in rows.items()},
        "ms_a_decision": round(figures["cpu_ms"][contest.challenger]["mean"], 1),
    }


def hashes_in(folder: Path) -> dict[str, str]:
    """They tie a manifest's verdict to the very files."""
    return {
        name: hashlib.sha256((folder / name).read_bytes()).hexdigest() for name in (MODEL_FILE, GUESSER_FILE)
    }


def objections(results: dict[str, Any]) -> list[str]:
    """Why the networks should not be shipped."""
    if "its exploiter" not in results:
        return ["they have not been through the gate"]
    against, exploited = results["against the shipped"], results["its exploiter"]["match_wins"]
    found = {
        f"only {against['matches']} matches were played against the shipped": against["matches"]
        < MATCHES_TO_SHIP,
        f"they win {against['match_wins']:.1%} against the shipped": against["match_wins"] < _NO_WEAKER,
        f"their exploiter wins {exploited:.1%}": exploited > _MOST_EXPLOITED,
    }
    return [objection for objection, holds in found.items() if holds]
