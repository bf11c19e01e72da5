"""Puts uv into FOLDER/bin with nothing but the standard library: Debian's Python has neither pip nor venv."""

import hashlib
import importlib.util
import io
import json
import platform
import subprocess
import sys
import urllib.request
import zipfile
from pathlib import Path
from urllib.parse import urljoin

VERSION = "0.13.15"
INDEX = "https://pypi.org/simple/uv/"


def with_pip(folder: Path) -> bool:
    """Tried first, because pip knows the mirror that the user has set."""
    install = [
        sys.executable,
        "-m",
        "pip",
        "install",
        "--quiet",
        "--upgrade",
        "--target",
        str(folder),
        f"uv=={VERSION}",
    ]
    return (
        importlib.util.find_spec("pip") is not None and subprocess.run(install, check=False).returncode == 0
    )


def wheel_tags() -> tuple[str, str]:
    machine = platform.machine().lower()
    if sys.platform == "darwin":
        return "macosx", machine
    return "manylinux" if platform.libc_ver()[0] == "glibc" else "musllinux", machine


def from_index(folder: Path) -> None:
    listing = urllib.request.Request(INDEX, headers={"Accept": "application/vnd.pypi.simple.v1+json"})
    wanted = (f"uv-{VERSION}-", *wheel_tags())
    with urllib.request.urlopen(listing, timeout=120) as response:
        wheels = [
            file for file in json.load(response)["files"] if all(tag in file["filename"] for tag in wanted)
        ]
    if not wheels:
        sys.exit("There is no uv for this machine on PyPI. Install uv yourself, then run this again.")
    with urllib.request.urlopen(urljoin(INDEX, wheels[0]["url"]), timeout=300) as response:
        wheel = response.read()
    if hashlib.sha256(wheel).hexdigest() != wheels[0]["hashes"]["sha256"]:
        sys.exit("The download of uv was damaged. Run this again.")
    program = folder / "bin" / "uv"
    program.parent.mkdir(parents=True, exist_ok=True)
    program.write_bytes(zipfile.ZipFile(io.BytesIO(wheel)).read(f"uv-{VERSION}.data/scripts/uv"))
    program.chmod(0o755)


if __name__ == "__main__":
    target = Path(sys.argv[1])
    try:
        if not with_pip(target):
            from_index(target)
    except OSError as error:
        sys.exit(f"Could not download uv: {error}")
