"""A result as a picture to forward. static/js/picture.js paints it, since the phone has the fonts."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any, NamedTuple

import segno
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from accounts.models import SiteSettings
from dtz_site.common.http import shareable
from games.engine import Cards
from games.models import ClubResult, Match


class PictureRow(NamedTuple):
    badge: object
    """A place, or nothing."""
    names: Sequence[str]
    """Each begins a line."""
    detail: str
    figure: object
    is_first: bool = False
    cards: Cards = ()


def picture_page(
    request: HttpRequest,
    *,
    title: str,
    line: str,
    rows: list[PictureRow],
    link: str,
    invitation: str,
    back: str,
    warning: str = "",
) -> HttpResponse:
    """A page of its own, or the inside of a table's panel."""
    picture = {
        "title": title,
        "line": line,
        "rows": [row._asdict() | {"cards": list(map(str, row.cards))} for row in rows],
        "code": ["".join(map(str, row)) for row in segno.make_qr(link, error="m").matrix],
        "foot": [SiteSettings.current().name or "打筒子", invitation, _("Free, and never for money.")],
    }
    context = {"picture": picture, "warning": warning, "back": back}
    return render(
        request, "parts/picture.html" if getattr(request, "htmx", False) else "picture.html", context
    )


def result_picture(
    request: HttpRequest, card: dict[str, Any], began: datetime | None, marks: Iterable[object], address: str
) -> HttpResponse:
    """`card` is from `sheets.result_card`. Those of the `marks` that are anything go before the date."""
    rows = [
        PictureRow(
            row["place"], row["names"], _(", ").join(row["notes"]) or _parts_of(row), row["total"], row["won"]
        )
        for row in card["standings"]
    ]
    day = began and date_format(timezone.localdate(began))
    return picture_page(
        request,
        title=_("The match's result") if card["winners"] else str(card["ending"].label),
        line=" · ".join(map(str, filter(None, [*marks, day, *card["chips"][:3]]))),
        rows=rows,
        link=shareable(request, address),
        invitation=_("Scan to see the match"),
        back=address,
    )


def _parts_of(row: dict[str, Any]) -> str:
    labels = {"score": _("Score"), "bonus": _("Bonus"), "end_reward": _("End reward")}
    return " + ".join(
        f"{label} {row[part]}" for part, label in labels.items() if row[part] or part == "score"
    )


def club_marks(match: Match) -> list[object]:
    """A picture must not pass a void match off as one that stands."""
    is_void = match.club_results.filter(uncounted=ClubResult.Uncounted.VOID).exists()
    return [match.room.club, is_void and _("Voided")]
