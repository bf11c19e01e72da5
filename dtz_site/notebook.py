"""What the server notes beside its database: the owner's settings, and how its chores last went.

They are files, because they are needed when the database is down, and must not all go into a backup.
"""

import fcntl
import json
import os
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from enum import StrEnum
from pathlib import Path
from typing import Any, NamedTuple

from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext as _

from . import Trouble, console, environment


def folder() -> Path:
    return Path(settings.DATA_DIR, "notebook")


def open_folder() -> Path:
    folder().mkdir(mode=0o700, exist_ok=True)
    return folder()


def read(name: str) -> dict[str, Any]:
    with suppress(OSError, ValueError):
        return dict(json.loads((folder() / name).read_bytes()))
    return {}


def write(name: str, content: Mapping[Any, Any]) -> None:
    """Whole or not at all, and readable by its owner alone."""
    with tempfile.TemporaryDirectory(dir=open_folder()) as drafts:
        draft = Path(drafts, name)
        draft.touch(0o600)
        with draft.open("w") as file:
            json.dump(content, file)
            file.flush()
            os.fsync(file)
        draft.replace(folder() / name)


def erase(name: str) -> None:
    (folder() / name).unlink(missing_ok=True)


@contextmanager
def taking_turns(lock: Path) -> Iterator[None]:
    """Among the processes that share the data folder."""
    with lock.open("w") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield


class Setting(StrEnum):
    """From the environment, or else from the admin's forms."""

    BACKUP_TO = "DTZ_BACKUP_TO"
    BACKUP_PHRASE = "DTZ_BACKUP_PHRASE"
    ALERT_URLS = "DTZ_ALERT_URLS"
    ALERT_LANGUAGE = "DTZ_ALERT_LANGUAGE"
    MONITOR_URL = "DTZ_MONITOR_URL"

    @property
    def is_fixed(self) -> bool:
        return bool(environment.text(self))

    def get(self) -> str:
        return environment.text(self) or str(read("settings").get(self, ""))


def store(values: Mapping[Setting, str]) -> None:
    with taking_turns(open_folder() / "settings.lock"):
        write("settings", {**read("settings"), **values})


class Chore(NamedTuple):
    """Something that is done with nobody watching, so that its failure is kept until it next succeeds."""

    name: str

    @property
    def _page(self) -> str:
        return f"{self.name}.failed"

    def failed(self, trouble: Trouble) -> None:
        words = {code: console.in_language(code, trouble) for code, _name in settings.LANGUAGES}
        with suppress(OSError):
            # A full disk still takes an empty file.
            (open_folder() / self._page).touch(0o600)
            write(self._page, {**words, "detail": trouble.detail})

    def succeeded(self) -> None:
        erase(self._page)

    def failure(self) -> Trouble | None:
        if not (folder() / self._page).exists():
            return None
        noted = read(self._page)
        words = noted.get(translation.get_language() or "") or _("The disk seems to be full.")
        return Trouble(words, noted.get("detail", ""))
