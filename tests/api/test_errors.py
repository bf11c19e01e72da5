"""Whatever goes wrong, the answer has the one shape."""

from unittest import mock

import pytest
from django.db import OperationalError

from dtz_site.common import limits
from dtz_site.common.limits import EXPORTS
from games.rooms import listing
from tests.support.api import bot, error_of


@pytest.fixture
def robo(database):
    return bot("robo")


def test_djangos_and_ninjas_own_errors(robo):
    def send(body):
        return robo.client.post("/api/v1/rooms", body, content_type="application/json")

    assert [error_of(robo.get(path)) for path in ("nothing", "me/", "me.", "../v2/me")] == [
        (404, "not_found")
    ] * 4
    for wrong in (robo.post("me"), robo.post("openapi.json")):
        assert error_of(wrong) == (405, "wrong_method")
        assert "GET" in wrong["Allow"]
    assert [error_of(send(body)) for body in ("{", b"\xff", "[" * 4000)] == [(400, "malformed")] * 3
    assert [error_of(send(body)) for body in ("", "[]", "null", '{"\\ud800": 1}')] == [(422, "malformed")] * 4
    assert [error_of(send(" " * size)) for size in (4097, 2_800_000)] == [(413, "too_large")] * 2
    assert error_of(robo.client.get("/api/v1/me", headers={"Host": "elsewhere"})) == (400, "malformed")


@pytest.mark.parametrize(
    ("body", "at"),
    [
        ({"rules": {"mode": "four_decks", "players": 5}}, "body.rules.players"),
        ({"rules": {"mode": "four_decks", "players": 2, "kikers": False}}, "body.rules.kikers"),
        ({"rules": {"mode": "four_decks", "players": 2, "cap": None}}, "body.rules"),
        ({"rules": {"mode": "four_decks", "players": 2}, "turn_seconds": 2}, "body.turn_seconds"),
    ],
)
def test_a_bad_request_says_where_it_is_wrong(robo, body, at):
    response = robo.post("rooms", **body)
    assert error_of(response) == (422, "malformed")
    assert [problem["at"] for problem in response.json()["facts"]["problems"]] == [at]


@pytest.mark.parametrize(
    ("fault", "expected"), [(OperationalError, (503, "unavailable")), (KeyError, (500, "server_fault"))]
)
def test_the_sites_own_faults(robo, fault, expected):
    robo.client.raise_request_exception = False
    with mock.patch.object(listing, "public_rooms", side_effect=fault):
        assert error_of(robo.get("rooms")) == expected


def test_past_a_limit_the_answer_says_how_long_to_wait(robo):
    with mock.patch("dtz_site.common.limits.time", **{"time.return_value": 6001.5}):
        for limit, path, seconds in ((EXPORTS, "me/records", "599"), (limits.API_REQUESTS, "me", "4")):
            assert robo.get(path).status_code == 200
            while limit.allows(robo.user.pk):
                pass
            refused = robo.get(path)
            assert (error_of(refused)[0], refused["Retry-After"]) == (429, seconds)
        assert bot("other").get("me").status_code == 200


def test_the_front_doors_words_are_english_unless_chinese_is_asked_for(robo, settings):
    settings.LANGUAGE_CODE = "zh-hans"
    assert "no seat" in robo.get("rooms/000000").json()["message"]
    assert (
        "座位" in robo.client.get("/api/v1/rooms/000000", headers={"Accept-Language": "zh"}).json()["message"]
    )
