"""Making, listing and downloading backups."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import redirect
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from dtz_site.backup import local, outside, schedule

from .owners_pages import asking_for_password

_WAIT_SECONDS = 10
# A phone's download manager asks for the address again.
_DOWNLOAD_SECONDS = 120
_PIECE = 256 * 1024
_KINDS = {
    local.NIGHTLY: gettext_lazy("Nightly"),
    local.MANUAL: gettext_lazy("By hand"),
    local.BEFORE: gettext_lazy("Before an upgrade or a restore"),
}


def listing() -> dict[str, Any]:
    backups = [
        {
            "name": path.name,
            "kind": _KINDS[local.kind_of(path)],
            "at": local.made_at(path),
            "size": path.stat().st_size,
        }
        for path in _offered()
    ]
    return {"backups": backups, "has_damaged": bool(local.set_aside())}


def _offered() -> list[Path]:
    # A name from a Chinese Windows is no UTF-8, and can't be put in a page.
    return [path for path in local.newest_first() if path.name.isprintable()]


@require_POST
def back_up_now(request: HttpRequest) -> HttpResponse:
    before, backing_up = set(local.newest_first()), schedule.back_up_now()
    backing_up.join(_WAIT_SECONDS)
    if backing_up.is_alive():
        messages.info(request, _("The backup is still under way. Reload this page in a minute to see it."))
    elif failure := local.MAKING.failure():
        messages.error(request, _("The backup failed. %s") % failure)
    elif set(local.newest_first()) <= before:
        messages.warning(request, _("No new backup was made. Tap again."))
    elif failure := outside.SENDING.failure():
        messages.warning(request, _("The backup is made, but its outside copy failed. %s") % failure)
    else:
        messages.success(request, _("The backup is made."))
    return redirect("admin:index")


@require_POST
def delete_damaged(request: HttpRequest) -> HttpResponse:
    for path in (damaged := local.set_aside()):
        path.unlink(missing_ok=True)
    messages.success(request, _("Damaged backups deleted: %d") % len(damaged))
    return redirect("admin:index")


def download(request: HttpRequest, name: str) -> HttpResponseBase:
    if (path := local.folder() / name) not in _offered():
        messages.error(request, _("That backup is no longer kept. Choose another."))
        return redirect("admin:index")
    why = _("A backup holds everyone's data and the site's key, and is not encrypted. Keep it to yourself.")
    if question := asking_for_password(request, f"download {name}", _DOWNLOAD_SECONDS, why):
        return question
    headers = {
        "Content-Disposition": content_disposition_header(True, name) or "",
        "Content-Length": str(path.stat().st_size),
        # Or it would be gzipped a second time, and lose its length.
        "Content-Encoding": "identity",
    }
    # Not a `FileResponse`, which our server reads whole.
    return StreamingHttpResponse(_pieces(path.open("rb")), "application/octet-stream", headers=headers)


def _pieces(file: BinaryIO) -> Iterator[bytes]:
    with file:
        yield from iter(lambda: file.read(_PIECE), b"")
