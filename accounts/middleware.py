"""What every request learns of its phone."""

from typing import Any

from django.conf import settings
from django.contrib.auth.middleware import AuthenticationMiddleware
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.cache import add_never_cache_headers
from django.utils.deprecation import MiddlewareMixin
from django.utils.functional import SimpleLazyObject

from dtz_site.common.limits import Uncounted

from . import phones
from .models import SiteSettings, User

# Phones that were last here before 0.3.0 have it, and may be all that knows those guests.
_FORMER_GUESTS = "former_guests"


class RecognisePhone(AuthenticationMiddleware):
    """Takes `request.user` from the phone's login, and from nothing else."""

    def process_request(self, request: HttpRequest) -> None:
        phone = phones.phone_of(request)
        if _FORMER_GUESTS in request.COOKIES:
            usernames = (request.get_signed_cookie(_FORMER_GUESTS, None) or "").split(".")
            for guest in User.objects.filter(username__in=usernames, is_guest=True):
                # With a phone of her own she only borrowed this one.
                if not phones.logins_of(guest):
                    phone.remember(guest)
        vars(request)["user"] = SimpleLazyObject(lambda: phone.user)

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        phone = phones.phone_of(request)
        if not phone.was_read or response.status_code >= 500:
            return response
        phone.follow_session()
        if phone.key and (phone.key != request.COOKIES.get(phones.COOKIE) or request.session.modified):
            response.set_cookie(
                phones.COOKIE,
                phone.key,
                max_age=settings.SESSION_COOKIE_AGE,
                secure=settings.SESSION_COOKIE_SECURE,
                httponly=True,
                samesite="Lax",
            )
        if _FORMER_GUESTS in request.COOKIES:
            response.delete_cookie(_FORMER_GUESTS)
        if phone.login and phone.login.is_borrowed:
            # Or Back would show the lender her pages.
            add_never_cache_headers(response)
        return response


class RefuseUncounted(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        return (
            render(request, "accounts/uncounted.html", status=503)
            if isinstance(exception, Uncounted)
            else None
        )


def site_and_phone(request: HttpRequest) -> dict[str, Any]:
    """An error page may have no phone."""
    return {"site_settings": SimpleLazyObject(SiteSettings.current), "phone": vars(request).get("phone")}
