"""Records as people save them, and the cause and place of whatever can't be taken."""

import copy
import json
from random import Random

import pytest

from games.engine import MAX_RECORD_BYTES, BadInput, load_record, referee

DEAL = {"hands": ["5S KH KH KH", "方块10 6C 7C"], "moves": ["5S", "10D", "KH KH KH", "不要"]}
RULES = {"mode": "three_decks", "players": 2}
RECORD = {"format": "dtz-record/1", "rules": RULES, "names": ["二姨", "老周"], "deals": [DEAL]}
TEXT = json.dumps(RECORD, ensure_ascii=False, indent=1)


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "gbk"]
)
def test_a_file_is_read_however_it_was_saved(encoding, newline):
    assert load_record(TEXT.replace("\n", newline).encode(encoding)) == RECORD


@pytest.mark.parametrize(
    ("data", "cause", "place"),
    [
        (b" \r\n", "empty_file", {}),
        (b" " * MAX_RECORD_BYTES + b"{}", "too_large", {}),
        (b"\x89PNG\xff\xff", "bad_encoding", {}),
        (b'{\r\n "a": nope}', "bad_json", {"line": 2, "column": 7}),
        (b'{"a": [1, 2', "cut_short", {"line": 1, "column": 12}),
        ('{"a"： 1}'.encode("gbk"), "wide_punctuation", {"line": 1, "column": 5}),
        (b'{"a": 1,}', "trailing_comma", {"line": 1}),
        (b"[" * 500_000, "too_deep", {}),
        (b'{"cap": 1, "cap": 2}', "repeated_key", {}),
        (b"[]", "not_an_object", {}),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause_and_place(data, cause, place):
    with pytest.raises(BadInput) as refusal:
        load_record(data)
    assert refusal.value.cause == cause
    assert place.items() <= refusal.value.place.items()


@pytest.mark.parametrize(
    ("change", "cause", "words"),
    [
        ({"format": "dtz-record/2"}, "unknown_format", "dtz-record/1"),
        ({"rules": []}, "not_an_object", "rules"),
        ({"rules": {"mode": "happy_xi"}}, "missing_key", "rules.players"),
        ({"rules": RULES | {"wild": True}}, "unknown_option", "'wild'"),
        ({"rules": RULES | {"mode": ["x"]}}, "unknown_mode", "happy_xi"),
        (
            {"rules": RULES | {"cap": "600"}},
            "out_of_range",
            "cap must be a whole number from 100 to 5000, not '600'",
        ),
        ({"rules": RULES | {"end_reward": 15}}, "not_in_tens", "end_reward"),
        ({"names": ["one"]}, "bad_names", "2 texts"),
        ({"first_leader": 2}, "out_of_range", "first_leader"),
        ({"dissolved": "no"}, "not_a_switch", "dissolved"),
        ({"deals": {}}, "not_a_list", "deals"),
        ({"deals": [DEAL] * 501}, "too_many_deals", "501"),
        ({"deals": [DEAL, {"hands": ["5S", "6S"]}]}, "missing_key", "deal 2: moves"),
        ({"deals": [DEAL | {"hands": ["5S"]}]}, "hand_count", "deal 1: "),
        ({"deals": [DEAL | {"hands": ["5S", ""]}]}, "hand_size", "deal 1, seat 1: "),
        ({"deals": [DEAL | {"hands": ["5S 5S", "5S 5S"]}]}, "not_in_deck", "4 of 5S"),
        ({"deals": [DEAL | {"hands": ["5S", "LJ"]}]}, "not_in_deck", "1 of LJ"),
        ({"deals": [DEAL | {"hands": [["5S"], "6S"]}]}, "cards_not_text", "deal 1, seat 0: "),
        ({"deals": [DEAL | {"moves": ["pass", "3S"]}]}, "unknown_card", "deal 1, move 2: '3S'"),
        ({"deals": [DEAL | {"moves": []}, DEAL]}, "deal_unfinished", "deal 2: "),
        ({"rules": RULES | {"cap": 100}, "deals": [DEAL, DEAL]}, "match_over", "deal 2: "),
        ({"rules": RULES | {"cap": 100}, "dissolved": True}, "dissolved_after_end", "dissolved"),
    ],
)
def test_a_bad_record_is_refused_with_its_cause_and_place(change, cause, words):
    error = referee(RECORD | change)["error"]
    assert (error["code"], error["cause"]) == ("bad_record", cause)
    assert words in error["message"]


def test_a_huge_number_matters_only_where_it_is_read():
    huge = "9" * 10_000
    assert referee(load_record(f'{{"extra": {huge}, {TEXT[1:]}'.encode())) == referee(RECORD)
    error = referee(load_record(TEXT.replace('"players": 2', f'"players": {huge}').encode()))["error"]
    assert error["params"]["field"] == "players"


def test_no_value_in_any_place_makes_the_referee_raise():
    rng = Random(3)
    oddities = [None, True, -1, 10**5000, 1.5, float("nan"), "", "\ud800", "{x}", [], [[]], {}, {1: 2}]
    for _ in range(1500):
        record = owner = copy.deepcopy(RECORD | {"first_leader": 0, "dissolved": False})
        while True:
            key = rng.choice(list(owner) if isinstance(owner, dict) else range(len(owner)))
            if not isinstance(owner[key], dict | list) or rng.random() < 0.2:
                break
            owner = owner[key]
        owner[key] = rng.choice(oddities)
        report = referee(record)
        assert "total" in report or report["error"]["message"].isprintable()
