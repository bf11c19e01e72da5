"""`dtz referee`: judge a match record, and print its score sheet."""

import argparse
import gettext
import io
import json
import locale
import os
import sys
from pathlib import Path
from typing import Any

from games.engine import MAX_RECORD_BYTES, BadInput, Record, error_report, load_record
from games.referee_words import Words, referee_words

from .referee_sheet import harmless, score_sheet

ENGLISH = referee_words(gettext.NullTranslations())
CHINESE = referee_words(gettext.translation("django", Path(__file__).parents[1] / "locale", ["zh_Hans"]))
_LANGUAGES = {"en": ENGLISH, "zh": CHINESE}


def main(argv: list[str]) -> int:
    args = _parser().parse_args(argv)
    record, report = _judge(args.file)
    words = _LANGUAGES[args.lang] if args.lang else _words_for_terminal(sys.stdout.encoding)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        _show(args, record, report, words)
    except BrokenPipeError:
        # The reader has left, as `head` does. Python would complain again while flushing at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    if "error" not in report:
        return 0
    return 2 if report["error"]["code"] == "bad_record" else 1


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="dtz referee",
        description="Play a match record through the rules, and print its score sheet.",
        epilog="Exits with 0 for a sound record, 1 for an illegal move, and 2 for a file that is no record.",
    )
    parser.add_argument("file", metavar="FILE", help="the record; - reads standard input")
    parser.add_argument("--json", action="store_true", help="print the report as JSON")
    parser.add_argument("--lang", choices=_LANGUAGES, help="the sheet's language (default: the locale's)")
    return parser


def _judge(file: str) -> tuple[Record | None, dict[str, Any]]:
    try:
        record = Record.read(load_record(_read(file)))
    except BadInput as error:
        return None, error_report(error)
    return record, record.report()


def _read(file: str) -> bytes:
    """At most one byte past the limit, so that an endless stream is refused too."""
    try:
        if file != "-":
            with open(file, "rb") as stream:
                return stream.read(MAX_RECORD_BYTES + 1)
        return sys.stdin.buffer.read(MAX_RECORD_BYTES + 1) if sys.stdin else b""
    except FileNotFoundError:
        raise BadInput("no_such_file") from None
    except (OSError, ValueError) as error:
        if os.path.isdir(file):
            raise BadInput("is_a_folder") from None
        raise BadInput("unreadable", reason=getattr(error, "strerror", None) or str(error)) from None


def _show(args: argparse.Namespace, record: Record | None, report: dict[str, Any], words: Words) -> None:
    if args.json:
        # Pure ASCII, so that it reaches the reader intact through any terminal or pipe.
        print(json.dumps(report), flush=True)
    elif record is None or "error" in report:
        print(harmless(f"{args.file}: {words.error(report['error'])}"), file=sys.stderr)
    else:
        print(score_sheet(record, report, words, sys.stdout.encoding or "utf-8"), flush=True)


def _words_for_terminal(encoding: str | None) -> Words:
    """Chinese if the locale is, and the terminal can show it."""
    if not _locale_name().lower().startswith(("zh", "chinese")):
        return ENGLISH
    try:
        "".join(CHINESE.labels.values()).encode(encoding or "utf-8")
    except UnicodeEncodeError:
        return ENGLISH
    return CHINESE


def _locale_name() -> str:
    """In gettext's order. Windows sets none of the variables."""
    for variable in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        if name := os.environ.get(variable):
            return name
    return locale.setlocale(locale.LC_CTYPE)
