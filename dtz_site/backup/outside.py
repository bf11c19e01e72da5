"""Encrypted copies off this machine: sending, thinning and fetching them."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from django.conf import settings
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _

from dtz_site import Trouble, console, notebook
from dtz_site.notebook import Chore, Setting

from . import age, local, phrases
from .archive import checked_header, writing_to
from .storage import Storage

SENDING = Chore("sending")
_NAME = re.compile(r"dtz-(2\d{3}-\d\d-\d\d-\d{6})-([a-z]+)-([0-9a-f]{6})-([0-9a-f]{4})\.dtz\.age")
_TIME = "%Y-%m-%d-%H%M%S"


class Copy(NamedTuple):
    made: str
    kind: str
    site: str
    """From the secret key, so that a new site never thins out or hides an old one's copies."""
    database: str
    """New with each restore, so that a trial restore can be told from the site that goes on."""

    @classmethod
    def of(cls, backup: Path) -> "Copy":
        made = timezone.localtime(local.made_at(backup), timezone.get_default_timezone())
        return cls(
            f"{made:{_TIME}}", local.kind_of(backup), _mark("")[:6], _mark(local.database_made_at())[:4]
        )

    @property
    def name(self) -> str:
        return f"dtz-{'-'.join(self)}.dtz.age"

    @property
    def made_at(self) -> datetime:
        return datetime.strptime(self.made, _TIME).replace(tzinfo=timezone.get_default_timezone())


def _mark(fact: object) -> str:
    # The salt is in the names of stored copies, so it must never change.
    return salted_hmac("dtz_site.backup.outside", str(fact), algorithm="sha256").hexdigest()


def copies_in(storage: Storage) -> list[Copy]:
    """Oldest first."""
    return sorted(Copy(*found.groups()) for found in map(_NAME.fullmatch, storage.names()) if found)


def storage() -> Storage | None:
    if not (address := Setting.BACKUP_TO.get()):
        return None
    phrases.check(Setting.BACKUP_PHRASE.get())
    return usable(Storage.at(address))


def usable(place: Storage) -> Storage:
    if place.folder and place.folder.resolve().is_relative_to(settings.DATA_DIR):
        raise Trouble(_("That folder is inside the site's own data folder, and would be lost with it."))
    return place


def _destination() -> str:
    return _mark([Setting.BACKUP_TO.get(), Setting.BACKUP_PHRASE.get()])


def sent_up_to() -> datetime | None:
    """When the newest backup that the present storage holds was made."""
    sent = notebook.read("sent")
    return datetime.fromtimestamp(sent["made"], UTC) if sent.get("to") == _destination() else None


def note_what_is_there(names: list[str]) -> None:
    """Someone may have tidied the storage up."""
    if notebook.read("sent").get("name") not in names:
        notebook.erase("sent")


def is_behind() -> bool:
    if not Setting.BACKUP_TO.get() or not (newest := local.newest()):
        return False
    sent, needed = sent_up_to(), max(local.made_at(newest), local.database_made_at())
    return bool(SENDING.failure()) or not sent or sent < needed


def backup_to_send() -> Path:
    """One from before a restore may be of another site, and would pass for this one's newest."""
    newest = local.newest()
    return newest if newest and local.made_at(newest) >= local.database_made_at() else local.back_up_now()


def send(backup: Path) -> Storage | None:
    """Returns where it went, if there is anywhere."""
    try:
        if not (place := storage()):
            return None
        with writing_to(notebook.folder()), notebook.taking_turns(notebook.open_folder() / "sending.lock"):
            _send(backup, place)
    except Trouble as trouble:
        SENDING.failed(trouble)
        raise
    SENDING.succeeded()
    return place


def _send(backup: Path, place: Storage) -> None:
    copy, phrase, made_at = Copy.of(backup), Setting.BACKUP_PHRASE.get(), local.made_at(backup)
    checked_header(backup)
    encrypted = age.encrypt(backup.read_bytes(), phrase)
    # By another implementation of the format than the one that wrote it.
    age.decrypt(encrypted, phrase)
    place.put(copy.name, encrypted)
    if made_at >= (sent_up_to() or made_at):
        notebook.write("sent", {"to": _destination(), "made": made_at.timestamp(), "name": copy.name})
    for old in surplus([each for each in copies_in(place) if each.site == copy.site], timezone.now()):
        place.delete(old.name)


def surplus(oldest_first: list[Copy], now: datetime) -> Iterator[Copy]:
    nights = {copy: local.night_before(copy.made_at) for copy in oldest_first if copy.kind == local.NIGHTLY}
    surplus_nights = local.surplus_nights(nights.values(), local.night_before(now))
    yield from (copy for copy, night in nights.items() if night in surplus_nights)
    for kind in (local.MANUAL, local.BEFORE):
        yield from [copy for copy in oldest_first if copy.kind == kind][: -local.LATEST_KEPT]


def to_restore(place: Storage, name: str) -> list[Copy]:
    """Newest first. The owner chooses, unless they are all one site's, from one server at a time."""
    copies = copies_in(place)
    if named := [copy for copy in copies if copy.name == name]:
        return named
    if not copies:
        raise Trouble(format_lazy(_("There is no copy in {place}. Check the address."), place=place.place))
    turns = [database for database, _copies in groupby(copy.database for copy in copies)]
    if name or len({copy.site for copy in copies}) > 1 or len(turns) > len(set(turns)):
        words = (
            _("There is no copy of that name. Choose one of these, with --copy NAME.")
            if name
            else _(
                "More than one site or server has sent copies there. Choose one of these, with --copy NAME."
            )
        )
        raise Trouble(words, "\n".join(copy.name for copy in copies))
    return copies[::-1]


def fetch(place: Storage, copies: list[Copy], typed: str) -> tuple[Copy, bytes, str]:
    """The first that is whole, its backup, and the phrase as it must be written."""
    for copy in copies:
        try:
            return copy, *opened(place.read(copy.name), typed)
        except age.Damaged:
            console.say(format_lazy(_("{name} is damaged."), name=copy.name))
        except age.WrongPhrase:
            # Not the next by itself: an old phrase would quietly bring back old data.
            words = _(
                "The phrase does not open {name}. Nothing was changed. Give another with --phrase, "
                "or choose one of these with --copy NAME."
            )
            raise Trouble(
                format_lazy(words, name=copy.name), "\n".join(each.name for each in copies)
            ) from None
    raise Trouble(_("No whole copy was found. Nothing was changed."))


def opened(encrypted: bytes, typed: str) -> tuple[bytes, str]:
    for phrase in phrases.readings(typed):
        try:
            return age.decrypt(encrypted, phrase), phrase
        except age.WrongPhrase:
            continue
    raise age.WrongPhrase
