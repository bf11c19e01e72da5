"""Whether this process can take another match. A full one declines it, to keep the running ones quick."""

import time
from collections import deque

from django.conf import settings

from games.refusals import Code, Refused

# Past this share of a core, requests begin to queue.
_MOST_CPU = 0.65
_CPU_OVER_SECONDS = 3
NOTE_SECONDS = 0.25
# So few matches are not what keeps a process busy, and declining one more would not help.
_FEW_MATCHES = 40

_samples: deque[tuple[float, float, int]] = deque()
_is_full = False


def note(matches: int) -> None:
    """Takes the number of matches that have pages on this process. To be called every `NOTE_SECONDS`."""
    global _is_full
    now, cpu = time.monotonic(), time.process_time()
    _samples.append((now, cpu, matches))
    while len(_samples) > 2 and now - _samples[1][0] >= _CPU_OVER_SECONDS:
        _samples.popleft()
    then, cpu_then, matches_then = _samples[0]
    # Matches that have only just begun have not cost their share yet.
    expected = (cpu - cpu_then) * max(1, matches / max(matches_then, _FEW_MATCHES))
    is_busy = matches >= _FEW_MATCHES and expected > _MOST_CPU * (now - then)
    _is_full = is_busy or matches >= settings.MOST_MATCHES


def check() -> None:
    if _is_full:
        raise Refused(Code.SERVER_FULL)
