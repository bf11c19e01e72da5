"""Train the policy, the critic and the guesser into a folder, and judge them in the arena.

Ctrl-C stops it. Run it again with the same folder to go on.
"""

import argparse
import math
import os
import shlex
import shutil
import sys
from dataclasses import fields
from pathlib import Path

from games.bots.learned.network import GUESSER_FILE, MODEL_FILE, SHIPPED

from . import gate
from .manifest import MANIFEST, manifest_in
from .opening import Refusal, begun, check_trained, resumed
from .recipe import Recipe, option_of
from .run import CHECKPOINT, FROM_NOTHING, Run

_SHIPPED_FILES = (MODEL_FILE, GUESSER_FILE, MANIFEST)


def main(argv: list[str]) -> int:
    parser = _parser()
    options = parser.parse_args(argv)
    try:
        run = _run_for(options)
    except (Refusal, OSError) as refusal:
        parser.error(str(refusal))
    stopped = f"Stopped. To go on: {_command_to_go_on(options)}"
    try:
        if run and not _train(run, options):
            print(stopped)
            return 0
        for report in gate.stretches(options.folder, options.gate_matches, options.jobs):
            print(report, flush=True)
    except KeyboardInterrupt:
        print(stopped, flush=True)
        # An interrupted JAX goes on compiling, and crashes a Python that shuts down in order.
        os._exit(130)
    if objections := manifest_in(options.folder)["objections"]:
        print(f"The networks in {options.folder} are not fit to ship: {'; '.join(objections)}.")
        print(gate.TERMS)
        return 1
    if options.ship:
        for name in _SHIPPED_FILES:
            shutil.copy(options.folder / name, SHIPPED)
    print(f"They passed the gate, and {'are shipped' if options.ship else '--ship puts them in place'}.")
    return 0


def _command_to_go_on(options: argparse.Namespace) -> str:
    """The folder keeps the recipe, but not the size of the gate."""
    words = ["scripts/train", str(options.folder)]
    if options.gate_matches != gate.MATCHES_TO_SHIP:
        words += ["--gate-matches", str(options.gate_matches)]
    return shlex.join(words)


def _train(run: Run, options: argparse.Namespace) -> bool:
    """Whether it got to the end."""
    for report in run.stretches(options.folder, options.jobs):
        print(report, flush=True)
        if run.rounds_done >= options.stop_at:
            return False
    return True


def _run_for(options: argparse.Namespace) -> Run | None:
    """None if only the gate is left."""
    folder, start = options.folder, options.start_from
    chosen = {each.name: vars(options)[each.name] for each in fields(Recipe) if each.name in options}
    if options.jobs < 1 or min(options.stop_at, options.gate_matches) < 0:
        raise Refusal("--jobs must be at least 1, and --stop-at and --gate-matches at least 0.")
    if (folder / CHECKPOINT).exists():
        run = resumed(folder, chosen, start)
        print(f"Going on from round {run.rounds_done} of {run.recipe.rounds}.", flush=True)
    elif (folder / gate.EXPLOITERS_FOLDER).is_dir():
        check_trained(folder, chosen, start)
        print(f"The networks are trained. Going on to a gate of {options.gate_matches} matches.", flush=True)
        return None
    elif options.ship:
        raise Refusal(f"{folder} holds no run to ship.")
    else:
        run = begun(folder, chosen, start)
        print(f"A new run of {run.recipe.rounds} rounds, from {start or FROM_NOTHING}.", flush=True)
    return run


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="scripts/train", description=__doc__)
    add = parser.add_argument
    add("folder", type=Path, help="for the checkpoint, the networks and their manifest")
    add("--start-from", type=Path, metavar="FOLDER", help="earlier networks (default: random weights)")
    add("--jobs", type=int, default=os.cpu_count() or 1, help="processes; they change no result (one a core)")
    add(
        "--stop-at",
        type=int,
        default=math.inf,
        metavar="ROUND",
        help="or at the next save; they are 50 apart",
    )
    add(
        "--gate-matches",
        type=int,
        default=gate.MATCHES_TO_SHIP,
        metavar="N",
        help="against the shipped networks; fewer are played against the others (%(default)s)",
    )
    add("--ship", action="store_true", help="if they pass the gate, make them the hard bot's")
    add = parser.add_argument_group("the recipe", argument_default=argparse.SUPPRESS).add_argument
    for each in fields(Recipe):
        meaning = f"{each.metadata['meaning']} ({each.default})"
        add(option_of(each.name), type=type(each.default), metavar="N", help=meaning)
    return parser


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
