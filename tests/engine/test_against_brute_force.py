"""`read_play` and `playable` agree with a literal reading of the rules."""

from collections import Counter
from random import Random

import pytest

from games.engine import IllegalMove, Rules, playable, read_play
from tests.engine import brute_force
from tests.engine.tables import random_rules, rules_id

pytestmark = pytest.mark.slow

RULES = [
    Rules("three_decks", 2),
    Rules("three_decks", 2, jokers=True, kickers=False),
    Rules("four_decks", 2),
    Rules("happy_xi", 2, kickers=False),
    Rules.regional("four_decks", 2),
    *(random_rules(Random(seed)) for seed in range(7)),
]


def dense_cards(rules, rng, size):
    """From a few neighbouring ranks and a few suits, where the rare shapes live."""
    low = rng.choice(rules.deck).rank
    ranks, suits = range(low, low + rng.randint(1, 4)), rng.sample(range(4), rng.choice((1, 2, 4, 4)))
    pool = [card for card in rules.deck if card.rank in ranks and card.suit in suits] or rules.deck
    if rng.random() < 0.2:
        pool = sorted(set(pool)) * 2
    return tuple(rng.sample(pool, min(size, len(pool))))


def some_table(rules, rng):
    """The engine's reading of a random play, and the brute-force one."""
    while True:
        cards = dense_cards(rules, rng, rng.randint(1, 9))
        reading = brute_force.judge(rules, cards)
        if not isinstance(reading, str):
            return read_play(rules, cards), reading


def verdict(rules, cards, over):
    try:
        play = read_play(rules, cards, over)
    except IllegalMove as error:
        return error.code
    return play.shape, play.rank - 5, play.length


@pytest.mark.parametrize("rules", RULES, ids=rules_id)
def test_read_play_agrees(rules):
    rng, seen = Random(1), set()
    for _ in range(3000):
        cards = dense_cards(rules, rng, rng.randint(1, 14))
        over, table = some_table(rules, rng) if rng.random() < 0.6 else (None, None)
        expected = brute_force.judge(rules, cards, table)
        assert verdict(rules, cards, over) == (expected if isinstance(expected, str) else expected[:3]), cards
        seen.add(expected if isinstance(expected, str) else expected.shape)
    assert seen >= {"pair_run", "plane", "not_a_shape", "does_not_beat", *brute_force.ladder(rules)}


@pytest.mark.parametrize("rules", RULES, ids=rules_id)
def test_playable_is_legal_complete_and_cheapest_first(rules):
    rng = Random(2)
    for _ in range(250):
        hand = dense_cards(rules, rng, rng.randint(1, 9))
        over, table = some_table(rules, rng) if rng.random() < 0.75 else (None, None)
        judged = {
            tuple(sorted(cards)): brute_force.judge(rules, cards, table)
            for cards in brute_force.selections(hand)
        }
        legal = {cards: reading for cards, reading in judged.items() if not isinstance(reading, str)}
        listed = list(playable(rules, hand, over))

        assert set(listed) <= set(legal), (hand, over)
        assert max(Counter(listed).values(), default=1) == 1, (hand, over)
        assert bool(listed) == bool(legal), (hand, over)
        prices = [brute_force.price(rules, legal[cards], cards) for cards in listed]
        assert prices == sorted(prices), (hand, over)
        if legal:
            cheapest = min(brute_force.price(rules, reading, cards) for cards, reading in legal.items())
            assert prices[0] == cheapest, (hand, over)
        bigs = {brute_force.power(rules, reading) for reading in legal.values()}
        assert {price[0] for price in prices} == bigs, (hand, over)
