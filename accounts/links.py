"""Addresses that are passed to other people, or to another browser."""

import segno
from django.conf import settings
from django.contrib.auth.tokens import default_token_generator
from django.http import HttpRequest
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme, urlsafe_base64_encode
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from .models import User


def shareable(request: HttpRequest, path: str) -> str:
    """A full address that works on another device, which the host's own `localhost` would not."""
    on_loopback = request.get_host().startswith(("localhost", "127.0.0.1", "[::1]"))
    site = settings.PUBLIC_URL or (settings.LAN_URL if on_loopback else "")
    return site + path if site else request.build_absolute_uri(path)


def qr_code(link: str) -> SafeString:
    return SafeString(
        segno.make_qr(link).svg_inline(omitsize=True, border=2, light="#fff", title=_("QR code"))
    )


def password_reset_path(user: User) -> str:
    """Works once: the token covers the password that it replaces."""
    encoded_id = urlsafe_base64_encode(str(user.pk).encode())
    return reverse("password_reset_confirm", args=[encoded_id, default_token_generator.make_token(user)])


def next_page(request: HttpRequest) -> str:
    wanted = request.POST.get("next") or request.GET.get("next") or "/"
    return wanted if wanted.startswith("/") and url_has_allowed_host_and_scheme(wanted, None) else "/"
