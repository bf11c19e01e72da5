import os
import re
import shutil
import subprocess
import sys

import polib
import pytest
from django.utils import translation

from games.words import SUIT_NAMES
from tests.support import programs

CATALOGUE = "dtz_site/locale/zh_Hans/LC_MESSAGES/django"


@pytest.mark.parametrize(
    ("asked", "words"),
    [
        ("", "开房间"),
        ("fr", "开房间"),
        ("zh-TW,zh;q=0.9,en;q=0.8", "开房间"),
        ("zh-HK,en;q=0.5", "开房间"),
        ("en-GB,zh;q=0.5", "Make a room"),
    ],
)
def test_chinese_unless_the_browser_asks_for_english(db, client, asked, words):
    assert words in client.get("/", headers={"Accept-Language": asked}).content.decode()


def test_the_switch_outranks_the_browser(db, client):
    client.post("/language/", {"language": "en"})
    assert b"Make a room" in client.get("/", headers={"Accept-Language": "zh"}).content


def entries(catalogue):
    return {(entry.msgctxt or None, entry.msgid): entry.msgstr for entry in catalogue}


def test_the_compiled_catalogue_is_complete_and_current(request):
    source = polib.pofile(f"{request.config.rootpath}/{CATALOGUE}.po")
    assert [entry.msgid for entry in source if not entry.translated()] == []
    assert entries(polib.mofile(f"{request.config.rootpath}/{CATALOGUE}.mo")) == entries(source)
    for entry in source:
        chinese = entry.msgstr or entry.msgstr_plural[0]
        assert set(re.findall(r"%\(\w+\)", entry.msgid)) == set(re.findall(r"%\(\w+\)", chinese))


def test_the_catalogue_has_every_string_in_the_source(request, tmp_path):
    programs.find("xgettext")
    root = request.config.rootpath
    for folder in ("accounts", "games", "templates", "dtz_site"):
        shutil.copytree(
            root / folder, tmp_path / folder, ignore=shutil.ignore_patterns("__pycache__", "locale")
        )
    (tmp_path / "locale").mkdir()
    environment = {"PATH": os.environ["PATH"]}
    subprocess.run(
        [sys.executable, "-m", "django", "makemessages", "-l", "zh_Hans"],
        cwd=tmp_path,
        env=environment,
        check=True,
    )
    found = polib.pofile(tmp_path / "locale/zh_Hans/LC_MESSAGES/django.po")
    assert entries(found).keys() == entries(polib.pofile(f"{root}/{CATALOGUE}.po")).keys()


@pytest.mark.parametrize(
    ("address", "fields"),
    [
        (
            "/accounts/signup/",
            {"username": "老 周!", "password1": "123456", "password2": "123456", "email": "x"},
        ),
        ("/accounts/signup/", {"username": "周" * 200, "password1": "a", "password2": "b"}),
        ("/accounts/login/", {"username": "zhou", "password": "wrong"}),
        ("/competitions/new/", {"name": "杯" * 50, "players": "9", "rounds": "0"}),
    ],
)
def test_form_errors_are_in_chinese_too(db, client, address, fields):
    errors = [
        error for each in client.post(address, fields).context["form"].errors.values() for error in each
    ]
    assert errors
    assert [error for error in errors if re.search(r"[a-z]+ [a-z]+ [a-z]+", error)] == []


def test_the_suits_have_their_chinese_names():
    with translation.override("zh-hans"):
        assert list(map(str, SUIT_NAMES)) == ["方块", "梅花", "红桃", "黑桃"]
