"""Makes the networks of the `hard` bot. docs/bots.md describes the recipe; scripts/train runs it."""

import games.bots  # noqa: F401  (limits NumPy to one thread before it loads)
