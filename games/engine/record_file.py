"""From the bytes of a saved file to the JSON object of a record."""

import json
from typing import Any

from .errors import BadInput, quoted

_MEGABYTES = 2
MAX_RECORD_BYTES = _MEGABYTES * 1024 * 1024
_LONGEST_INTEGER = 30


def load_record(data: bytes) -> dict[str, Any]:
    """The object in a file saved as UTF-8, UTF-16, UTF-32 or GBK. Raises BadInput; checks no contents."""
    if len(data) > MAX_RECORD_BYTES:
        raise BadInput("too_large", megabytes=_MEGABYTES)
    text = _decode(data).lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n").rstrip()
    if not text:
        raise BadInput("empty_file")
    try:
        # Not strict, because a typed tab or line break between cards is white space like any other.
        record = json.loads(text, strict=False, object_pairs_hook=_object, parse_int=_integer)
    except json.JSONDecodeError as error:
        raise _diagnose(error).at(line=error.lineno, column=error.colno) from None
    except RecursionError:
        raise BadInput("too_deep") from None
    if not isinstance(record, dict):
        raise BadInput("not_an_object", field="record")
    return record


def _decode(data: bytes) -> str:
    detected = json.detect_encoding(data)
    furthest = 0
    for encoding in (detected, "gb18030") if detected == "utf-8" else (detected,):
        try:
            return data.decode(encoding)
        except UnicodeDecodeError as error:
            furthest = max(furthest, error.start)
    raise BadInput("bad_encoding", byte=furthest + 1)


def _diagnose(error: json.JSONDecodeError) -> BadInput:
    """The slips of someone who edits by hand, with a Chinese keyboard or a word processor."""
    before, rest = error.doc[: error.pos], error.doc[error.pos :]
    if not rest or error.msg.startswith("Unterminated string"):
        return BadInput("cut_short")
    if rest[0] in "，：“”‘’｛｝［］【】":
        return BadInput("wide_punctuation", found=rest[0])
    # Python 3.13 points at the comma, and earlier versions at the bracket after it.
    if "trailing comma" in error.msg or (rest[0] in "]}" and before.rstrip().endswith(",")):
        return BadInput("trailing_comma")
    return BadInput("bad_json", found=quoted(rest.partition("\n")[0]))


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """JSON readers disagree on which of two equal keys counts, so a referee must not pick one."""
    members: dict[str, Any] = {}
    for key, value in pairs:
        if key in members:
            raise BadInput("repeated_key", key=quoted(key))
        members[key] = value
    return members


def _integer(digits: str) -> int | float:
    """Python refuses to convert a huge integer. As a float it is refused by name, or ignored with its key."""
    return int(digits) if len(digits) <= _LONGEST_INTEGER else float(digits)
