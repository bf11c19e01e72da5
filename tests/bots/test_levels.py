"""What every bot owes the table, and the baseline's fixed habits."""

import subprocess
import sys
from random import Random

import pytest

from games.bots import LEVELS, SPARRING, choose
from games.bots.learned.network import SHIPPED
from games.engine import Match
from tests.bots.positions import move_of, view_after
from tests.engine.tables import VARIED_RULES, rules_id, shuffled_hands

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("rules", VARIED_RULES, ids=rules_id)
@pytest.mark.parametrize("level", LEVELS + SPARRING)
def test_a_bot_plays_legally_and_repeatably_to_the_end_of_a_deal(level, rules):
    rng = Random(level + rules_id(rules))
    full = shuffled_hands(rules, rng)
    for hands in full, [rng.sample(hand, rng.randint(1, 9)) for hand in full]:
        match = Match.new(rules).deal(hands)
        while match.to_move is not None:
            view, seed = match.view(match.to_move), rng.random()
            # `hard` is slow, so in a full deal it takes one turn in four.
            mover = "normal" if level == "hard" and hands is full and seed > 0.25 else level
            cards = choose(mover, view, Random(seed))
            if seed < 0.2:
                assert choose(mover, view, Random(seed)) == cards
            match = match.play(view.seat, cards)
        assert match.sheet().score.finish_order


def test_an_unknown_level_or_a_view_out_of_turn_is_refused():
    view = view_after(["5S", "6S"])
    with pytest.raises(ValueError, match="easy, beginner, normal, hard"):
        choose("expert", view, Random(0))
    with pytest.raises(ValueError, match="seat to move"):
        choose("easy", view._replace(seat=1), Random(0))


@pytest.mark.skipif(sys.platform != "linux", reason="counts threads in /proc")
def test_hard_keeps_to_one_thread(monkeypatch):
    monkeypatch.delenv("OPENBLAS_NUM_THREADS")
    code = "import os, games.bots.hard; print(len(os.listdir('/proc/self/task')))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "1"


def test_the_model_is_small():
    assert sum(path.stat().st_size for path in SHIPPED.glob("*.npz")) < 2_000_000


def test_easy_leads_all_of_its_lowest_rank():
    assert move_of("easy", view_after(["6S 6S 6S 6D 6H 7C", "8S"])) == "6D 6H 6S 6S 6S"
    assert move_of("easy", view_after(["LJ LJ LJ LJ BJ", "8S"], mode="four_decks")) == "LJ LJ LJ LJ"


def test_easy_follows_with_the_cheapest_play():
    assert move_of("easy", view_after(["7S 5D", "6C 8S 8S 8S 9D"], "7S")) == "8S"


def test_easy_passes_on_its_partner_when_it_may():
    hands = ["7S 5D", "6C 6D", "8S 9S", "5C"]
    assert move_of("easy", view_after(hands, "7S", "pass")) == "pass"
    assert move_of("easy", view_after(hands, "7S", "pass", must_beat=True)) == "8S"
