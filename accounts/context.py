from typing import Any

from django.http import HttpRequest
from django.utils.functional import SimpleLazyObject

from .models import SiteSettings


def site_and_phone(request: HttpRequest) -> dict[str, Any]:
    """An error page may have no phone."""
    return {"site_settings": SimpleLazyObject(SiteSettings.current), "phone": vars(request).get("phone")}
