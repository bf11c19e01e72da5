"""The phrase that outside copies are encrypted with."""

import re
import secrets
import textwrap
import unicodedata

from django.utils.translation import gettext_lazy as _

from dtz_site import Trouble

LONGEST = 500
_DIGITS, _SHORTEST_BYTES = 24, 12


def new() -> str:
    """Digits, which nobody miscopies for their case or their spelling. Nearly 80 bits."""
    return _grouped(f"{secrets.randbelow(10**_DIGITS):0{_DIGITS}}")


def _grouped(digits: str) -> str:
    return "-".join(textwrap.wrap(digits, 4))


def readings(typed: str) -> list[str]:
    """One of our own phrases may be typed in full-width digits, with anything between the groups."""
    digits = re.sub(r"\W", "", unicodedata.normalize("NFKC", typed))
    is_ours = len(digits) == _DIGITS and digits.isdecimal()
    return list(dict.fromkeys([_grouped(digits), typed])) if is_ours else [typed]


def check(phrase: str) -> None:
    # A Chinese character counts as two.
    if len(phrase.encode("gb18030", "replace")) < _SHORTEST_BYTES or len(phrase) > LONGEST:
        raise Trouble(
            _(
                "Outside copies need DTZ_BACKUP_PHRASE: a phrase of 12 to 500 letters, or at least 6 Chinese "
                "characters. Write it down, since nothing opens a copy without it."
            )
        )
