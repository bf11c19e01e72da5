"""A serving process has `dtz backup` do the work, at a low priority: when it is due, and when asked."""

import logging
import subprocess
import sys
import threading

from django.db import Error as DatabaseFault
from django.db import connection
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from dtz_site import Trouble, database

from . import local, outside

logger = logging.getLogger(__name__)

_LOOK_SECONDS, _LONGEST_PAUSE_SECONDS, _MOST_SECONDS = 60, 900, 3600
_asked_for: list[threading.Thread] = []
_asking = threading.Lock()


def keep(stop: threading.Event) -> None:
    pause = 0
    while not stop.wait(pause):
        has_failed = _is_due() and not _back_up("--nightly")
        pause = min(max(2 * pause, _LOOK_SECONDS), _LONGEST_PAUSE_SECONDS) if has_failed else _LOOK_SECONDS


def _is_due() -> bool:
    """Also by day: on a machine that was off in the night, and as soon as a new site has anything to lose."""
    try:
        is_first = local.newest() is None and database.holds_data()
        return is_first or local.is_missed(timezone.now()) or outside.is_behind()
    # A backup can be thinned out while it is looked at.
    except (DatabaseFault, OSError):
        return False
    finally:
        connection.close()


def back_up_now() -> threading.Thread:
    """A second tap joins the first."""
    with _asking:
        if not any(thread.is_alive() for thread in _asked_for):
            _asked_for[:] = [threading.Thread(target=_back_up, name="backup", daemon=True)]
            _asked_for[0].start()
        return _asked_for[0]


def _back_up(*options: str) -> bool:
    command = ["nice", sys.executable, "-P", "-m", "dtz_site", "backup", *options]
    try:
        subprocess.run(command, capture_output=True, errors="replace", timeout=_MOST_SECONDS, check=True)
    except (OSError, subprocess.SubprocessError) as fault:
        logger.error("The backup failed: %s", getattr(fault, "stderr", None) or fault)
        # It could not say why itself.
        if not (local.MAKING.failure() or outside.SENDING.failure()):
            local.MAKING.failed(Trouble(_("It was cut off."), fault))
        return False
    return True
