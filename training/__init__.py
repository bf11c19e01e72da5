"""Self-play training of the model behind the `hard` bot. Run it with `python -m training`."""

import games.bots  # noqa: F401  (limits NumPy to one thread before it loads)
