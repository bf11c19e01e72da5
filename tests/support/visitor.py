"""Someone with cookies and no browser."""

import gzip
import json
from http.client import HTTPConnection
from http.cookies import SimpleCookie
from typing import NamedTuple
from urllib.parse import urlencode, urlsplit

from .sockets import Screen


class Answer(NamedTuple):
    status: int
    text: str
    leads_to: str


class Visitor:
    def __init__(self, url, session=None, language="en"):
        self.url = url
        self.cookies = {"csrftoken": "a" * 32, "django_language": language, "sessionid": session or ""}

    def send(self, path, form=None, headers=()):
        """Without waiting for the answer. A dictionary is posted as a form, and bytes as they are."""
        connection = HTTPConnection(urlsplit(self.url).netloc, timeout=30)
        own = {
            "Cookie": "; ".join(f"{name}={value}" for name, value in self.cookies.items()),
            "X-CSRFToken": self.cookies["csrftoken"],
            "Content-Type": "application/x-www-form-urlencoded",
        }
        body = urlencode(form).encode() if isinstance(form, dict) else form
        connection.request("GET" if form is None else "POST", path, body, {**own, **dict(headers)})
        return connection

    def go(self, path, form=None, headers=()):
        connection = self.send(path, form, headers)
        try:
            response = connection.getresponse()
            body = response.read()
        finally:
            connection.close()
        text = (gzip.decompress(body) if response.headers["Content-Encoding"] else body).decode(
            errors="replace"
        )
        for line in response.headers.get_all("Set-Cookie", ()):
            self.cookies.update({name: each.coded_value for name, each in SimpleCookie(line).items()})
        return Answer(
            response.status, text, response.headers["Location"] or response.headers["HX-Redirect"] or ""
        )

    def act(self, room_path, action, **fields):
        """The reply, or the status if there is none, and the screen that came with it."""
        body = json.dumps({"action": action, **fields}).encode()
        answer, screen = self.go(f"{room_path}act/", body, {"Content-Type": "application/json"}), Screen()
        reply = (
            screen.take(answer.text).get("reply", {}) if answer.status == 200 else {"status": answer.status}
        )
        return reply, screen
