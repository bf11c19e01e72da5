"""The recordings that the site's owner has supplied."""

from django.http import Http404, HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_GET

from games.web import voice


def clip_addresses() -> dict[str, str]:
    """An address changes with its file, so that phones can keep what they have fetched."""
    return {
        name: reverse("clip", args=[name], query={"at": path.stat().st_mtime_ns})
        for name, path in voice.clips().items()
    }


@require_GET
@cache_control(max_age=365 * 24 * 3600)
def clip(request: HttpRequest, name: str) -> HttpResponse:
    if (path := voice.clips().get(name)) is None:
        raise Http404
    return HttpResponse(path.read_bytes(), voice.CLIP_TYPES[path.suffix.lower()])
