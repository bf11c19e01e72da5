"""Seeds the site's dice, in the tests' own process and in those that they start.

The seed is kept in a file, so that a site that serves many tests starts afresh with each.
"""

import os
import random
import tempfile
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

from games import chance

_FILE = "TEST_SEED_FILE"

system_dice = chance.dice


@contextmanager
def seeding():
    """Gives a function that sets the seed, here and in every process that is started inside the block."""
    with tempfile.TemporaryDirectory(prefix="dtz-seed-") as folder:
        draft, path = Path(folder, "draft"), Path(folder, "seed")

        def set_seed(seed):
            draft.write_text(str(seed))
            draft.replace(path)

        set_seed("")
        os.environ[_FILE] = str(path)
        follow_the_seed("tests")
        try:
            yield set_seed
        finally:
            chance.dice = system_dice
            del os.environ[_FILE]


def follow_the_seed(role):
    """Each role has a stream of its own, or a match's second deal would repeat its first."""
    if path := os.environ.get(_FILE):
        chance.dice = lambda: _stream(f"{role}/{Path(path).read_text()}")


@lru_cache(maxsize=1)
def _stream(seed):
    return random.Random(seed)
