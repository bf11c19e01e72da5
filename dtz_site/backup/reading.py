import gzip
import json
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from dtz_site.cli import Trouble


def checked_header(path: Path) -> dict[str, Any]:
    """Reads the whole file, so that a damaged one is refused before anything is erased."""
    try:
        lines = lines_of(path)
        header, rows, last = next(lines), 0, None
        if not isinstance(header, dict) or not str(header.get("format")).startswith("dtz-backup/"):
            raise ValueError
        for last in lines:
            rows += isinstance(last, list)
    except FileNotFoundError:
        raise Trouble(f"{path} does not exist.") from None
    except PermissionError:
        raise Trouble(f"{path} can't be read by this user. Nothing was changed.") from None
    except (OSError, EOFError, ValueError, StopIteration, zlib.error):
        raise Trouble(f"{path} is not a dtz backup, or it is damaged. Nothing was changed.") from None
    if last != {"rows": rows}:
        raise Trouble(f"{path} is cut short. Nothing was changed.")
    return header


def lines_of(path: Path) -> Iterator[Any]:
    with gzip.open(path, "rt", encoding="utf-8") as text:
        yield from map(json.loads, text)
