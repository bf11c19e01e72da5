"""Talking to the owner at a terminal.

Unless the locale is Chinese, it is done in both languages: a rented server's tells nothing of its reader's.
"""

import errno
import os
import sys
from getpass import getpass

from django.apps import apps
from django.utils import translation
from django.utils.translation import gettext_lazy as _

from . import Trouble

CHINESE, ENGLISH = "zh-hans", "en"
_LONGEST_ANSWER = 2000
_CAUSES = {
    errno.ENOSPC: _("no space is left on the disk"),
    errno.EDQUOT: _("no space is left on the disk"),
    errno.EFBIG: _("no space is left on the disk"),
    errno.EACCES: _("this user is not allowed there"),
    errno.EPERM: _("this user is not allowed there"),
    errno.EROFS: _("the disk is read-only"),
    errno.ENOENT: _("there is no such folder"),
    errno.ENOTDIR: _("a file stands where a folder should be"),
    errno.EEXIST: _("a file stands where a folder should be"),
    errno.EISDIR: _("that is a folder"),
}


def locale_is_chinese() -> bool:
    """By name, since a server that is told of a locale seldom has it installed."""
    named = filter(None, map(os.environ.get, ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")))
    return next(named, "").startswith("zh")


def in_language(language: str, words: object) -> str:
    with translation.override(language):
        return str(words)


def versions(words: object) -> list[str]:
    if not apps.ready:
        return [str(words)]
    languages = [CHINESE] if locale_is_chinese() else [CHINESE, ENGLISH]
    return list(dict.fromkeys(in_language(language, words) for language in languages))


def on_one_line(words: object) -> str:
    return " / ".join(versions(words))


def say(*sentences: object) -> None:
    for words in sentences:
        print(*versions(words), sep="\n", flush=True)


def complain(trouble: Trouble) -> None:
    for version in versions(trouble):
        print(f"dtz: {version}", file=sys.stderr)
    if trouble.detail:
        print(f"({trouble.detail})", file=sys.stderr)


def ask(question: object, is_secret: bool = False) -> str:
    """Empty if nobody is there to answer."""
    prompt = f"{on_one_line(question)}: "
    if is_secret and sys.stdin.isatty():
        return getpass(prompt).strip()
    print(prompt, end="" if sys.stdin.isatty() else "\n", flush=True)
    return sys.stdin.readline(_LONGEST_ANSWER).strip()


def cause_of(error: OSError) -> object:
    return _CAUSES.get(error.errno or 0, _("the disk reports a fault"))
