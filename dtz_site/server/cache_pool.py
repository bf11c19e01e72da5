"""The cache's connections to Redis."""

import time
from typing import Any

import redis

_REST_SECONDS = 2

_pools: dict[str, redis.ConnectionPool] = {}


class SharedPool(redis.ConnectionPool):
    """One for the process, where Django would make one for each request.

    After a failure it fails at once for a while, so that a frozen Redis costs one wait and not one a caller.
    """

    _resting_until = 0.0

    @classmethod
    def from_url(cls, url: str, **options: Any) -> Any:
        """By the address alone: the options are the same each time, and need not be hashable."""
        return _pools.get(url) or _pools.setdefault(url, super().from_url(url, **options))

    def get_connection(self, *args: Any, **kwargs: Any) -> Any:
        if time.monotonic() < self._resting_until:
            raise redis.ConnectionError("Redis failed a moment ago")
        try:
            return super().get_connection(*args, **kwargs)
        except redis.RedisError:
            self._resting_until = time.monotonic() + _REST_SECONDS
            raise
