"""What views share: reading a request, links to pass on, a notice and a spreadsheet."""

import csv
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Any
from zoneinfo import available_timezones

import segno
from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _
from django_htmx.middleware import HtmxDetails

Responder = Callable[[HttpRequest], HttpResponse]
_FORMULA_STARTS = ("=", "+", "-", "@")


class HtmxRequest(HttpRequest):
    htmx: HtmxDetails


def posted(request: HttpRequest) -> Any:
    """What a form is bound to. Unlike `request.POST or None`, an empty post still counts."""
    return request.POST if request.method == "POST" else None


def posted_id(request: HttpRequest, name: str) -> int:
    """What the button of that name sent, or 0."""
    text = request.POST.get(name, "")
    return int(text) if text.isdecimal() and len(text) < 16 else 0


def is_in_wechat(request: HttpRequest) -> bool:
    return "MicroMessenger" in request.headers.get("User-Agent", "")


def shareable(request: HttpRequest, path: str) -> str:
    """A full address that works on another device, which the host's own `localhost` would not."""
    on_loopback = request.get_host().startswith(("localhost", "127.0.0.1", "[::1]"))
    site = settings.PUBLIC_URL or (settings.LAN_URL if on_loopback else "")
    return site + path if site else request.build_absolute_uri(path)


def qr_code(link: str) -> SafeString:
    return SafeString(
        segno.make_qr(link).svg_inline(omitsize=True, border=2, light="#fff", title=_("QR code"))
    )


def next_page(request: HttpRequest) -> str:
    wanted = request.POST.get("next") or request.GET.get("next") or "/"
    return wanted if wanted.startswith("/") and url_has_allowed_host_and_scheme(wanted, None) else "/"


@cache
def zone_names() -> frozenset[str]:
    return frozenset(available_timezones() - {"localtime", "Factory"})


def zone_of(request: HttpRequest) -> str:
    named = request.COOKIES.get("zone")
    return named if named and named in zone_names() else settings.TIME_ZONE


def use_readers_zone(get_response: Responder) -> Responder:
    def middleware(request: HttpRequest) -> HttpResponse:
        with timezone.override(zone_of(request)):
            return get_response(request)

    return middleware


def csv_response(filename: str, rows: Iterable[Sequence[object]]) -> HttpResponse:
    response = HttpResponse(content_type="text/csv; charset=utf-8")
    response["Content-Disposition"] = f'attachment; filename="{filename}"'
    # Without the byte-order mark, Excel reads Chinese names in the system's own encoding.
    response.write("\ufeff")

    csv.writer(response).writerows([_inert(cell) for cell in row] for row in rows)
    return response


def json_file(content: dict[str, Any]) -> HttpResponse:
    readable = {"ensure_ascii": False, "indent": 1}
    return JsonResponse(content, json_dumps_params=readable, content_type="application/json; charset=utf-8")


def _inert(cell: object) -> object:
    if isinstance(cell, int | float):
        return cell
    # Where the list separator is ";", one inside a name would start a cell of its own.
    text = ("" if cell is None else str(cell)).replace(";", "；")
    return f"'{text}" if unicodedata.normalize("NFKC", text).lstrip().startswith(_FORMULA_STARTS) else text


def notice(request: HttpRequest, title: str, advice: str, status: int) -> HttpResponse:
    return render(request, "notice.html", {"title": title, "advice": advice}, status=status)
