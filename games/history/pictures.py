"""A result as a picture to forward. static/js/picture.js paints it, since the phone has the fonts."""

from typing import NamedTuple

import segno
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from accounts.models import SiteSettings


class PictureRow(NamedTuple):
    place: int
    name: str
    detail: str
    total: int
    is_first: bool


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
        "rows": [row._asdict() for row in rows],
        "code": ["".join(map(str, row)) for row in segno.make_qr(link, error="m").matrix],
        "foot": [SiteSettings.current().name or "打筒子", invitation, _("Free, and never for money.")],
    }
    context = {"picture": picture, "warning": warning, "back": back}
    return render(
        request, "parts/picture.html" if getattr(request, "htmx", False) else "picture.html", context
    )
