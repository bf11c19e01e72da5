"""Whose token a request carries, and what it may do. A cookie counts for nothing here."""

from typing import Any

from django.http import HttpRequest
from ninja.security import HttpBearer

from accounts import tokens
from accounts.models import SiteSettings, Token
from dtz_site.common import limits
from dtz_site.common.lanes import stay_of
from games.refusals import Code

from .errors import ApiCode, Failure


class TokenRequest(HttpRequest):
    auth: Token


class AnyToken(HttpBearer):
    openapi_description = "Any token. People make them at /accounts/programs/."

    def __call__(self, request: HttpRequest) -> Any:
        if not SiteSettings.current().api_open:
            raise Failure(Code.API_OFF)
        return super().__call__(request)

    def authenticate(self, request: HttpRequest, secret: str) -> Token | None:
        token = tokens.find(secret.strip())
        if token is None:
            return None
        limit = limits.API_REQUESTS
        if not stay_of(request).is_repeat and not limit.allows(token.user_id):
            raise Failure(Code.TOO_FAST, retry_after=limit.seconds_left, most=limit.most)
        tokens.note_use(token)
        return token


class PlayToken(AnyToken):
    openapi_description = "A bot account's token with the scope `play`."

    def authenticate(self, request: HttpRequest, secret: str) -> Token | None:
        token = super().authenticate(request, secret)
        if token and not (token.scope == Token.Scope.PLAY and token.user.is_bot):
            raise Failure(ApiCode.WRONG_SCOPE)
        return token


def working_token_ids(among: list[int]) -> set[int]:
    """For requests that last."""
    if not SiteSettings.current().api_open:
        return set()
    return set(tokens.in_force().filter(pk__in=among).values_list("pk", flat=True))
