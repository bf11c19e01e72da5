"""Finds the run that a folder holds, or begins one there."""

import json
import pickle
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

from .gate import MANIFEST, hashes_in
from .recipe import Recipe, option_of
from .run import CHECKPOINT, Run


class Refusal(Exception):
    """Says what to do instead."""


def resumed(folder: Path, chosen: dict[str, Any], start: Path | None) -> Run:
    try:
        run = Run.saved_in(folder)
    except (pickle.UnpicklingError, EOFError):
        raise Refusal(
            f"{folder / CHECKPOINT} is damaged. Use a new folder, with --start-from {folder}."
        ) from None
    saved = asdict(run.recipe)
    others = [f"{option_of(name)} {saved[name]}" for name in chosen if chosen[name] != saved[name]]
    if start and _whole(start) != (run.start and run.start["sha256"]):
        others.append("another start")
    if others:
        raise Refusal(f"{folder} holds a run with {', '.join(others)}. Leave that out, or use a new folder.")
    return run


def begun(folder: Path, chosen: dict[str, Any], start: Path | None) -> Run:
    recipe = Recipe(**chosen)
    for each in fields(Recipe):
        least, most = each.metadata["least"], each.metadata["most"]
        if not least <= getattr(recipe, each.name) <= most:
            raise Refusal(f"{option_of(each.name)} must be from {least} to {most}.")
    if recipe.actors > recipe.tables:
        raise Refusal("There must be a table for each actor.")
    if folder.is_dir() and any(path.suffix != ".draft" for path in folder.iterdir()):
        raise Refusal(
            f"{folder} has files, but no run. Use a new folder; --start-from takes up old networks."
        )
    if start:
        _whole(start)
    folder.mkdir(parents=True, exist_ok=True)
    return Run(recipe, start)


def _whole(start: Path) -> dict[str, str]:
    """The hashes of networks that are those of their manifest, which becomes part of the new one."""
    try:
        listed = json.loads((start / MANIFEST).read_bytes())["sha256"]
    except (ValueError, KeyError):
        raise Refusal(f"{start / MANIFEST} is damaged.") from None
    if listed != (found := hashes_in(start)):
        raise Refusal(f"The networks in {start} are not those that its manifest lists.")
    return found
