"""Prints lines for tests/data/endings.jsonl: `python -m tests.bots.find_endings [SEED [COUNT]]`."""

import json
import sys
from random import Random

from games.engine import MODES, Match, Rules, bonus_for, format_cards, playable, read_play
from games.engine.cards import by_rank, without
from tests.bots.exhaustive import right_answers, successors
from tests.engine.tables import random_rules

# For each kind: how many cards each seat holds when seat 0 is to move. Seat 0's number is the most.
KINDS = {
    "last reply": [(9, 0), (9, 0, 0), (8, 0, 1, 0)],
    "keep an opponent in": [(6, 1), (5, 2), (5, 1, 1), (5, 1, 0, 1)],
    "help the partner out": [(4, 1, 1, 0), (4, 0, 1, 1), (3, 0, 2, 1)],
    "cash a bonus": [(7, 1), (7, 1), (6, 2), (6, 1, 1)],
}


def some_hand(rng, deck, size, hand=()):
    """In pairs and triples as often as not, as real hands end."""
    while len(hand) < size:
        group = rng.choice([*by_rank(without(deck, hand)).values()])
        hand += tuple(rng.sample(group, min(rng.choice((1, 1, 1, 2, 2, 3)), len(group), size - len(hand))))
    return hand


def some_bonus(rng, rules):
    stacks = [(card,) * size for card in sorted(set(rules.deck)) for size in range(3, rules.copies + 1)]
    return rng.choice([cards for cards in stacks if bonus_for(rules, read_play(rules, cards))])


def some_ending(rng, kind):
    """Its description and its match, or None. The other seats make random moves, to reach their sizes."""
    sizes = rng.choice(KINDS[kind])
    mode, players = rng.choice(MODES), len(sizes)
    house = {**random_rules(rng).written(), "mode": mode, "players": players}
    rules = rng.choice(
        [Rules(mode, players), Rules(mode, players), Rules.regional(mode, players), Rules(**house)]
    )
    own = some_bonus(rng, rules) if kind == "cash a bonus" else ()
    hands = [some_hand(rng, rules.deck, rng.randint(max(sizes[0] - 3, len(own) + 2), sizes[0]), own)]
    for size in sizes[1:]:
        extra = rng.choice((1, 2, 3, 3) if kind == "last reply" else (0, 1, 1, 2))
        hands.append(some_hand(rng, without(rules.deck, sum(hands, ())), max(1, size + extra)))
    leader, moves = rng.randrange(players), []
    match = Match.new(rules, leader).deal(hands)
    while match.to_move is not None and len(moves) < 10:
        view = match.view(match.to_move)
        if view.seat == 0 and view.hand_sizes[1:] == sizes[1:] and len(view.hand) > 1:
            if view.closing != (kind == "last reply"):
                return None
            written = {"hands": [*map(format_cards, hands)], "leader": leader, "moves": moves}
            return {"kind": kind, "rules": rules.written(), **written}, match
        spare = 1 if view.seat == 0 else len(view.hand) - sizes[view.seat]
        plays = [cards for cards in playable(rules, view.hand, view.to_beat) if len(cards) <= spare]
        if not plays and (view.to_beat is None or rules.must_beat):
            return None
        may_pass = view.to_beat and not rules.must_beat
        passes = may_pass and (not plays or (view.seat == 0 and rng.random() < 0.5))
        cards = () if passes else max(plays, key=len)
        moves.append(format_cards(cards) or "pass")
        match = match.play(view.seat, cards)
    return None


def find(rng, kind):
    """An ending in which some plays are right whatever is hidden, and at least half the moves are wrong."""
    while True:
        if (found := some_ending(rng, kind)) is None:
            continue
        ending, match = found
        moves = len([*successors(match.current)])
        if moves > 2 and 0 < len(right := right_answers(match)) <= moves / 2:
            return {**ending, "right": sorted(format_cards(cards) or "pass" for cards in right)}


def main(seed=1, count=20):
    for kind in KINDS:
        rng = Random(f"{seed} {kind}")
        for _ in range(count):
            print(json.dumps(find(rng, kind)), flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
