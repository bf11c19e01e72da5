"""`dtz arena` with a bot from the current folder."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from games.arena import failed_turn
from games.arena.command import main
from games.bots.outside import CannotLoad, load
from games.engine import referee

pytestmark = pytest.mark.slow

SHORT = ["--mode", "four_decks", "--players", "2", "--matches", "12", "--max-deals", "2"]


@pytest.fixture
def write_bot(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))

    def write(body, top=""):
        imports = "import os, random, sys\nfrom games.bots import hints\nfrom games.engine import Card"
        Path("mybot.py").write_text(f"{imports}\n{top}\ndef choose(view, rng):\n    {body}\n")

    yield write
    sys.modules.pop("mybot", None)


def test_a_chatty_bot_gets_the_same_figures_from_any_number_of_jobs_and_from_either_side(write_bot, capfd):
    body = "os.write(1, b'hm'); return list(random.choice(hints(view)[:2] or [()]))"
    write_bot(body, top="print('hello')")

    def figures(*arguments):
        assert main([*arguments, *SHORT, "--json"]) == 0
        printed = capfd.readouterr()
        assert "hello" in printed.err
        report = json.loads(printed.out)
        return report["results"], {bot: use["decisions"] for bot, use in report["cpu_ms"].items()}

    assert figures("mybot:choose", "easy", "--jobs", "1") == figures("mybot:choose", "easy", "--jobs", "3")
    assert set(figures("easy", "mybot:choose", "--jobs", "1")[1]) == {"easy", "mybot:choose"}


@pytest.mark.parametrize(
    ("body", "words", "refusal"),
    [
        ("return None", "It returned None", None),
        ("return [str(view.hand[0])]", "list of cards from view.hand", None),
        ("return [int(view.hand[0])]", "list of cards from view.hand", None),
        ("return [Card(999)]", "list of cards from view.hand", None),
        ("return [Card(69)]", "It played BJ, but the player does not hold", None),
        ("return view.hand[:1] * 5", "does not hold these cards", "not_in_hand"),
        ("return ()", "It passed, but the leader may not pass", "must_lead"),
        ("sys.exit(0)", "SystemExit: 0", None),
    ],
)
def test_a_bad_answer_is_reported_with_its_record(write_bot, capfd, body, words, refusal):
    write_bot(body)
    assert main(["mybot:choose", "easy", *SHORT, "--jobs", "1"]) == 1
    printed = capfd.readouterr()
    assert words in printed.err
    assert not printed.out
    assert referee(json.loads(Path("fault-1.json").read_text())).get("error", {}).get("code") == refusal
    assert failed_turn("fault-1.json").view.to_move == 0


def test_the_record_reproduces_an_exception_that_hangs_on_the_dice_and_spares_earlier_files(write_bot, capfd):
    unlucky = "assert (luck := rng.random()) > 0.1 or view.deal_number < 2, (luck, view.hand)"
    write_bot(f"{unlucky}; return (hints(view) or [()])[0]")
    Path("fault-1.json").write_text("mine")
    assert main(["easy", "mybot:choose", *SHORT, "--jobs", "2"]) == 1
    with pytest.raises(AssertionError) as again:
        load("mybot:choose")(*failed_turn("fault-2.json"))
    printed = capfd.readouterr().err
    assert f"AssertionError: {again.value}" in printed
    assert 'mybot.py", line' in printed
    assert Path("fault-1.json").read_text() == "mine"


def test_a_bot_that_takes_its_process_down_ends_the_run(write_bot, capfd):
    write_bot("os._exit(3)")
    assert main(["mybot:choose", "easy", *SHORT, "--jobs", "1"]) == 1
    assert "process died" in capfd.readouterr().err


@pytest.mark.parametrize(
    ("spec", "top", "words"),
    [
        ("mybot", "", "should be module:function"),
        ("./mybot:choose", "", "should be module:function"),
        ("yourbot:choose", "", "no module 'yourbot'"),
        ("mybot.py:choose", "", "leave out the .py"),
        ("mybot:pick", "", "no 'pick' in .*mybot.py"),
        ("mybot:os", "", "not a function"),
        ("mybot:choose", "import no_such_library", "No module named 'no_such_library'"),
        ("mybot:choose", "def (", "SyntaxError"),
        ("mybot:choose", "sys.exit()", "SystemExit"),
    ],
)
def test_a_bot_that_cannot_be_loaded_is_explained(write_bot, spec, top, words):
    write_bot("return ()", top)
    with pytest.raises(CannotLoad, match=words):
        load(spec)


@pytest.mark.parametrize(("sent", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -signal.SIGKILL)])
def test_no_child_outlives_the_command_even_in_a_bot_that_never_answers(write_bot, sent, status):
    write_bot("print('thinking')\n    while True: pass")
    command = [sys.executable, "-m", "dtz_site", "arena", "mybot:choose", "easy", "--jobs", "1"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True) as arena:
        assert arena.stderr.readline() == "thinking\n"
        # A terminal sends Ctrl-C to the whole group.
        (os.killpg if sent == signal.SIGINT else os.kill)(arena.pid, sent)
        # The pipe stays open for as long as any child lives.
        assert "Traceback" not in arena.communicate(timeout=60)[1]
    assert arena.returncode == status
