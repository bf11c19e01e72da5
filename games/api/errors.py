"""The one shape of an error, and the status that each code gets."""

from collections.abc import Mapping
from enum import StrEnum, auto
from typing import Any

from django.core.exceptions import RequestDataTooBig
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils import translation
from pydantic import BaseModel, Field

from dtz_site.common import limits
from dtz_site.common.http import Responder
from games.refusals import Code, Refused, words_for

RETRY_SECONDS = 5
_FOR_PEOPLE = ("/api/", "/api/v1/")


class ApiCode(StrEnum):
    """What can go wrong before the front door is reached. The values are stable."""

    BAD_TOKEN = auto()
    WRONG_SCOPE = auto()
    NOT_FOUND = auto()
    WRONG_METHOD = auto()
    TOO_LARGE = auto()
    TOO_MANY_WAITS = auto()
    SEALED = auto()
    UNAVAILABLE = auto()
    SERVER_FAULT = auto()


CODES: dict[int, list[Code | ApiCode]] = {
    400: [Code.MALFORMED],
    401: [ApiCode.BAD_TOKEN],
    403: [
        ApiCode.WRONG_SCOPE,
        ApiCode.SEALED,
        Code.API_OFF,
        Code.NOT_INVITED,
        Code.NOT_HOST,
        Code.MEMBERS_ONLY,
    ],
    404: [ApiCode.NOT_FOUND, Code.NO_SEAT, Code.NO_SUCH_BOT],
    405: [ApiCode.WRONG_METHOD],
    409: [
        Code.STALE,
        Code.STOPPED,
        Code.NOT_YOUR_TURN,
        Code.NO_DEAL_IN_PLAY,
        Code.ALREADY_STARTED,
        Code.SEATS_FREE,
        Code.NOT_READY,
        Code.ROOM_FULL,
        Code.ROOM_SET_ASIDE,
        Code.BOT_BUSY,
    ],
    413: [ApiCode.TOO_LARGE],
    422: [
        Code.MALFORMED,
        Code.NOT_IN_HAND,
        Code.NOT_A_SHAPE,
        Code.DOES_NOT_BEAT,
        Code.MUST_LEAD,
        Code.MUST_BEAT,
    ],
    429: [Code.TOO_FAST, Code.TOO_MANY_TRIES, Code.TOO_MANY_ROOMS, ApiCode.TOO_MANY_WAITS],
    500: [ApiCode.SERVER_FAULT],
    503: [ApiCode.UNAVAILABLE, Code.SERVER_FULL, Code.NOT_SAVED, Code.NOT_CONFIRMED],
}
# A code that is listed twice has the later status, unless its caller says otherwise.
_STATUSES = {code: status for status, codes in CODES.items() for code in codes}
_WORDS: dict[Code | ApiCode, str] = {
    ApiCode.BAD_TOKEN: "Send a token that is in force, as the header 'Authorization: Bearer TOKEN'.",
    ApiCode.WRONG_SCOPE: "This token may only read. Playing needs a bot's token with the scope 'play'.",
    ApiCode.NOT_FOUND: "There is nothing at this address. /api/v1/ lists them; none ends in a slash.",
    ApiCode.WRONG_METHOD: "This address does not take that method. See the Allow header.",
    ApiCode.TOO_LARGE: f"A request's body can have up to {limits.API_BODY_BYTES} bytes.",
    ApiCode.TOO_MANY_WAITS: "Too many requests are waiting at once.",
    ApiCode.SEALED: "Other tables are still playing these cards. The match opens when the round has ended.",
    ApiCode.UNAVAILABLE: "The site can't answer just now.",
    ApiCode.SERVER_FAULT: "The site has a fault, which is in its log.",
    Code.STALE: "That does not fit the room as it is now, and changed nothing. "
    "It may have been done already. Read the room again; a move must quote its `turn`.",
    Code.MALFORMED: "The request can't be read.",
    Code.TOO_FAST: "This account has made too many requests. Wait as long as Retry-After says.",
}


class Error(BaseModel):
    code: str = Field(description="Stable. Treat one that you don't know by its status.", examples=["stale"])
    message: str = Field(description="For a person. Its wording may change.")
    facts: dict[str, Any] = Field(description="Such as `most` for a limit, or `problems` for `malformed`.")


class Failure(Exception):
    """Ends a request with an error."""

    def __init__(
        self, code: Code | ApiCode, message: str = "", retry_after: int = RETRY_SECONDS, **facts: Any
    ) -> None:
        super().__init__(code)
        self.code, self.retry_after, self.facts = code, retry_after, facts
        self.message = message or _WORDS.get(code) or words_for(Refused(Code(code), **facts))

    @classmethod
    def of(cls, refusal: Refused) -> "Failure":
        """Without the facts that are the engine's objects: the view holds those."""
        plain = {name: fact for name, fact in refusal.facts.items() if isinstance(fact, int | list)}
        seconds = limits.NEW_ROOMS.seconds_left if refusal.code == Code.TOO_MANY_TRIES else RETRY_SECONDS
        return cls(refusal.code, _WORDS.get(refusal.code) or words_for(refusal), seconds, **plain)

    @property
    def body(self) -> Mapping[str, Any]:
        return {"code": self.code, "message": self.message, "facts": self.facts}

    def response(self, status: int | None = None) -> JsonResponse:
        response = JsonResponse(self.body, status=status or _STATUSES.get(self.code, 409))
        if response.status_code in (429, 503):
            response["Retry-After"] = self.retry_after
        if response.status_code == 401:
            response["WWW-Authenticate"] = "Bearer"
        return response


def answers(success: Any, *statuses: int, status: int = 200) -> dict[int, Any]:
    """An operation's responses: its own errors, and those that any request can get."""
    return {status: success, **dict.fromkeys(sorted({400, 401, 403, 413, 429, 503, *statuses}), Error)}


_CODES_OF_PAGES: dict[int, Code | ApiCode] = {
    404: ApiCode.NOT_FOUND,
    405: ApiCode.WRONG_METHOD,
    500: ApiCode.SERVER_FAULT,
    503: ApiCode.UNAVAILABLE,
}


def is_for_programs(path: str) -> bool:
    return path.startswith("/api/") and path not in _FOR_PEOPLE


def speak_json(get_response: Responder) -> Responder:
    def middleware(request: HttpRequest) -> HttpResponse:
        if not is_for_programs(request.path):
            return get_response(request)
        if "Accept-Language" not in request.headers:
            translation.activate("en")
        response = Failure(ApiCode.TOO_LARGE).response() if _is_too_large(request) else get_response(request)
        if response.status_code >= 400 and not response["Content-Type"].startswith("application/json"):
            response = _as_json(response)
        response["Cache-Control"] = "no-store"
        return response

    return middleware


def _is_too_large(request: HttpRequest) -> bool:
    try:
        return len(request.body) > limits.API_BODY_BYTES
    except RequestDataTooBig:
        return True


def _as_json(page: HttpResponse) -> HttpResponse:
    response = Failure(_CODES_OF_PAGES.get(page.status_code, Code.MALFORMED)).response(page.status_code)
    if "Allow" in page:
        response["Allow"] = page["Allow"]
    return response
