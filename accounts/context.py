from functools import partial
from typing import Any

from django.contrib.auth import SESSION_KEY
from django.http import HttpRequest
from django.utils.functional import SimpleLazyObject

from .models import SiteSettings, User


def site_settings(request: HttpRequest) -> dict[str, Any]:
    return {"site_settings": SimpleLazyObject(SiteSettings.current)}


def ban(request: HttpRequest) -> dict[str, Any]:
    return {"is_banned": partial(_is_banned, request)}


def _is_banned(request: HttpRequest) -> bool:
    """To Django a banned user is nobody, but the session still names them."""
    user_id = None if request.user.is_authenticated else request.session.get(SESSION_KEY)
    return user_id is not None and User.objects.filter(pk=user_id, is_active=False).exists()
