"""Properties of the hand, over dealt cards."""

from random import Random

import pytest
from playwright.sync_api import expect

from games import bots
from games.engine import IllegalMove, Match, Rules, format_cards, parse_cards, playable, read_play
from games.engine.cards import without
from games.live.screen.card_markup import Hand
from tests.browser.test_layout import FAULTS
from tests.engine.tables import shuffled_hands
from tests.support.browsing import PHONE, version
from tests.support.selection import thorough

pytestmark = pytest.mark.slow

# Each card once, as a finger taps it. Which of identical cards is meant is the tapper's choice.
TAP_EACH = """(plays) => plays.map((taps) => {
  document.getElementById("clear").dispatchEvent(new MouseEvent("click", {bubbles: true}));
  const meant = taps.map(([face, twin]) => document.querySelectorAll(`#hand [data-card="${face}"]`)[twin]);
  for (const card of meant) {
    for (const type of ["pointerdown", "pointerup"]) {
      card.dispatchEvent(new PointerEvent(type, {bubbles: true, isPrimary: true}));
    }
  }
  const raised = [...document.querySelectorAll('#hand [aria-pressed="true"]')];
  const isExact = raised.length === meant.length && meant.every((card) => raised.includes(card));
  const faces = (cards) => cards.map((card) => card.dataset.card);
  return isExact ? null : `${faces(meant)} raised ${faces(raised)}`;
}).filter(Boolean)"""


def legal_plays(view, dice):
    """Each shape that beats the table, with suits, sizes and kickers drawn at random."""
    for cards in playable(view.rules, view.hand, view.to_beat):
        ranks = {card.rank for card in cards}
        same_ranks = [
            other
            for rank in sorted(ranks)
            for other in dice.sample(
                [card for card in view.hand if card.rank == rank], sum(card.rank == rank for card in cards)
            )
        ]
        rest = without(view.hand, same_ranks)
        laden = same_ranks + dice.sample(rest, min(len(rest), dice.randint(1, 4)))
        for tried in (list(cards), same_ranks, laden):
            try:
                read_play(view.rules, tuple(tried), view.to_beat)
            except IllegalMove:
                continue
            yield dice.sample(tried, len(tried))


def as_taps(cards, hand, dice):
    twins = {card: dice.sample(range(hand.count(card)), hand.count(card)) for card in dict.fromkeys(cards)}
    return [(str(card), twins[card].pop()) for card in cards]


@pytest.mark.parametrize(
    ("rules", "helps"),
    [
        thorough(Rules("four_decks", 4), True),
        (Rules.regional("four_decks", 2), True),
        thorough(Rules("three_decks", 3), True),
        (Rules("happy_xi", 2), False),
    ],
    ids=["standard", "regional", "three decks", "no help"],
)
def test_whoever_taps_just_the_cards_of_a_play_gets_just_those(site, seated, seed, rules, helps):
    dice = Random(seed)
    hands = shuffled_hands(rules, dice)
    options = {name: value for name, value in rules.written().items() if name != "players"}
    page = seated(*map(format_cards, hands), rules=options, preferences={"smart_taps": helps})
    expect(page.get_by_test_id("your-turn")).to_be_visible()
    game, tried, unsent = Match.new(rules).deal(hands), 0, []
    while game.to_move is not None:
        view = game.view(game.to_move)
        if view.seat == 0 and view.to_beat and (plays := list(legal_plays(view, dice))):
            site.backstage.play(page.number, *unsent)
            unsent = []
            made = len(site.backstage.stored(page.number)["moves"])
            while not version(page).endswith(f":{made}"):
                page.wait_for_timeout(10)
            plays = dice.sample(plays, min(len(plays), 10))
            assert page.evaluate(TAP_EACH, [as_taps(cards, view.hand, dice) for cards in plays]) == []
            tried += len(plays)
        cards = bots.choose("normal", view, dice)
        game = game.play(view.seat, cards)
        unsent.append(format_cards(cards))
    assert tried > 5


LAY_OUT_EACH = f"""async (hands) => {{
  const {{ src }} = document.querySelector('script[src$="/room.js"]');
  const screen = await import(src.replace("room.js", "screen.js"));
  return hands.flatMap((html, deal) => {{
    screen.show({{after: 0, state: {{deal}}}}, `<template id="hand">${{html}}</template>`);
    const faults = ({FAULTS})([...document.querySelectorAll("#hand .card")], true);
    return faults.filter((fault) => fault.endsWith("too small")).map((fault) => `hand ${{deal}}: ${{fault}}`);
  }});
}}"""
# No four rows of 14 hold these without a break in a 地炸.
FIVE_DIZHA = " ".join(f"{rank}{suit}" for rank in "56789" for suit in "DDCCHHSS") + " JD QD KD AD 2D LJ"


@pytest.mark.parametrize("by_shape", [False, True])
def test_each_card_of_any_hand_has_24_pixels_on_a_phone(site, seated, seed, by_shape):
    dice = Random(seed)
    games = [
        Rules(mode, players, hidden_cards=hidden)
        for mode in ("three_decks", "four_decks", "happy_xi")
        for players, hidden in ((2, False), (3, True), (4, False), (4, True))
    ]
    hands = [(rules, shuffled_hands(rules, dice)[0]) for rules in games for _deal in range(2)]
    # After a reload in mid-deal, a hand of any size is laid out afresh.
    hands += [(rules, tuple(sorted(dice.sample(hand, dice.randint(13, len(hand)))))) for rules, hand in hands]
    hands.append((Rules("four_decks", 4), parse_cards(FIVE_DIZHA)))
    page = seated("5S", "6S", size=PHONE, preferences={"sort_by_shape": by_shape})
    expect(page.get_by_test_id("your-turn")).to_be_visible()
    drawn = [str(Hand(rules.mode, rules.has_dizha, hand, "zh-hans")) for rules, hand in hands]
    assert page.evaluate(LAY_OUT_EACH, drawn) == []
