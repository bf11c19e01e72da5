"""Where every shuffle and draw of the site comes from."""

import random


def dice() -> random.Random:
    """The operating system's, so that no deal can be worked out from the ones before."""
    return random.SystemRandom()
