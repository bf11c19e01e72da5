"""A match's report, laid out for a terminal."""

import unicodedata
from typing import Any

from games.engine import Record, Rules
from games.engine.rules import OPTIONS
from games.referee_words import Words

_LONGEST_NAME = 24
_UNSAFE_CATEGORIES = {"Cc", "Cf", "Cs", "Zl", "Zp"}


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
