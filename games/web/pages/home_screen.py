"""Web manifests, which let a phone put the site or one club on its home screen."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from django.templatetags.static import static
from django.urls import reverse

from accounts.models import SiteSettings
from games.models import Club

_ICON_SIZES = (192, 512)


def site_manifest(request: HttpRequest) -> HttpResponse:
    return _manifest(SiteSettings.current().name or "打筒子", reverse("lobby"), identity="/")


def club_manifest(request: HttpRequest, key: str) -> HttpResponse:
    """Browsers ask for it without cookies. It holds no more than the link's own page."""
    club = get_object_or_404(Club, key=key)
    return _manifest(club.name, club.get_absolute_url(), identity=f"/clubs/{club.pk}")


def _manifest(name: str, start: str, identity: str) -> HttpResponse:
    manifest = {
        "id": identity,
        "name": name,
        "short_name": name,
        "start_url": start,
        "scope": "/",
        # A standalone app on an iPhone has cookies of its own, and a guest is nothing but a cookie.
        # From iOS 26 only its owner can choose, so the pages say how.
        "display": "minimal-ui",
        "theme_color": "#0d3d2d",
        "background_color": "#f7f2e6",
        "icons": [
            {
                "src": static(f"icon-{size}.png"),
                "sizes": f"{size}x{size}",
                "type": "image/png",
                "purpose": purpose,
            }
            for size in _ICON_SIZES
            for purpose in ("any", "maskable")
        ],
    }
    return JsonResponse(manifest, content_type="application/manifest+json")
