"""Programs that some tests need."""

import os
import shutil
from pathlib import Path

import pytest


def find(*names):
    """Skips the test if none of them is installed. With CI set, fails it."""
    postgres = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin")), reverse=True)
    search = os.pathsep.join([os.environ.get("PATH", ""), *postgres, "/usr/sbin"])
    for name in names:
        if path := shutil.which(name, path=search):
            return path
    complain = pytest.fail if os.environ.get("CI") else pytest.skip
    return complain(f"{names[0]} is not installed")
