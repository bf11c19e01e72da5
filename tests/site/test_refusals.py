"""What a page is told when it is refused, over a real socket and in its own language."""

import re
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from games.refusals import Code
from tests.support.site import Site, wait_until
from tests.support.sockets import Client
from tests.support.visitor import Visitor

pytestmark = pytest.mark.slow

LANGUAGES = ("en", "zh-hans")
HANDS = ["5S 7S 7H 8S 8H 9S 9H 9C 9D QS", "6S 6H 6C KS"]


def words_of(reply):
    return reply.get("error") or reply["confirm"]


def test_every_code_has_words_of_its_own_in_both_languages(tmp_path):
    with Site(tmp_path, dtz=[sys.executable, Path(__file__).with_name("refusing.py")]) as site:
        number, sessions = site.backstage.start_match(["甲", "乙"])
        heard = []
        for session, language in zip(sessions, LANGUAGES, strict=True):
            with Client(site.url, number, session, language) as client:
                replies = {code: client.ask("report", message=at) for at, code in enumerate(Code)}
            assert [reply["code"] for reply in replies.values()] == list(Code)
            heard.append([words_of(reply) for reply in replies.values()])
    english, chinese = heard
    assert len({*english, *chinese}) == 2 * len(Code)
    assert [words for words in english if not words.isascii() or "%" in words] == []
    assert [words for words in chinese if re.search("[a-z%]", words)] == []


def play(seat, cards, **fields):
    return seat, "play", {"cards": cards, **fields}


def pause(seat):
    return seat, "propose", {"kind": "pause"}


# The room's options, what the seats ask in turn, and what the last is told in each language.
CASES = {
    "no shape": ({}, [play(0, "5S QS")], "Not a shape", "不成牌型"),
    "a bomb broken": ({}, [play(0, "9S", careful=True)], "That breaks up your Bomb", "炸弹"),
    "no cards": ({}, [play(0, "")], "Choose some cards", "选牌"),
    "not cards": ({}, [play(0, "Z")], "did not understand", "刷新"),
    "out of turn": ({}, [play(1, "KS")], "not your turn", "轮到"),
    "not held": ({}, [play(0, "AS")], "not in the hand", "手"),
    "a leader passes": ({}, [(0, "pass", {})], "has to play", "出牌"),
    "too low": ({}, [play(0, "QS"), play(1, "6S")], "Needs one card above Q, or a Bomb", "比Q大的单牌"),
    "another shape": ({}, [play(0, "5S"), play(1, "6S 6H")], "Needs one card above 5", "单牌"),
    "no run": ({}, [play(0, "7S 7H 8S 8H"), play(1, "6S 6H")], "Needs 2 pairs in a row above 7", "连对"),
    "must beat": ({"must_beat": True}, [play(0, "5S"), (1, "pass", {})], "whoever can beat", "必"),
    "during a vote": ({}, [pause(1), play(0, "5S")], "stopped", "停"),
    "a second vote": ({}, [pause(1), pause(0)], "Another vote", "表决"),
    "not the host": ({}, [(1, "lock", {"on": True})], "Only the host", "房主"),
    "too late to host": ({}, [(0, "add-bot", {"level": "beginner"})], "already started", "开始"),
    "no chat": ({"chat": False}, [(0, "say", {"text": "好"})], "switched off", "聊天"),
    "a long message": ({}, [(0, "say", {"text": "好" * 500})], "can have up to", "最多"),
}


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("case", CASES)
def test_a_refusal_is_in_the_language_of_the_page_that_asked(site, case, language):
    options, steps, english, chinese = CASES[case]
    number, sessions = site.backstage.start_match(["甲", "乙"], HANDS, **options)
    with ExitStack() as stack:
        clients = [stack.enter_context(Client(site.url, number, each, language)) for each in sessions]
        revision = 0
        for seat, action, fields in steps:
            while clients[seat].revision < revision:
                clients[seat].read()
            reply, revision = clients[seat].ask(action, **fields), clients[seat].revision
    assert (english if language == "en" else chinese) in words_of(reply)
    assert words_of(reply).replace("–", "").isascii() == (language == "en")


def test_a_full_server_declines_new_matches_and_lets_a_room_that_has_played_go_on(tmp_path):
    with Site(tmp_path, DTZ_MOST_MATCHES="1") as site:
        number, (session,) = site.backstage.start_match(["甲", None], ["2S", "5S 6S"], max_deals=1)
        waiting, (host,) = site.backstage.waiting_room(["乙", None])

        def declined_newcomer():
            """A new one each time, since one who got in is led back to that match."""
            visitor = Visitor(site.url)
            return visitor.go("/rooms/practice/", {}).leads_to == "/" and visitor

        with Client(site.url, waiting, host, "zh-hans") as latecomer:
            with Client(site.url, number, session) as regular:
                newcomer = wait_until(declined_newcomer)
                assert "all the matches that it can carry" in newcomer.go("/").text
                assert latecomer.ask("start")["code"] == Code.SERVER_FULL
                assert "done" in regular.ask("play", cards="2S")
                regular.until(lambda: regular.offers("match-result"))
                assert "done" in regular.ask("ready", on=True)
                assert regular.state["screen"] == "table"
                assert not regular.offers("match-result")
            wait_until(lambda: "done" in latecomer.ask("start"))
