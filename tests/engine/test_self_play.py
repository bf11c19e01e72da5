"""What holds throughout any match, shown on seeded random play."""

import json
from dataclasses import asdict, replace
from random import Random

import pytest

from games.engine import RECORD_FORMAT, Match, card_points, format_cards, playable, referee
from tests.engine.tables import VARIED_RULES, rules_id, shuffled_hands

pytestmark = pytest.mark.slow


def random_move(view, rng):
    plays = list(playable(view.rules, view.hand, view.to_beat))
    may_pass = view.to_beat is not None and not (plays and view.rules.must_beat)
    return () if may_pass and (not plays or rng.random() < 0.3) else rng.choice(plays)


@pytest.mark.parametrize("rules", VARIED_RULES, ids=rules_id)
def test_a_match_conserves_cards_and_points_and_replays_from_its_record(rules):
    rules, rng = replace(rules, end_reward=100, max_deals=12), Random(rules_id(rules))
    match, deals = Match.new(rules, first_leader=1), []
    while match.status == "in_progress":
        hands, moves = shuffled_hands(rules, rng), []
        match = match.deal(hands)
        while match.to_move is not None:
            view = match.view(match.to_move)
            assert sorted(sum(match.current.hands, view.played)) == sorted(sum(hands, ()))
            assert sum(view.deal_score.card_points) + view.trick_points == card_points(view.played)
            moves.append(random_move(view, rng))
            match = match.play(view.seat, moves[-1])
            assert len(moves) <= rules.players**2 * rules.hand_size, "the deal does not end"

        sheet = match.sheet()
        unplayed = sum(sheet.hands_left, sheet.aside)
        assert sum(sheet.score.card_points) + card_points(unplayed) == card_points(rules.deck)
        assert len(sheet.aside) == len(rules.deck) - rules.players * rules.hand_size
        assert sum(sheet.score.place_points) == 0
        written = [format_cards(cards) or "pass" for cards in moves]
        deals.append({"hands": list(map(format_cards, hands)), "moves": written})

    assert len(deals) == rules.max_deals or max(match.report()["score"]) >= rules.cap
    record = {"format": RECORD_FORMAT, "rules": asdict(rules), "first_leader": 1, "deals": deals}
    assert referee(json.loads(json.dumps(record))) == match.report()


def redealt(rules, hands, moves, viewer, rng):
    """The same deal to the viewer's eyes, with every card that it has not seen shuffled anew."""
    known = [
        [card for seat, cards in moves if seat == owner for card in cards] for owner in range(len(hands))
    ]
    if viewer is not None:
        known[viewer] = list(hands[viewer])
    hidden = list(rules.deck)
    for card in (card for cards in known for card in cards):
        hidden.remove(card)
    rng.shuffle(hidden)
    return [cards + [hidden.pop() for _ in range(rules.hand_size - len(cards))] for cards in known]


@pytest.mark.parametrize("rules", [rules for rules in VARIED_RULES if not rules.must_beat], ids=rules_id)
def test_a_view_is_the_same_when_the_cards_hidden_from_it_are_swapped(rules):
    rng = Random(rules_id(rules))
    hands = shuffled_hands(rules, rng)
    match, moves = Match.new(rules).deal(hands), []
    while match.to_move is not None:
        for viewer in (None, *range(rules.players)) if len(moves) % 15 == 0 else ():
            twin = Match.new(rules).deal(redealt(rules, hands, moves, viewer, rng))
            for seat, cards in moves:
                twin = twin.play(seat, cards)
            assert twin.view(viewer) == match.view(viewer)
            assert moves or twin != match
        moves.append((match.to_move, random_move(match.view(match.to_move), rng)))
        match = match.play(*moves[-1])
