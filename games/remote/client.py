"""Requests that outlast a lost connection, a restart and a limit."""

import ipaddress
import logging
import time
from typing import Any

import httpx
from socksio import SOCKSError

logger = logging.getLogger(__name__)

_ANSWER_SECONDS = 8
_FIRST_PAUSE_SECONDS, _LONGEST_PAUSE_SECONDS = 0.25, 2
_THE_END = ("bad_token", "wrong_scope", "api_off")


class Refused(Exception):
    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


class ShutOut(Exception):
    """No further request could do any good."""


class Client:
    """Any number of threads may share it. Send only what is safe to repeat."""

    def __init__(self, url: str, token: str) -> None:
        site = url.rstrip("/").removesuffix("/api/v1")
        try:
            self._http = httpx.Client(
                base_url=f"{site}/api/v1/",
                headers={"Authorization": f"Bearer {token}"},
                # With a transport given, httpx reads no proxy from the environment.
                transport=httpx.HTTPTransport() if _is_this_machine(httpx.URL(site).host) else None,
            )
        except (ValueError, httpx.InvalidURL) as fault:
            raise ShutOut(
                f"can't use what ALL_PROXY, HTTPS_PROXY, HTTP_PROXY or NO_PROXY says ({fault}). "
                "A proxy's address starts with http://, https://, socks5:// or socks5h://."
            ) from None
        self._has_been_answered = self._is_cut_off = False

    def get(self, path: str, **query: int) -> Any:
        return self._ask("GET", path, params=query, timeout=query.get("wait", 0) + _ANSWER_SECONDS)

    def post(self, path: str, **body: object) -> Any:
        return self._ask("POST", path, json=body or None, timeout=_ANSWER_SECONDS)

    def _ask(self, method: str, path: str, **details: Any) -> Any:
        pause = _FIRST_PAUSE_SECONDS
        while True:
            try:
                response = self._http.request(method, path, **details)
                if response.status_code == httpx.codes.TOO_MANY_REQUESTS:
                    pause = _seconds(response.headers.get("Retry-After", "")) or pause
                elif response.is_server_error:
                    self._note_trouble(f"it answered {response.status_code}")
                else:
                    return self._read(response)
            except httpx.RequestError as fault:
                self._note_trouble(str(fault) or type(fault).__name__)
            except SOCKSError as fault:
                self._note_trouble(f"the SOCKS proxy: {fault}")
            time.sleep(pause)
            pause = min(2 * pause, _LONGEST_PAUSE_SECONDS)

    def _read(self, response: httpx.Response) -> Any:
        try:
            answer = {} if response.status_code == httpx.codes.NO_CONTENT else response.json()
            refusal = None if response.is_success else Refused(answer["code"], answer["message"])
        except (ValueError, LookupError, TypeError):
            onward = (
                f", and points to {response.headers['Location']}" if response.has_redirect_location else ""
            )
            stranger = f"{response.url} answered {response.status_code}, not as dtz's API does{onward}"
            # Later on, it is a proxy or a hotel's log-in page.
            raise (httpx.DecodingError if self._has_been_answered else ShutOut)(stranger) from None
        if self._is_cut_off:
            logger.info("The site is answering again.")
        self._has_been_answered, self._is_cut_off = True, False
        if refusal and refusal.code in _THE_END:
            raise ShutOut(
                "the site does not know this token; it may have been revoked"
                if refusal.code == "bad_token"
                else str(refusal)
            )
        if refusal:
            raise refusal
        return answer

    def _note_trouble(self, reason: str) -> None:
        if not self._is_cut_off:
            logger.warning("The site can't be reached (%s). Trying again until it can.", reason)
        self._is_cut_off = True


def _is_this_machine(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _seconds(text: str) -> int:
    return int(text) if text.isdecimal() else 0
