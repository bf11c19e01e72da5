"""`dtz referee`: judge a match record, and print its score sheet."""

import argparse
import gettext
import io
import json
import locale
import os
import sys
import unicodedata
from pathlib import Path
from typing import Any

from . import MAX_RECORD_BYTES, BadInput, Record, Rules, error_report, load_record
from .rules import OPTIONS
from .words import Words, referee_words

ENGLISH = referee_words(gettext.NullTranslations())
CHINESE = referee_words(
    gettext.translation("django", Path(__file__).parents[2] / "dtz_site/locale", ["zh_Hans"])
)
_LANGUAGES = {"en": ENGLISH, "zh": CHINESE}
_LONGEST_NAME = 24
_UNSAFE_CATEGORIES = {"Cc", "Cf", "Cs", "Zl", "Zp"}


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


def score_sheet(record: Record, report: dict[str, Any], words: Words, encoding: str) -> str:
    rules, label = record.rules, words.labels
    names = [_name(record, seat, words, encoding) for seat in range(rules.players)]
    sides = [" + ".join(names[side :: rules.sides]) for side in range(rules.sides)]
    rows: list[list[str] | str] = [_heading(rules, words), "", ["", *sides]]
    for number, deal in enumerate(report["deals"], 1):
        notes = [label["deal"].format(number)]
        if deal["finish_order"]:
            notes.append(label["out"].format(words.comma.join(names[seat] for seat in deal["finish_order"])))
        rows.append("  ".join(notes))
        rows += [
            ["  " + label[key], *map(str, deal[key])] for key in ("card_points", "place_points", "bonus")
        ]
    rows.append("")
    rows += [[label[key], *map(str, report[key])] for key in ("score", "bonus", "end_reward", "total")]
    return "\n".join([*_aligned(rows), "", _verdict(report, names, sides, words)])


def harmless(text: str) -> str:
    """With a stand-in for each character that could move the cursor, or hide or reorder other text."""
    return "".join("?" if unicodedata.category(char) in _UNSAFE_CATEGORIES else char for char in text)


def display_width(text: str) -> int:
    """How many terminal cells the text fills: two for a Chinese character, none for a combining mark."""
    visible = (char for char in text if unicodedata.category(char) not in ("Mn", "Me"))
    return sum(2 if unicodedata.east_asian_width(char) in "WF" else 1 for char in visible)


def _name(record: Record, seat: int, words: Words, encoding: str) -> str:
    name = record.names[seat].strip() if record.names else ""
    if len(name) > _LONGEST_NAME:
        name = name[:_LONGEST_NAME] + "..."
    # Escaped here rather than on output, so that the columns allow for the escapes.
    printable = harmless(name).encode(encoding, "backslashreplace").decode(encoding)
    return printable or words.labels["seat"].format(seat)


def _heading(rules: Rules, words: Words) -> str:
    parts = [words.labels[rules.mode]]
    for name, option in list(OPTIONS.items())[1:]:
        value = getattr(rules, name)
        if name == "cap" and value is None:
            parts.append(words.labels["no_cap"])
        elif (value != option.default and name not in rules.idle_options) or name == "cap":
            parts.append(words.options[name] % (() if option.is_switch else value))
    return words.comma.join(parts)


def _aligned(rows: list[list[str] | str]) -> list[str]:
    """Lists become columns, the first flush left and the others flush right. Texts stay as they are."""
    columns = zip(*(row for row in rows if isinstance(row, list)), strict=True)
    widths = [max(map(display_width, column)) for column in columns]

    def line(cells: list[str]) -> str:
        gaps = [" " * (width - display_width(cell)) for cell, width in zip(cells, widths, strict=True)]
        return "   ".join([cells[0] + gaps[0], *map(str.__add__, gaps[1:], cells[1:])])

    return [row if isinstance(row, str) else line(row) for row in rows]


def _verdict(report: dict[str, Any], names: list[str], sides: list[str], words: Words) -> str:
    if report["status"] == "in_progress":
        to_move = report["to_move"]
        return (
            words.labels["between_deals"]
            if to_move is None
            else words.labels["to_move"].format(names[to_move])
        )
    best = max(report["total"])
    leaders = [side for side, total in zip(sides, report["total"], strict=True) if total == best]
    return words.labels[report["status"]].format(words.comma.join(leaders))
