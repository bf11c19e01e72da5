"""Each name that dtz_site/server/ takes from inside a library. If one fails, read that library's changes."""

import inspect
import tomllib
from importlib import import_module
from pkgutil import resolve_name

import django
import pytest

# Where it is used, the class or function, and what its source must still hold.
INSIDES = [
    (
        "web_server",
        "twisted.internet.abstract:FileDescriptor",
        [
            "self._tempDataLen +=",
            "self.offset +=",
            "self.dataBuffer =",
            "self.startWriting()",
            "def doWrite(",
        ],
    ),
    ("web_server", "twisted.internet.tcp:Port.doRead", ["self.numberAccepts"]),
    ("web_server", "twisted.internet.base:ReactorBase.callLater", ["self.seconds()"]),
    ("web_server", "twisted.web.http:Request", ["def handleContentChunk(", "self.process()"]),
    ("web_server", "autobahn.websocket.protocol:WebSocketServerProtocol", ["self._perMessageCompress ="]),
    (
        "web_server",
        "autobahn.websocket.compress:PerMessageDeflate",
        ["self._compressor =", "self._decompressor ="],
    ),
    ("web_server", "daphne.http_protocol:WebRequest", ["self.request_start =", "def basic_error("]),
    (
        "web_server",
        "daphne.server:Server",
        ["self.ws_factory =", "self.http_factory =", "def handle_reply(", "def protocol_disconnected("],
    ),
    (
        "pages",
        "django.core.handlers.asgi:ASGIHandler",
        [
            "def read_body(self, receive)",
            "def create_request(self, scope, body_file)",
            "def send_response(self, response, send)",
        ],
    ),
    ("postgres", "psycopg:Connection.wait", ["timeout"]),
    ("cache_pool", "django.core.cache.backends.redis:RedisCacheClient", ["self._pool_class.from_url("]),
    ("cache_pool", "redis:Redis", [".get_connection("]),
    ("workers", "celery.worker.consumer:Consumer", ["self.ensure_connected("]),
    ("workers", "celery.worker.state:maybe_shutdown", ["should_stop is not None"]),
]


@pytest.mark.parametrize(
    ("user", "path", "expected"), INSIDES, ids=[path for _user, path, _expected in INSIDES]
)
def test_the_library_still_has_what_we_lean_on(user, path, expected):
    import_module(f"dtz_site.server.{user}")
    source = inspect.getsource(resolve_name(path))
    assert [piece for piece in expected if piece not in source] == []


def test_every_python_gets_the_same_django(request):
    locked = tomllib.loads((request.config.rootpath / "uv.lock").read_text())["package"]
    assert [package["version"] for package in locked if package["name"] == "django"] == [django.__version__]
