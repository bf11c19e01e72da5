"""The worked examples in tests/data."""

import csv
from pathlib import Path

import pytest

from games.engine import IllegalMove, Rules, load_record, parse_cards, read_play, referee

DATA = Path(__file__).parents[1] / "data"
SHAPES = list(csv.DictReader((DATA / "shapes.tsv").read_text("utf-8").splitlines(), delimiter="\t"))


@pytest.mark.parametrize(
    "case", SHAPES, ids=lambda case: f"{case['mode']}:{case['on_table']}:{case['cards']}"
)
def test_shape(case):
    rules = Rules(case["mode"], 2)
    over = read_play(rules, parse_cards(case["on_table"])) if case["on_table"] else None
    try:
        found = read_play(rules, parse_cards(case["cards"]), over).shape
    except IllegalMove as error:
        found = error.code
    assert found == case["expected"]


@pytest.mark.parametrize("path", sorted((DATA / "records").glob("*.json")), ids=lambda path: path.stem)
def test_record(path):
    record = load_record(path.read_bytes())
    report, expected = referee(record), record["expected"]
    if "error" in expected:
        report, expected = report["error"], expected["error"]
    assert {key: report[key] for key in expected} == expected
