"""`dtz backup` and `dtz restore`."""

import argparse
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import django
from django.conf import settings
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _

from dtz_site import Trouble, console, database, environment, notebook
from dtz_site.console import on_one_line, say
from dtz_site.notebook import Setting

from . import age, local, outside, restoring
from .archive import write_backup, writing_to
from .storage import Storage


def _parser(command: str, purpose: object) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog=f"dtz {command}", description=on_one_line(purpose), add_help=False)
    parser.add_argument("-h", "--help", action="help", help=on_one_line(_("show this help")))
    return parser


def backup(argv: list[str]) -> int:
    django.setup()
    parser = _parser("backup", _("Copy everything into one file, while the site runs."))
    target = parser.add_mutually_exclusive_group()
    target.add_argument("file", type=Path, nargs="?", help=on_one_line(_("default: in the site's backups")))
    target.add_argument(
        "--nightly", action="store_true", help=on_one_line(_("make last night's backup, if it is missing"))
    )
    options = parser.parse_args(argv)
    with database.reaching_the_database():
        if options.file:
            _back_up_to(path := options.file.absolute())
            # An upgrade makes one with the site stopped, and must not wait. The site will send it.
            if local.kind_of(path) == local.MANUAL:
                _send(path)
        elif options.nightly:
            local.back_up_tonight()
            say(format_lazy(_("The newest backup is {path}"), path=local.newest()))
            if outside.is_behind():
                _send(outside.backup_to_send())
        else:
            say(format_lazy(_("The newest backup is {path}"), path=(path := local.back_up_now())))
            _send(path)
    return 0


def _back_up_to(path: Path) -> None:
    if path.resolve().parent == settings.DATA_DIR and path.name.startswith(("dtz.sqlite3", "secret_key")):
        raise Trouble(format_lazy(_("{path} is the site's own data. Choose another name."), path=path))
    words = _("Wrote {count} rows to {path}. It holds the secret key and every hand: keep it private.")
    say(format_lazy(words, count=write_backup(path), path=path))


def _send(path: Path) -> None:
    try:
        if place := outside.send(path):
            say(format_lazy(_("An encrypted copy is in {place}, and was read back."), place=place.place))
    except Trouble as trouble:
        words = _("The backup is made, but its outside copy failed. {cause}")
        raise Trouble(format_lazy(words, cause=trouble), trouble.detail) from None


class _Source(NamedTuple):
    file: Path
    name: str
    came_from: dict[Setting, str] | None = None


def restore(argv: list[str]) -> int:
    django.setup()
    parser = _parser("restore", _("Bring a backup back, on either database."))
    helps = {
        "source": _("a backup, an encrypted copy, or the storage's address (default: DTZ_BACKUP_TO)"),
        "phrase": _("of an encrypted copy (default: DTZ_BACKUP_PHRASE, or it is asked for)"),
        "copy": _("which of the storage's copies (default: the newest)"),
        "force": _("erase the data that is there, keeping a copy"),
        "no-copy": _("with --force, keep no copy"),
    }
    parser.add_argument(
        "source", nargs="?", default=Setting.BACKUP_TO.get(), help=on_one_line(helps["source"])
    )
    for name in ("phrase", "copy"):
        parser.add_argument(f"--{name}", default="", help=on_one_line(helps[name]))
    for name in ("force", "no-copy"):
        parser.add_argument(f"--{name}", action="store_true", help=on_one_line(helps[name]))
    options = parser.parse_args(argv)
    if not options.source.strip():
        raise Trouble(_("Name a backup, or the address of the storage that holds the outside copies."))
    with database.reaching_the_database(), _fetched(options.source, options.copy, options.phrase) as source:
        notes = _replace_the_data(source.file, options.force, keeps_a_copy=not options.no_copy)
        notes += _restore_the_rest(source)
    say(*notes, format_lazy(_("Restored {name}."), name=source.name))
    return 0


@contextmanager
def _fetched(typed: str, copy_name: str, phrase: str) -> Iterator[_Source]:
    path = Path(typed)
    # A mistyped address must not be echoed as a missing file: it may hold a secret.
    is_address = "://" in typed or (
        ":" in typed.partition("@")[0] and "@" in typed and not os.path.exists(path)
    )
    if is_address or os.path.isdir(path):
        place = _with_credentials(Storage.at(typed.strip() if is_address else str(path.absolute())))
        copies = outside.to_restore(place, copy_name)
        copy, content, phrase = outside.fetch(place, copies, _phrase(phrase))
        name, came_from = copy.name, {Setting.BACKUP_TO: place.address, Setting.BACKUP_PHRASE: phrase}
    elif _is_encrypted(path):
        content, name, came_from = _opened_file(path, phrase), typed, None
    else:
        yield _Source(path, typed)
        return
    with writing_to(settings.DATA_DIR), tempfile.TemporaryDirectory(dir=settings.DATA_DIR) as folder:
        (file := Path(folder, Path(name).stem)).write_bytes(content)
        del content
        yield _Source(file, name, came_from)


def _is_encrypted(path: Path) -> bool:
    """Not by its name, to which a phone's browser adds endings."""
    with suppress(OSError), path.open("rb") as file:
        return file.read(len(age.VERSION)) == age.VERSION
    return False


def _with_credentials(place: Storage) -> Storage:
    """Asked for, so that they need not stay in the shell's history."""
    if place.folder or place.account:
        return place
    account = console.ask(_("The storage's account, or AccessKey ID"))
    secret = console.ask(_("Its password or secret"), is_secret=True) if account else ""
    return replace(place, account=account, secret=secret)


def _phrase(given: str) -> str:
    phrase = given.strip() or Setting.BACKUP_PHRASE.get() or console.ask(_("The phrase that you wrote down"))
    if not phrase:
        raise Trouble(_("An outside copy opens only with its phrase. Give it with --phrase."))
    return phrase


def _opened_file(path: Path, phrase: str) -> bytes:
    try:
        return outside.opened(path.read_bytes(), _phrase(phrase))[0]
    except age.WrongPhrase:
        words = _("The phrase does not open {path}. Nothing was changed. Give another with --phrase.")
    except age.Damaged:
        words = _("{path} is not a dtz backup, or it is damaged. Nothing was changed.")
    raise Trouble(format_lazy(words, path=path))


def _replace_the_data(file: Path, may_erase: bool, keeps_a_copy: bool) -> list[object]:
    header = restoring.restorable_header(file)
    if database.holds_data() and not may_erase:
        raise Trouble(
            _("The database already holds data. Nothing was changed; --force erases it and restores.")
        )
    with restoring.database_to_ourselves():
        notes = [_kept_copy()] if database.holds_data() and keeps_a_copy else []
        try:
            with _replacing_the_key(header["secret_key"]):
                notes += restoring.restore(file, header)
        except Exception as fault:
            raise Trouble(
                format_lazy(_("Can't restore {path}. Nothing was changed."), path=file), fault
            ) from None
    if environment.text("DTZ_SECRET_KEY") not in ("", header["secret_key"]):
        notes.append(
            _("DTZ_SECRET_KEY is not the backup's key, so everyone is logged out. See docs/backup.md.")
        )
    return notes


def _restore_the_rest(source: _Source) -> list[object]:
    try:
        restoring.restore_beside_the_database(source.file)
        if source.came_from and not Setting.BACKUP_TO.get():
            notebook.store(source.came_from)
            return [_("From now on, this site's backups are sent there too.")]
    except (OSError, ValueError) as fault:
        cause = console.cause_of(fault) if isinstance(fault, OSError) else _("they are damaged")
        words = _("The database is restored, but not the voice folder or the owner's settings: {cause}.")
        return [format_lazy(words, cause=cause)]
    return []


def _kept_copy() -> object:
    try:
        return local.keep_before_restoring()
    except Trouble as trouble:
        words = _(
            "No copy of the present data can be kept. {cause} Nothing was changed; --no-copy does without."
        )
        raise Trouble(format_lazy(words, cause=trouble), trouble.detail) from None


@contextmanager
def _replacing_the_key(key: str) -> Iterator[None]:
    """Log-ins and recovery links are signed with it, and they are all that a guest has.

    It is written before the block and put in place after it, so that a full disk can't come between the two.
    """
    with tempfile.TemporaryDirectory(dir=settings.DATA_DIR) as folder:
        draft = Path(folder, "key")
        draft.touch(0o600)
        draft.write_text(key)
        yield
        if not environment.text("DTZ_SECRET_KEY"):
            draft.replace(settings.SECRET_KEY_FILE)
