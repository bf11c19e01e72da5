"""`dtz arena`."""

import json

import pytest

from games.arena import command
from games.arena.command import main
from games.engine import Rules


def test_the_report_covers_the_nine_combinations_and_the_cpu(capsys):
    assert main(["easy", "easy", "--matches", "4", "--max-deals", "1"]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert lines[0].startswith("easy against easy, seed 1")
    assert [line.split()[1:4] for line in lines[2:11]] == 3 * [
        ["2", "4", "50.0%"],
        ["3", "6", "33.3%"],
        ["4", "4", "50.0%"],
    ]
    assert lines[-1].startswith("CPU a decision, easy: ")


def test_json_for_several_opponents_under_house_options(capsys):
    narrowed = ["--mode", "happy_xi", "--players", "2", "--matches", "4", "--max-deals", "1"]
    assert main(["normal", "easy", "bomber", *narrowed, "--must-beat", "--no-kickers", "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert [(row["opponent"], row["deals"]) for row in report["results"]] == [("easy", 4), ("bomber", 4)]
    assert set(report["results"][0]["match_wins"]) == {"value", "low", "high"}
    assert set(report["cpu_ms"]) == {"normal", "easy", "bomber"}


def test_options_go_on_top_of_the_regional_set(monkeypatch):
    played = []
    monkeypatch.setattr(command, "_play", lambda contests, *_: played.extend(contests) or [])
    options = ["--no-cap", "--max-deals", "3", "--tongzi-from", "J", "--high-runs", "--end-reward", "100"]
    main(["--regional", "--mode", "happy_xi", "--players", "4", *options])
    chosen = {"cap": None, "max_deals": 3, "tongzi_from": "J", "high_runs": True, "end_reward": 100}
    assert [contest.rules for contest in played] == [Rules.regional("happy_xi", 4, **chosen)]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["expert"], "no bot 'expert'"),
        (["--matches", "0"], "--matches"),
        (["--jobs", "0"], "--jobs"),
        (["--cap", "5"], "cap must be"),
        (["--no-cap"], "needs max_deals"),
    ],
)
def test_bad_arguments_are_named(arguments, words, capsys):
    with pytest.raises(SystemExit) as stop:
        main(arguments)
    assert stop.value.code == 2
    assert words in capsys.readouterr().err
