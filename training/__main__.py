"""Train the policy, the critic and the guesser into a folder, and judge them in the arena.

Ctrl-C stops it. Run it again with the same folder to go on.
"""

import argparse
import math
import os
import shutil
import sys
from dataclasses import asdict, fields
from pathlib import Path

from games.bots.learned.network import GUESSER_FILE, MODEL_FILE, SHIPPED

from .gate import MANIFEST
from .recipe import Recipe
from .run import CHECKPOINT, Run

_SHIPPED_FILES = (MODEL_FILE, GUESSER_FILE, MANIFEST)


def main(argv: list[str]) -> int:
    parser = _parser()
    options = parser.parse_args(argv)
    try:
        run = _run_for(options)
    except ValueError as refusal:
        parser.error(str(refusal))
    stopped = f"Stopped. To go on: scripts/train {options.folder}"
    try:
        for report in run.stretches(options.folder, options.jobs):
            print(report, flush=True)
            if run.rounds_done >= options.stop_at:
                print(stopped)
                return 0
    except KeyboardInterrupt:
        print(stopped, flush=True)
        # An interrupted JAX goes on compiling, and crashes a Python that shuts down in order.
        os._exit(130)
    if objections := run.manifest(options.folder)["objections"]:
        print(f"The networks in {options.folder} are not fit to ship: {'; '.join(objections)}.")
        return 1
    if options.ship:
        for name in _SHIPPED_FILES:
            shutil.copy(options.folder / name, SHIPPED)
    print(f"They passed the gate, and {'are shipped' if options.ship else '--ship puts them in place'}.")
    return 0


def _run_for(options: argparse.Namespace) -> Run:
    folder, start = options.folder, options.start_from
    chosen = {each.name: vars(options)[each.name] for each in fields(Recipe) if each.name in options}
    for each in fields(Recipe):
        if not each.metadata["least"] <= chosen.get(each.name, each.default) < 1 << 31:
            raise ValueError(f"--{each.name.replace('_', '-')} must be from {each.metadata['least']} to 2^31")
    if options.jobs < 1 or chosen.get("actors", 1) > chosen.get("tables", Recipe.tables):
        raise ValueError("there must be at least one job, and a table for each actor")
    if (folder / CHECKPOINT).exists():
        run = Run.saved_in(folder)
        if chosen.items() - asdict(run.recipe).items() or (start and not run.start):
            raise ValueError(f"{folder} holds a run with other choices. Leave them out, or use a new folder.")
        return run
    if folder.exists() and (folder.is_file() or any(path.suffix != ".draft" for path in folder.iterdir())):
        raise ValueError(f"{folder} is not empty. Use a new folder.")
    if start and not all((start / name).is_file() for name in _SHIPPED_FILES):
        raise ValueError(f"{start} must hold {', '.join(_SHIPPED_FILES)}")
    folder.mkdir(parents=True, exist_ok=True)
    return Run(Recipe(**chosen), start)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="scripts/train", description=__doc__)
    add = parser.add_argument
    add("folder", type=Path, help="for the checkpoint, the networks and their manifest")
    add("--start-from", type=Path, metavar="FOLDER", help="earlier networks (default: random weights)")
    add("--jobs", type=int, default=os.cpu_count() or 1, help="processes; they change no result (one a core)")
    add("--stop-at", type=int, default=math.inf, metavar="ROUND", help="at the first save from this round on")
    add("--ship", action="store_true", help="if they pass the gate, make them the hard bot's")
    add = parser.add_argument_group("the recipe", argument_default=argparse.SUPPRESS).add_argument
    for each in fields(Recipe):
        meaning = f"{each.metadata['meaning']} ({each.default})"
        add(f"--{each.name.replace('_', '-')}", type=type(each.default), metavar="N", help=meaning)
    return parser


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
