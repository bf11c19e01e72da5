"""Tells the owner once when a check turns bad and once when it is well, and pings a monitor while all is.

Every serving process watches, since any may be the one that dies. That an alert was sent is an empty file,
which only one of them can create or remove, and which a full disk still takes.
"""

import logging
import os
import threading
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from django.conf import settings
from django.db import connection
from django.utils import translation
from django.utils.translation import gettext as _

from dtz_site import Trouble, errands, notebook
from dtz_site.notebook import Setting

from . import alerts
from .alerts import Channel
from .checkup import examine
from .findings import Finding, Level

logger = logging.getLogger(__name__)

LOOK_SECONDS = 15
# So that a restart or a slow moment wakes nobody.
_BAD_LOOKS, _WELL_LOOKS = 3, 2
_LOOKS_A_PING, _MOST_TURNS_SKIPPED = 4, 20
_PATIENCE_SECONDS = 5


def keep(stop: threading.Event) -> None:
    with suppress(OSError):
        notebook.open_folder()
    watch = Watch()
    while not stop.wait(LOOK_SECONDS):
        try:
            watch.look()
        except Exception:
            logger.exception("The site's health can't be read")
        finally:
            connection.close()


class Watch:
    def __init__(self) -> None:
        self._well_looks = 0
        self._bad_looks: Counter[str] = Counter()
        self._couriers: dict[Channel, _Courier] = {}
        self._unrecorded: set[Path] = set()

    def look(self) -> None:
        channels, monitor = alerts.channels(), Setting.MONITOR_URL.get()
        if not channels and not monitor:
            return
        with translation.override(alerts.language()):
            findings = [
                each for each in examine(settings.PUBLIC_URL, _PATIENCE_SECONDS) if each.part != "alerts"
            ]
            self._bad_looks = Counter(
                {each.part: self._bad_looks[each.part] + 1 for each in findings if each.is_bad}
            )
            for channel in channels:
                self._tell(channel, findings)
        # A report is no sign that the server is ill.
        self._well_looks = 0 if self._bad_looks.keys() - {"reports"} else self._well_looks + 1
        if monitor and self._well_looks % _LOOKS_A_PING == 1:
            threading.Thread(target=_ping, args=[monitor], name="courier", daemon=True).start()

    def _tell(self, channel: Channel, findings: list[Finding]) -> None:
        told = {
            each: _Told(notebook.folder() / f"told-{channel.key}-{each.part}", self._unrecorded)
            for each in findings
        }
        for each in findings:
            if each.is_bad:
                told[each].renew()
        if not (courier := self._couriers.setdefault(channel, _Courier(channel))).is_free():
            return
        bad = [each for each in findings if each.is_bad and self._bad_looks[each.part] >= _BAD_LOOKS]
        well = [each for each in findings if each.part not in self._bad_looks and each.level != Level.SKIP]
        bad, well = [each for each in bad if told[each].make()], [each for each in well if told[each].lapse()]

        def take_back() -> None:
            for each in bad:
                told[each].remove()
            for each in well:
                told[each].make()

        if bad or well:
            courier.go(*_message(bad, well), take_back)


def _ping(url: str) -> None:
    try:
        alerts.ping(url)
    except Trouble:
        logger.warning("The outside monitor did not take a ping")


def _message(bad: list[Finding], well: list[Finding]) -> tuple[str, str]:
    troubles = [_("⚠️ %(label)s: %(text)s") % _words_of(each) + f"\n{each.remedy}" for each in bad]
    # A fault also ends when what failed is switched off.
    again, no_more = _("✅ %(label)s, well again: %(text)s"), _("ℹ️ %(label)s, no longer failing: %(text)s")
    reliefs = [(again if each.level == Level.OK else no_more) % _words_of(each) for each in well]
    title = _("打筒子: the site needs your attention") if troubles else _("打筒子: a fault has ended")
    return title, alerts.signed([*troubles, *reliefs])


def _words_of(finding: Finding) -> dict[str, str]:
    return {"label": finding.label, "text": finding.text}


class _Told:
    """That one channel was told of one part's trouble. Its time is when any process last saw that trouble."""

    def __init__(self, path: Path, unrecorded: set[Path]) -> None:
        # A disk that has turned read-only must not silence us. Each process then tells once.
        self._path, self._unrecorded = path, unrecorded

    def make(self) -> bool:
        if self._path in self._unrecorded:
            return False
        try:
            notebook.open_folder()
            self._path.touch(0o600, exist_ok=False)
        except FileExistsError:
            return False
        except OSError:
            self._unrecorded.add(self._path)
        return True

    def renew(self) -> None:
        with suppress(OSError):
            os.utime(self._path, (time.time(), time.time()))

    def lapse(self) -> bool:
        with suppress(OSError):
            if abs(time.time() - self._path.stat().st_mtime) < _WELL_LOOKS * LOOK_SECONDS:
                return False
        return self.remove()

    def remove(self) -> bool:
        if self._path in self._unrecorded:
            self._unrecorded.remove(self._path)
            return True
        try:
            self._path.unlink()
        except OSError:
            return False
        return True


class _Courier:
    """One for each service, so that a slow one holds up no other. It rests ever longer after failures."""

    def __init__(self, channel: Channel) -> None:
        self._channel = channel
        self._thread: threading.Thread | None = None
        self._failures = self._turns_to_skip = 0

    def is_free(self) -> bool:
        if self._thread and self._thread.is_alive():
            return False
        self._turns_to_skip -= 1
        return self._turns_to_skip < 0

    def go(self, title: str, body: str, on_failure: Callable[[], None]) -> None:
        def run() -> None:
            try:
                self._channel.send(title, body)
                self._failures = 0
            except Trouble as trouble:
                logger.warning("An alert did not get through to %s", self._channel.name)
                on_failure()
                # A service that is only slow may have passed it on, and must not be flooded.
                rest = _MOST_TURNS_SKIPPED if isinstance(trouble, errands.TimedOut) else 2**self._failures - 1
                self._turns_to_skip = min(rest, _MOST_TURNS_SKIPPED)
                self._failures += 1

        self._thread = threading.Thread(target=run, name="courier", daemon=True)
        self._thread.start()
