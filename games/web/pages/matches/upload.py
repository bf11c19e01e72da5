from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import translation
from django.utils.translation import gettext as _

from accounts.limits import address_of
from games import limits
from games.engine import MAX_RECORD_BYTES
from games.history import uploads
from games.referee_words import referee_words


def upload(request: HttpRequest) -> HttpResponse:
    error, file = "", request.FILES.get("record")
    if request.method == "POST":
        if file is None:
            error = _("Choose a file first.")
        elif not limits.UPLOADS.allows(address_of(request)):
            error = _("Too many tries. Wait a few minutes.")
        else:
            try:
                return redirect("match", uploads.keep(file.read(MAX_RECORD_BYTES + 1), request.user.pk).key)
            except uploads.BadRecord as bad:
                error = referee_words(translation).error(bad.error)
    return render(
        request,
        "history/upload.html",
        {"error": error, "most_bytes": MAX_RECORD_BYTES, "days": uploads.KEPT.days},
    )
