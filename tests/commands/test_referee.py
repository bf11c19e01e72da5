"""`dtz referee`, as a person or a script runs it."""

import json
import os
import subprocess
import sys
from string import Formatter

import pytest

from games.engine.command import CHINESE, ENGLISH, main

DEAL = {"hands": ["5S KH KH KH", "10D 6C 7C"], "moves": ["5S", "10D", "KH KH KH", "pass"]}
RECORD = {
    "format": "dtz-record/1",
    "rules": {"mode": "three_decks", "players": 2, "cap": 100, "end_reward": 100},
    "names": ["二姨奶奶", "Jo"],
    "deals": [DEAL],
}


@pytest.fixture(autouse=True)
def english_locale(monkeypatch):
    for variable in ("LANGUAGE", "LC_ALL", "LC_MESSAGES"):
        monkeypatch.delenv(variable, raising=False)
    monkeypatch.setenv("LANG", "en_GB.UTF-8")


@pytest.fixture
def saved(tmp_path):
    def save(**changes):
        path = tmp_path / "record.json"
        path.write_text(json.dumps(RECORD | changes))
        return str(path)

    return save


def run(*arguments, record, **environment):
    command = [sys.executable, "-m", "dtz_site", "referee", *arguments]
    return subprocess.run(
        command, input=record, capture_output=True, env=os.environ | environment, check=False
    )


def test_the_columns_line_up_under_chinese_names(saved, capsys):
    assert main([saved()]) == 0
    assert capsys.readouterr().out.splitlines() == [
        "Three decks, 2 players, cap 100, end reward 100",
        "",
        "                 二姨奶奶    Jo",
        "Deal 1  (out: 二姨奶奶)",
        "  Card points          45     0",
        "  Place points         60   -60",
        "  Bonus               100     0",
        "",
        "Score                 105   -60",
        "Bonus                 100     0",
        "End reward            100     0",
        "Total                 305   -60",
        "",
        "Finished. First place: 二姨奶奶",
    ]


def test_a_chinese_locale_gets_chinese(saved, capsys, monkeypatch):
    monkeypatch.setenv("LANG", "zh_CN.UTF-8")
    assert main([saved()]) == 0
    assert "总分            305   -60" in capsys.readouterr().out
    assert main([saved(deals=[DEAL | {"moves": ["5S", "3D"]}])]) == 2
    assert "第 1 局，第 2 手：'3D' 不是打筒子里的牌" in capsys.readouterr().err


def test_both_languages_word_everything_with_the_same_parameters():
    def parameters(texts):
        return {key: {part[1] for part in Formatter().parse(text)} - {None} for key, text in texts.items()}

    for english, chinese in zip(ENGLISH[2:], CHINESE[2:], strict=True):
        assert parameters(english) == parameters(chinese)
        assert not any(text.isascii() for text in chinese.values())


def test_an_illegal_move_exits_with_1(saved, capsys):
    path = saved(deals=[DEAL | {"moves": ["KH", "6C"]}])
    assert main([path]) == 1
    assert "deal 1, move 2, seat 1: 6C: these cards do not beat" in capsys.readouterr().err
    assert main([path, "--json"]) == 1
    error = json.loads(capsys.readouterr().out)["error"]
    assert (error["code"], error["deal"], error["move"]) == ("does_not_beat", 1, 2)


@pytest.mark.parametrize(
    ("name", "cause"), [("missing.json", "no_such_file"), ("", "is_a_folder"), ("nul\0", "unreadable")]
)
def test_a_path_that_is_no_file_exits_with_2(tmp_path, capsys, name, cause):
    assert main([str(tmp_path / name), "--json"]) == 2
    error = json.loads(capsys.readouterr().out)["error"]
    assert (error["code"], error["cause"]) == ("bad_record", cause)


def test_control_characters_in_names_never_reach_the_terminal(saved, capsys):
    assert main([saved(names=["\x1b[2J\x9b\r\n\x07x", "\u202e\ud800\u2028x"])]) == 0
    lines = capsys.readouterr().out.split("\n")
    assert len(lines) == 15
    assert all(line.isprintable() for line in lines)


def test_standard_input_in_utf_16():
    result = run("-", "--json", record=json.dumps(RECORD, ensure_ascii=False).encode("utf-16"))
    assert (result.returncode, json.loads(result.stdout)["total"]) == (0, [305, -60])


@pytest.mark.parametrize(("encoding", "total"), [("ascii", "Total"), ("gbk", "总分")])
def test_a_terminal_that_is_not_utf_8(encoding, total):
    record = json.dumps(RECORD | {"names": ["二姨", "🂡"]}).encode()
    result = run("-", record=record, PYTHONIOENCODING=encoding, LANG=f"zh_CN.{encoding}")
    assert (result.returncode, result.stderr) == (0, b"")
    assert total in result.stdout.decode(encoding)


def test_the_heading_leaves_out_an_option_that_has_no_effect(saved, capsys):
    assert main([saved(rules=RECORD["rules"] | {"dizha": False, "suit_order": False})]) == 0
    assert capsys.readouterr().out.splitlines()[0].endswith("end reward 100, suits do not rank")
