"""The file that says how a folder's networks were made, and how they did at the gate."""

import hashlib
import json
import subprocess
from pathlib import Path
from typing import Any

from games.bots.learned.network import GUESSER_FILE, MODEL_FILE

MANIFEST = "manifest.json"

Manifest = dict[str, Any]


def manifest_in(folder: Path) -> Manifest:
    manifest: Manifest = json.loads((folder / MANIFEST).read_bytes())
    return manifest


def save_manifest(folder: Path, manifest: Manifest) -> None:
    draft = folder / f"{MANIFEST}.draft"
    draft.write_text(json.dumps(manifest, indent=2) + "\n")
    draft.replace(folder / MANIFEST)


def hashes_in(folder: Path) -> dict[str, str]:
    """They tie a manifest's verdict to the very files."""
    return {
        name: hashlib.sha256((folder / name).read_bytes()).hexdigest() for name in (MODEL_FILE, GUESSER_FILE)
    }


def with_this_commit(commits: list[str]) -> list[str]:
    command = ["git", "describe", "--always", "--dirty", "--exclude", "*"]
    described = subprocess.run(
        command, cwd=Path(__file__).parent, capture_output=True, text=True, check=False
    )
    return list(dict.fromkeys([*commits, described.stdout.strip() or "unknown"]))
