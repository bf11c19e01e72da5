"""What the table says, writes and calls aloud."""

import re
from pathlib import Path

import polib
import pytest
from django.test import Client
from django.utils import translation
from hypothesis import given
from hypothesis import strategies as st

from accounts.models import AVATARS
from games.live import voice
from games.live.screen.overlays import Viewer
from games.live.screen.screens import screen_for
from games.live.screen.short_names import shortened
from games.templatetags.game_tags import drawn
from tests.support.scenes import ask, client_of, play, play_out, quick_match, register, start_match, table_of


@pytest.mark.parametrize(
    ("names", "shown"),
    [
        (("小周妈妈", "小周爸爸"), ["小周妈妈", "小周爸爸"]),
        (("住在邵阳的小周妈妈", "住在邵阳的小周爸爸"), ["…周妈妈", "…周爸爸"]),
        (("小周家的大姐啊啊啊", "小周家的二姐啊啊啊"), ["…的大…", "…的二…"]),
        (("Christopher", "Christina Li", "二姨"), ["…opher", "…ina Li", "二姨"]),
        (("名字很长的那个人", "二姨"), ["名字很…", "二姨"]),
    ],
)
def test_a_long_name_keeps_what_tells_it_apart(names, shown):
    assert shortened(names, 4) == shown


@given(st.lists(st.text("周妈W", min_size=1, max_size=12), min_size=2, max_size=4, unique=True))
def test_short_names_always_differ(names):
    assert len(set(shortened(tuple(names), 4))) == len(names)


def test_a_person_cannot_pass_for_a_bot(database):
    assert table_of(start_match([register("电脑乙"), None])).seats[0].name == "电脑乙 2"


@pytest.mark.parametrize(
    ("table", "tried", "words"),
    [
        ("9S 9H", "6S", "Needs a pair above 9, or a Bomb"),
        ("9S 9H", "6S 7S", "Not a shape. Needs a pair above 9, or a Bomb"),
        ("BJ", "6S", "Needs a Bomb"),
        ("KS KH AS AH", "6S", "Needs a Bomb"),
        ("9S 9H 9C 10S 10H 10C", "6S", "Needs 2 triples in a row above 9–10, or a Bomb"),
        ("9S 9H 9C 9D", "6S", "Needs a Bomb above the 4-card Bomb 9, or a Dizha"),
        ("9S 9S 9S", "6S", "Needs a higher Tongzi, or a Xi"),
        ("BJ BJ BJ BJ", "6S", "Nothing beats Xi Big joker"),
    ],
)
def test_a_refusal_says_what_would_work(people, table, tried, words):
    room = start_match(people[:2], [f"{table} 5D", "6S 7S"])
    play(room, table)
    assert ask(room, people[1], "play", cards=tried)["error"] == words


@pytest.mark.parametrize("show_counts", [True, False])
def test_advice_tells_nothing_of_counts_that_the_room_hides(people, show_counts):
    room = start_match(people[:2], ["6S 5S", "8S 5H"], show_counts=show_counts)
    play(room, "6S")
    assert ("only 1 left" in ask(room, people[1], "hint")["reasons"]["8S"]) == show_counts


@pytest.mark.parametrize(("who", "news"), [(0, "二姨 took the request back"), (1, "老周 said no")])
def test_a_vote_that_ends_during_a_pause_says_how_and_promises_no_play(people, who, news):
    room = start_match(people[:2])
    ask(room, people[0], "propose", kind="pause")
    ask(room, people[1], "vote", vote=table_of(room).vote.pk, agree=True)
    ask(room, people[0], "propose", kind="dissolve")
    ask(room, people[who], "vote", vote=table_of(room).vote.pk, agree=False)
    screen = screen_for(table_of(room), Viewer(people[0].pk, "en"))
    assert screen.state["news"][1] == news
    assert "Paused" in screen.parts["banner"]


def test_in_chinese_only_a_deal_is_called_局(request):
    catalogue = polib.pofile(request.config.rootpath / "dtz_site/locale/zh_Hans/LC_MESSAGES/django.po")
    # 终局奖励 is the game's own name for the end reward, and 约局 and 残局 are words of their own.
    with_ju = [entry.msgid for entry in catalogue if "局" in re.sub("终局奖励|约局|残局", "", entry.msgstr)]
    assert [english for english in with_ju if not re.search("deal|these cards", english, re.I)] == []


def test_every_face_is_drawn(settings):
    for avatar in [*AVATARS, "🤖"]:
        picture = re.search(r"art/faces/\w+.svg", drawn(avatar, "二姨"))[0]
        assert Path(settings.STATICFILES_DIRS[0], picture).is_file()


def test_the_owner_s_clips_are_served_and_the_unusable_ones_explained(people, settings, tmp_path):
    settings.DATA_DIR = tmp_path
    (tmp_path / "voice").mkdir()
    files = {
        "Pair-K.MP3": b"k",
        "pass.m4a": b"p",
        "bomb.amr": b"b",
        "对子.mp3": b"d",
        "xi.wav": b"",
        "._x": b"x",
    }
    for name, sound in files.items():
        (tmp_path / "voice" / name).write_bytes(sound)
    assert voice.clips().keys() == {"pair-k", "pass"}
    assert len({voice.fault_of(path) for path in voice.clip_files()} - {""}) == 3
    page = client_of(people[0]).get(start_match(people[:2]).get_absolute_url()).text
    answer = Client().get(re.search(r'"pair-k": "([^"]+)"', page)[1])
    assert (answer.content, answer["Content-Type"]) == (b"k", "audio/mpeg")
    assert Client().get("/voice/bomb/").status_code == 404


def test_the_tally_names_the_bots_in_each_reader_s_language(people):
    room = quick_match([people[0], None]).room
    ask(room, people[0], "ready", on=True)
    play_out(room)
    for language, other, name in (("en", "zh-hans", "Bot Tinny"), ("zh-hans", "en", "电脑铁蛋")):
        with translation.override(other):
            sheet = screen_for(table_of(room), Viewer(people[0].pk, language)).parts["sheet"]
        assert name in sheet.partition('data-testid="tally"')[2].partition("</table>")[0]
