"""The Caddy and nginx sites of deploy/, in front of one server: each must behave as the other does."""

import ssl
from contextlib import closing
from http.client import HTTPSConnection
from types import SimpleNamespace

import pytest

from dtz_site.common import limits
from tests.support import services
from tests.support.ports import free_port
from tests.support.site import Site
from tests.support.sockets import Client, fetch, play_to_the_end

pytestmark = pytest.mark.slow

MOST_BODY_BYTES = 3 * 1024 * 1024


@pytest.fixture(scope="module", params=[services.caddy_for, services.nginx_for], ids=["caddy", "nginx"])
def proxied(request, tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("proxied"), free_port()
    url = f"https://localhost:{port}"
    with Site(
        folder, DTZ_PUBLIC_URL=url, DTZ_TRUSTED_PROXIES="127.0.0.1", DTZ_METRICS_TOKEN="sesame"
    ) as site:
        proxy = request.param(SimpleNamespace(ports=[site.port] * 2), folder, port).start()
        tls = ssl.create_default_context(cafile=folder / "fullchain.pem")
        yield SimpleNamespace(site=site, url=url, port=port, tls=tls)
        proxy.stop()


def ask(proxied, path, headers=(), body=None, source="127.0.0.1"):
    options = {"context": proxied.tls, "source_address": (source, 0), "timeout": 30}
    with closing(HTTPSConnection("localhost", proxied.port, **options)) as client:
        client.request("GET" if body is None else "POST", path, body, dict(headers))
        response = client.getresponse()
        return response.status, response.read().decode()


def test_a_match_is_played_over_wss(proxied):
    number, (session,) = proxied.site.backstage.start_match(["甲", None], max_deals=1)
    with Client(proxied.url, number, session, ssl=proxied.tls) as client:
        play_to_the_end(client)


def test_plain_http_to_the_port_is_led_to_https(proxied):
    assert fetch(f"http://localhost:{proxied.port}/rules/", context=proxied.tls)[0] == 200


@pytest.mark.parametrize("path", ["/metrics", "/metrics/", "/metrics//", "/metrics%2F", "/%6detrics?a"])
def test_no_spelling_of_metrics_gets_through(proxied, path):
    token = {"Authorization": "Bearer sesame"}
    assert fetch(proxied.site.url + path, headers=token)[0] == 200
    assert ask(proxied, path, token)[0] == 404


def test_a_body_is_refused_at_the_size_and_in_the_words_of_the_site(proxied):
    largest = b"x" * MOST_BODY_BYTES
    assert (
        fetch(f"{proxied.site.url}/healthz", data=largest)[0]
        == ask(proxied, "/healthz", body=largest)[0]
        == 200
    )
    status, page, _headers = fetch(f"{proxied.site.url}/healthz", data=largest + b"x")
    proxys_status, proxys_words = ask(proxied, "/healthz", body=largest + b"x")
    assert (status, proxys_status, "文件太大" in proxys_words, proxys_words in page) == (413, 413, True, True)


def test_forged_forwarding_headers_count_for_nothing(proxied):
    """From 127.0.0.1, which the site trusts: whatever the proxy passed on would be believed."""
    assert ask(proxied, "/rules/", {"X-Forwarded-Proto": "http"})[0] == 200
    guesses = range(limits.WRONG_ROOM_NUMBERS.most + 1)
    statuses = [ask(proxied, f"/r/{n:06}/", {"X-Forwarded-For": f"192.0.2.{n}"})[0] for n in guesses]
    assert statuses == [404] * limits.WRONG_ROOM_NUMBERS.most + [429]
    assert ask(proxied, "/r/000000/", {"X-Forwarded-For": "127.0.0.1"}, source="127.0.0.2")[0] == 404


def test_while_the_site_is_down_visitors_are_told_in_chinese(proxied):
    proxied.site.stop()
    try:
        status, words = ask(proxied, "/")
    finally:
        proxied.site.start()
    assert (status, "请稍后再试" in words) == (502, True)
