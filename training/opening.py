"""Finds the run that a folder holds, or begins one there."""

import pickle
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

from .manifest import MANIFEST, Manifest, hashes_in, manifest_in
from .recipe import Recipe, option_of
from .run import CHECKPOINT, FROM_NOTHING, Run


class Refusal(Exception):
    """Says what to do instead."""


def resumed(folder: Path, chosen: dict[str, Any], start: Path | None) -> Run:
    try:
        run = Run.saved_in(folder)
    except (pickle.UnpicklingError, EOFError):
        raise Refusal(
            f"{folder / CHECKPOINT} is damaged. Use a new folder, with --start-from {folder}."
        ) from None
    _refuse_changes(folder, asdict(run.recipe), run.start, chosen, start)
    return run


def check_trained(folder: Path, chosen: dict[str, Any], start: Path | None) -> None:
    manifest = _whole(folder)
    started = manifest["started_from"]
    _refuse_changes(folder, manifest["recipe"], None if started == FROM_NOTHING else started, chosen, start)


def _refuse_changes(
    folder: Path, saved: dict[str, Any], started: Manifest | None, chosen: dict[str, Any], start: Path | None
) -> None:
    others = [f"{option_of(name)} {saved[name]}" for name in chosen if chosen[name] != saved[name]]
    if start and _whole(start)["sha256"] != (started and started["sha256"]):
        others.append("another start")
    if others:
        raise Refusal(f"{folder} holds a run with {', '.join(others)}. Leave that out, or use a new folder.")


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


def _whole(folder: Path) -> Manifest:
    """Its manifest, if that is of the networks beside it."""
    try:
        listed = (manifest := manifest_in(folder))["sha256"]
    except (ValueError, KeyError):
        raise Refusal(f"{folder / MANIFEST} is damaged.") from None
    if listed != hashes_in(folder):
        raise Refusal(f"The networks in {folder} are not those that its manifest lists.")
    return manifest
