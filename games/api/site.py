"""The API as a whole, and its OpenAPI document."""

from functools import cache
from typing import Any

from django.http import HttpRequest, HttpResponse
from ninja import NinjaAPI
from ninja.errors import AuthenticationError, HttpError, ValidationError

from dtz_site.common import limits
from dtz_site.common.limits import EXPORTS
from games.refusals import Code, Refused

from .access import AnyToken
from .errors import CODES, ApiCode, Failure

_DESCRIPTION = f"""\
Read your own data, or play as a bot.

Make a token at `/accounts/programs/`, and send it as `Authorization: Bearer TOKEN`. A person's token \
only reads. Playing needs a bot account, which is made on the same page.

To play: wait at `GET /invitations?wait=25` until a host invites the bot (in the room: Invite friends, then \
Invite a bot account), or open a room with `POST /rooms`. Accept with `POST /rooms/{{number}}/join`. Then \
keep asking `GET /rooms/{{number}}?after=REVISION`. Whenever `my_turn` is true, send `turn` and your cards, \
such as one of `choices`, to `POST /rooms/{{number}}/move`. The next deal comes by itself.

A card is its rank and its suit's letter, such as `5D`, `10C`, `QH` or `2S`. The jokers are `LJ` and `BJ`.

Every error is an `Error`. One with the status 429 or 503 has a `Retry-After` header, in seconds, \
and can be sent again after that. Only `not_confirmed` leaves it unknown whether the request acted. \
Any other error is final until something changes: `room_set_aside`, for one, waits for an admin.

An account may make {limits.API_REQUESTS.most} requests in {limits.API_REQUESTS.seconds} s, have \
{limits.API_WAITS_A_USER} waiting at once, sit in {limits.OPEN_ROOMS_A_USER} rooms, open \
{limits.NEW_ROOMS.most} in {limits.NEW_ROOMS.seconds // 60} min, and stream its records \
{EXPORTS.most} times in {EXPORTS.seconds // 60} min. \
A body has up to {limits.API_BODY_BYTES} bytes.

Within `/api/v1/`, answers may gain members and requests may gain optional ones. Nothing is taken away."""


class _Api(NinjaAPI):
    def get_openapi_operation_id(self, operation: Any) -> str:
        return str(operation.view_func.__name__)


api = _Api(
    title="dtz",
    version="1",
    description=_DESCRIPTION,
    auth=AnyToken(),
    urls_namespace="api",
    openapi_url=None,
    docs_url=None,
)
for feature in ("ratings", "clubs", "competitions", "history", "rooms"):
    api.add_router("", f"games.{feature}.api.router")


@api.exception_handler(Refused)
def _refused(request: HttpRequest, refusal: Refused) -> HttpResponse:
    return Failure.of(refusal).response()


@api.exception_handler(Failure)
def _failed(request: HttpRequest, failure: Failure) -> HttpResponse:
    return failure.response()


@api.exception_handler(AuthenticationError)
def _no_token(request: HttpRequest, error: AuthenticationError) -> HttpResponse:
    return Failure(ApiCode.BAD_TOKEN).response()


@api.exception_handler(HttpError)
def _not_json(request: HttpRequest, error: HttpError) -> HttpResponse:
    return Failure(Code.MALFORMED, "The body is not valid JSON.").response(error.status_code)


@api.exception_handler(ValidationError)
def _invalid(request: HttpRequest, error: ValidationError) -> HttpResponse:
    problems = [{"at": _place(each["loc"]), "message": each["msg"]} for each in error.errors]
    return Failure(Code.MALFORMED, "{at}: {message}".format(**problems[0]), problems=problems).response()


def _place(steps: tuple[object, ...]) -> str:
    """Ninja puts the name of the view's argument after "body"."""
    return ".".join(map(str, steps[:1] + steps[2:] if steps[0] == "body" else steps))


@cache
def document() -> dict[str, Any]:
    """Ninja's, with the codes that each status of an error stands for."""
    described = dict(api.get_openapi_schema())
    for operation in (each for path in described["paths"].values() for each in path.values()):
        for status, response in operation["responses"].items():
            if status >= 400:
                response["description"] = ", ".join(f"`{code}`" for code in CODES[status])
            if status in (429, 503):
                response["headers"] = {"Retry-After": {"required": True, "schema": {"type": "integer"}}}
    return described
