"""CSV that Excel opens rightly, and in which nothing runs."""

import csv
import unicodedata
from collections.abc import Iterable, Sequence

from django.http import HttpResponse

_FORMULA_STARTS = ("=", "+", "-", "@")


def csv_response(filename: str, rows: Iterable[Sequence[object]]) -> HttpResponse:
    response = HttpResponse(content_type="text/csv; charset=utf-8")
    response["Content-Disposition"] = f'attachment; filename="{filename}"'
    # Without the byte-order mark, Excel reads Chinese names in the system's own encoding.
    response.write("\ufeff")

    csv.writer(response).writerows([_inert(cell) for cell in row] for row in rows)
    return response


def _inert(cell: object) -> object:
    if isinstance(cell, int | float):
        return cell
    # Where the list separator is ";", one inside a name would start a cell of its own.
    text = ("" if cell is None else str(cell)).replace(";", "；")
    return f"'{text}" if unicodedata.normalize("NFKC", text).lstrip().startswith(_FORMULA_STARTS) else text
