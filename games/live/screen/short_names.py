"""Names cut to fit a phone, keeping whatever tells them apart."""

from collections.abc import Iterator

from django.utils.html import format_html
from django.utils.safestring import SafeString

from dtz_site.common.names import letters, skeleton

_CUT = "…"


def fitted(names: tuple[str, ...], ems: float) -> tuple[SafeString, ...]:
    """Each name as HTML. A long one comes whole and short, and the style sheet shows one of the two."""
    whole = '<bdi translate="no">{}</bdi>'
    both = '<bdi class="whole-name" translate="no">{}</bdi><bdi class="short-name" translate="no">{}</bdi>'
    return tuple(
        format_html(whole if short == name else both, name, short)
        for name, short in zip(names, shortened(names, ems), strict=True)
    )


def shortened(names: tuple[str, ...], ems: float) -> list[str]:
    shown = [name if _width(letters(name)) <= ems else "" for name in names]
    for seat, name in enumerate(names):
        if not shown[seat]:
            others = [skeleton(other) for other in names if other != name]
            cuts = [
                cut
                for cut in _cuts(letters(name), ems)
                if cut not in shown and not any(_could_be(cut, other) for other in others)
            ]
            shown[seat] = cuts[0] if cuts else f"{_longest_start(letters(name), ems - 1.6)}{_CUT}{seat + 1}"
    return shown


def _cuts(name: list[str], ems: float) -> Iterator[str]:
    """Its start, its end, and then each stretch of its middle."""
    yield _longest_start(name, ems - 1) + _CUT
    yield _CUT + "".join(next(name[at:] for at in range(len(name) + 1) if _width(name[at:]) <= ems - 1))
    for at in range(1, len(name) - 1):
        yield _CUT + _longest_start(name[at:-1], ems - 2) + _CUT


def _could_be(cut: str, other: str) -> bool:
    kept = skeleton(cut.strip(_CUT))
    if not cut.startswith(_CUT):
        return other.startswith(kept)
    return kept in other if cut.endswith(_CUT) else other.endswith(kept)


def _longest_start(name: list[str], ems: float) -> str:
    return "".join(next(name[:end] for end in range(len(name), -1, -1) if _width(name[:end]) <= ems))


def _width(name: list[str]) -> float:
    """In ems, and on the wide side."""
    return sum(map(_letter_width, name))


def _letter_width(letter: str) -> float:
    if not letter.isascii():
        return 1 if letter.isalpha() else 1.25
    if letter in "mwMW@%":
        return 1
    return 0.35 if letter in " .,'ijlI" else 0.75 if letter.isupper() else 0.6
