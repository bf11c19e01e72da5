"""What holds for every answer of the API, whether Ninja or Django made it."""

from django.core.exceptions import RequestDataTooBig
from django.http import HttpRequest, HttpResponse
from django.utils import translation

from accounts.http import Responder
from games import limits
from games.table import Code

from .errors import ApiCode, Failure

_FOR_PEOPLE = ("/api/", "/api/v1/")
_CODES: dict[int, Code | ApiCode] = {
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
    response = Failure(_CODES.get(page.status_code, Code.MALFORMED)).response(page.status_code)
    if "Allow" in page:
        response["Allow"] = page["Allow"]
    return response
