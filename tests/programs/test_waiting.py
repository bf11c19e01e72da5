"""Requests that wait, and answers that stream, on a real server."""

import json
import re
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from dtz_site.common import limits
from tests.support.remote import connect
from tests.support.site import Site, wait_until

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("site"), DTZ_METRICS_TOKEN="monitor") as running:
        yield running
    assert "Traceback" not in running.output(), running.output()


@pytest.fixture
def threads():
    with ThreadPoolExecutor(limits.API_WAITS_A_USER) as pool:
        yield pool


def until_waiting(site, count):
    def waiting():
        metrics = httpx.get(f"{site.url}/metrics", headers={"Authorization": "Bearer monitor"}).text
        return float(re.search(r"^dtz_waiting_requests (.*)", metrics, re.M)[1])

    wait_until(lambda: waiting() == count, what=f"{count} waiting requests")


def test_a_wait_ends_with_the_next_change_or_with_its_time(site, threads):
    number, secrets = site.backstage.bots_at_a_table("wait1", "wait2", turn_seconds=0)
    mover, other = (connect(site.url, secret) for secret in secrets)
    path = f"rooms/{number}"
    mine, theirs = mover.get(path).json(), other.get(path).json()
    after = {"after": theirs["revision"]}
    assert other.get(path, params={**after, "wait": 1}).json()["revision"] == theirs["revision"]
    waiting = threads.submit(other.get, path, params={**after, "wait": 50})
    until_waiting(site, 1)
    mover.post(f"{path}/move", json={"turn": mine["turn"], "cards": mine["choices"][0]}).raise_for_status()
    seen = waiting.result(30).json()
    assert (seen["my_turn"], seen["view"]["table"]["cards"]) == (True, mine["choices"][0])


@pytest.mark.parametrize("how", ["revoked", "owner banned", "owner deleted"])
def test_a_waiting_request_ends_with_its_token(site, threads, how):
    name = how.replace(" ", "")
    program = connect(site.url, site.backstage.bot_token(name))
    waiting = threads.submit(program.get, "invitations?wait=50")
    until_waiting(site, 1)
    site.backstage.end_access(how, name)
    assert waiting.result(30).json()["code"] == "bad_token"


def test_only_so_many_wait_and_one_that_is_abandoned_frees_its_place(site, threads):
    program = connect(site.url, site.backstage.bot_token("many"))
    most = limits.API_WAITS_A_USER
    waits = [threads.submit(program.get, "invitations?wait=50", timeout=6) for _request in range(most)]
    until_waiting(site, most)
    refused = program.get("invitations?wait=50")
    assert (refused.status_code, refused.json()["code"]) == (429, "too_many_waits")
    assert refused.headers["Retry-After"]
    assert all(isinstance(each.exception(), httpx.ReadTimeout) for each in waits)
    until_waiting(site, 0)


def test_records_are_streamed(site):
    secret, keys = site.backstage.reader_with_history(12)
    with connect(site.url, secret).stream("GET", "me/records") as response:
        assert "Content-Length" not in response.headers
        assert [json.loads(line)["key"] for line in response.iter_lines()] == keys


def test_a_body_past_the_servers_own_limit_is_refused_in_json(site):
    answer = connect(site.url, "none").post("rooms", content=b" " * 4_000_000)
    assert (answer.status_code, answer.json()["code"]) == (413, "too_large")
