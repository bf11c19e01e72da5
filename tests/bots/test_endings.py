"""Endings that no player would get wrong. The right answers come from exhaustive search."""

import json
from itertools import pairwise
from pathlib import Path
from random import Random

import pytest

from games.bots import advise, choose, hints
from games.bots.endings import lead_of, richest_reply
from games.bots.endings.solver import Solver
from games.engine import Match, Rules, format_cards, parse_cards
from games.engine.record import play_through
from games.table.deadlines import AUTOPLAY_LEVEL
from tests.bots import exhaustive
from tests.bots.find_endings import KINDS, some_hand
from tests.bots.positions import move_of, view_after
from tests.engine.tables import random_rules
from tests.engine.test_against_brute_force import dense_cards

pytestmark = pytest.mark.slow

SUITE = [*map(json.loads, (Path(__file__).parents[1] / "data/endings.jsonl").read_text().splitlines())]
PLAYERS = {
    **{level: lambda view, level=level: choose(level, view, Random(1)) for level in ("normal", "hard")},
    "autoplay": lambda view: choose(AUTOPLAY_LEVEL, view, Random(2)),
    "advice": lambda view: advise(view)[0].cards,
}


def match_of(ending):
    match = Match.new(Rules(**ending["rules"]), ending["leader"]).deal(map(parse_cards, ending["hands"]))
    return play_through(match, map(parse_cards, ending["moves"]))


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("player", PLAYERS)
def test_the_suite(player, kind):
    endings = [ending for ending in SUITE if ending["kind"] == kind]
    assert len(endings) >= 20
    moves = [format_cards(sorted(PLAYERS[player](match_of(each).view(0)))) or "pass" for each in endings]
    assert [
        (move, each) for move, each in zip(moves, endings, strict=True) if move not in each["right"]
    ] == []


@pytest.mark.parametrize("kind", KINDS)
def test_the_suite_s_answers_are_the_search_s(kind):
    ending = min((each for each in SUITE if each["kind"] == kind), key=lambda each: len(each["hands"][0]))
    assert exhaustive.right_answers(match_of(ending)) == set(map(parse_cards, ending["right"]))


@pytest.mark.parametrize("level", ["beginner", "normal", "hard"])
def test_the_last_reply_carries_the_points(level):
    view = view_after(["5S 5H 5C", "7S 7H 7C KS 10S 6S 8S"], "5S 5H 5C")
    assert move_of(level, view) == "7C 7H 7S 10S KS" == format_cards(hints(view)[0])


def test_no_last_reply_earns_more_than_the_richest():
    rng, replies = Random(3), 0
    while replies < 200:
        rules = random_rules(rng)
        rules = Rules(**{**rules.written(), "players": 2})
        led, hand = some_hand(rng, rules.deck, rng.randint(1, 3)), dense_cards(rules, rng, 8)
        if rng.random() < 0.3:
            led = parse_cards("5S 5H 5C 6S 6H 6C")
        try:
            match = Match.new(rules).deal([led, hand + some_hand(rng, rules.deck, 2)]).play(0, led)
        except ValueError:
            continue
        worths = {cards: exhaustive.lead(after, 1) for cards, after in exhaustive.successors(match.current)}
        assert exhaustive.lead(match.play(1, richest_reply(match.view(1))).current, 1) == max(worths.values())
        replies += len(worths) > 1


@pytest.mark.parametrize("seed", range(40))
def test_the_solver_agrees_with_exhaustive_search(seed):
    rng = Random(seed)
    rules = random_rules(rng)
    cards = dense_cards(rules, rng, 6)
    cards += some_hand(rng, [card for card in rules.deck if card not in cards], 9 - len(cards))
    cuts = [0, *sorted(rng.sample(range(1, 9), rules.players - 1)), 9]
    match = Match.new(rules).deal(cards[start:end] for start, end in pairwise(cuts))
    while (seat := match.to_move) is not None:
        expected = exhaustive.values(match.current)
        banked = exhaustive.lead(match.current, rules.side_of(seat))
        solver = Solver(match.view(seat), lead_of(rules.side_of(seat)))
        held = solver.held(match.current.hands)
        found = {move.cards if move else (): banked + solver.value(held, move) for move in solver.moves()}
        assert found.items() <= expected.items()
        assert max(found.values()) == max(expected.values())
        match = match.play(seat, rng.choice([*expected]))
