"""What a tap, a swipe and the kickers button raise."""

import pytest

from games.engine import format_cards, parse_cards, playable, read_play
from games.teacher.picking import kickers_for, run_in, tap_help
from tests.bots.positions import positions, view_after
from tests.engine.tables import VARIED_RULES, rules_id


def view_with(hand, table="", **options):
    return (
        view_after([f"{table} 2D", hand], table, **options) if table else view_after([hand, "2D"], **options)
    )


def text(cards):
    return format_cards(sorted(cards))


@pytest.mark.parametrize(
    ("hand", "table", "tapped", "raised"),
    [
        ("9S 9H 9C JD", "8S 8H", "9S", "9C 9S"),
        ("9S 9H 9C JD", "8S 8H", "JD", ""),
        ("7S 7H 9C", "8S 8H", "7S", ""),
        ("7S 7H 7C 7D", "8S 8H", "7S", "7D 7C 7H 7S"),
        ("9S 9S 9S 9H 9C", "8S 8H", "9H", "9C 9H"),
        ("9S 9S 9S 9H 9C", "8S 8H", "9S", "9S 9S 9S"),
        ("9S 9H 10S 10H JS JH", "7S 7H 8S 8H", "9S", "9H 9S 10H 10S"),
        ("9S 9H 10S 10H JS JH", "7S 7H 8S 8H", "JS", "10H 10S JH JS"),
        ("9S 9H 9C 5D", "8S 8H 8C 6S", "9H", "9C 9H 9S"),
        ("7S 7H 7C 7D", "8S 8H 8C 8D", "7S", ""),
        ("9S 9H 9C 9D", "8S", "9S", "9S"),
        ("7S 7H 7C 7D", "8S", "7S", "7D 7C 7H 7S"),
    ],
)
def test_a_tap_raises_the_answer_that_holds_its_card(hand, table, tapped, raised):
    assert text(tap_help(view_with(hand, table)).answers.get(parse_cards(tapped)[0], ())) == raised


@pytest.mark.parametrize("rules", VARIED_RULES, ids=rules_id)
def test_every_pick_can_be_played_and_kickers_change_no_play(rules):
    for match, view in positions(rules):
        answers = tap_help(view).answers if view.to_beat else {}
        assert not view.to_beat or bool(answers) == any(playable(rules, view.hand, view.to_beat))
        for card, cards in answers.items():
            laden = cards + kickers_for(view, cards)
            assert card in cards
            assert read_play(rules, laden, view.to_beat).rank == read_play(rules, cards, view.to_beat).rank
            match.play(view.seat, laden)


@pytest.mark.parametrize(
    ("swept", "table", "raised"),
    [
        ("6S 6H 6C 7S 7H 8S 8H", "", "6C 6H 7H 7S 8H 8S"),
        ("6S 7S 7H 8H", "", "6C 6H 7H 7S 8H 8S"),
        ("6S 6H 6C 7S 7H", "", "6C 6H 6S 7H 7S"),
        ("6S 6H 6C 7S 7H 8S 8H", "6D 6D 7D 7D", "7H 7S 8H 8S"),
        ("8S 8H JD", "", "8H 8S JD"),
    ],
)
def test_a_swipe_over_a_run_raises_the_run(swept, table, raised):
    assert text(run_in(view_with("6S 6H 6C 7S 7H 8S 8H JD", table), parse_cards(swept))) == raised


@pytest.mark.parametrize(
    ("hand", "body", "kickers"),
    [
        ("9S 9H 9C 6D 7D KS 2S", "9S 9H 9C", "6D 7D"),
        ("9S 9H 9C 6D 6C 6H 6S", "9S 9H 9C", ""),
        ("9S 9S 9S 6D", "9S 9S 9S", ""),
        ("9S 9H 9C 10S 10H 10C 6D 7D 7C AS", "9S 9H 9C 10S 10H 10C", "6D 7D 7C AS"),
        ("6D 7D", "9S 9H 9C", ""),
    ],
)
def test_kickers_are_loose_and_low(hand, body, kickers):
    assert text(kickers_for(view_with(hand), parse_cards(body))) == kickers
    assert kickers_for(view_with(hand, kickers=False), parse_cards(body)) == ()
