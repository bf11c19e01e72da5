import random
from itertools import groupby

import pytest
from playwright.sync_api import expect

from games.engine import Rules, format_cards
from tests.support.browsing import DESKTOP, PHONE, SIDEWAYS, SMALL_PHONE, cards, from_menu, take_turn

pytestmark = pytest.mark.slow

PLANE = "5S 5H 5C 6S 6H 6C 7S 7H 7C 8S 8H 8C 9S 9H 9C 10S 10H JS JH QS QH KS KH AS AH"
HIGHER_PLANE = "6D 6D 6H 7D 7D 7H 8D 8D 8H 9D 9D 9H 10D 10D 10H 5D 5D JD JD QD QD KD KD AD AD"

# The faults of each card: off the screen, its rank or suit covered, or less than 24 by 44 px to a finger.
FAULTS = """(cards, needsFinger) => cards.flatMap(card => {
  const hits = (x, y) => document.elementFromPoint(x, y)?.closest('[data-card]') === card;
  const box = card.getBoundingClientRect(), faults = [];
  for (const part of card.querySelectorAll('b, svg')) {
    const at = part.getBoundingClientRect();
    if (!hits(at.left + 2, at.top + at.height / 2) || !hits(at.right - 2, at.bottom - 2))
      faults.push('covered');
  }
  const corners = [[0.6, 0.6], [23.4, 0.6], [0.6, 43.4], [23.4, 43.4]];
  if (needsFinger && !corners.every(([x, y]) => hits(box.left + x, box.top + y))) faults.push('too small');
  return faults.map(fault => `${card.dataset.card} ${fault}`);
})"""


def full_hands(seed):
    rules = Rules("four_decks", 4)
    return [format_cards(hand) for hand in rules.cut(random.Random(seed).sample(rules.deck, 184))]


def scrolls(page):
    return page.evaluate(
        "(root => [root.scrollWidth > innerWidth, root.scrollHeight > innerHeight])(document.documentElement)"
    )


@pytest.mark.parametrize("size", [PHONE, SIDEWAYS, DESKTOP, SMALL_PHONE])
def test_46_cards_fit_and_each_can_be_read_and_tapped(seated, size):
    page = seated(*full_hands(size[0]), size=size, rules={"turn_seconds": 300, "card_counter": True})
    expect(cards(page)).to_have_count(46)
    assert cards(page).evaluate_all(FAULTS, True) == []
    for card in cards(page).all()[1::5]:
        card.dispatch_event("click")
    assert cards(page).evaluate_all(FAULTS, True) == []
    assert scrolls(page) == [False, False]
    for button in ("hint", "play"):
        expect(page.get_by_test_id(button)).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize("size", [PHONE, SIDEWAYS, DESKTOP])
def test_planes_of_25_cards_fit_on_the_table(site, seated, size):
    page = seated(
        "2S 2H 2C 2D", "2S", f"{PLANE} 2H", f"{HIGHER_PLANE} 2C", size=size, rules={"first_leader": 2}
    )
    site.backstage.play(page.number, PLANE, HIGHER_PLANE)
    expect(page.locator(".seat-play [data-card]")).to_have_count(50)
    assert page.locator(".seat-play [data-card]").evaluate_all(FAULTS, False) == []
    assert scrolls(page) == [False, False]


def test_text_at_200_percent_still_works(seated):
    page = seated(*full_hands(1))
    page.evaluate("document.documentElement.style.fontSize = '200%'")
    assert scrolls(page)[0] is False
    take_turn(page)
    from_menu(page, "autoplay")
    expect(page.get_by_test_id("stop-autoplay")).to_be_visible()


def rows_of(page):
    placed = cards(page).evaluate_all(
        "cards => cards.map(card => [card.offsetTop, card.offsetLeft, card.dataset.card])"
    )
    return [
        [face for _top, _left, face in row] for _top, row in groupby(sorted(placed), key=lambda card: card[0])
    ]


def test_rows_break_between_ranks_when_that_fits(seated):
    page = seated(" ".join(f"{rank}{suit}" for rank in "56789" for suit in "DCHS") + " JD JC JH", "AS")
    ranks = [{face[0] for face in row} for row in rows_of(page)]
    assert len(ranks) > 1
    assert sum(map(len, ranks)) == 6


def test_big_shapes_are_marked_and_sorting_and_colours_are_preferences(seated):
    page = seated("5H 5H 5H 5S 6C 6C 6C 6C 7S 7S 7H 7H 7C 7C 7D 7D 9D 9C AD", "AS", size=DESKTOP)
    assert "".join(page.locator("#hand .card i").all_inner_texts()) == "筒" * 3 + "喜" * 4 + "地" * 8
    assert cards(page).locator("svg use").count() == 19
    page.get_by_test_id("menu").click()
    with page.expect_response("**/preferences/"):
        page.get_by_label("按牌型理牌").check()
    with page.expect_response("**/preferences/"):
        page.get_by_label("四色花色").check()
    page.reload()
    order = [face[0] for row in rows_of(page) for face in row]
    assert "".join(order) == "5A99" + "7" * 8 + "555" + "6666"
    assert len(set(cards(page).evaluate_all("cards => cards.map(card => getComputedStyle(card).color)"))) == 4


@pytest.mark.parametrize("size", [SMALL_PHONE, SIDEWAYS])
def test_cards_keep_their_rows_as_the_hand_shrinks_and_no_tongzi_is_split(site, seated, size):
    ranks = ["6", "7", "8", "9", "10", "J", "Q", "K", "A"]
    hand = "5D " + " ".join(f"{rank}D {rank}C {rank}S {rank}S {rank}S" for rank in ranks)
    page = seated(hand, "5S 5H", "5C", "5C", size=size)
    rows = rows_of(page)
    assert all(row.count(face) == 3 for row in rows for face in row if face.endswith("S"))
    tops = "cards => cards.map(card => [card.id, card.offsetTop].join())"
    before = set(cards(page).evaluate_all(tops))
    for rank in ranks[:6]:
        site.backstage.play(page.number, f"{rank}D {rank}C {rank}S {rank}S {rank}S", *["pass"] * 3)
    expect(cards(page)).to_have_count(16)
    assert set(cards(page).evaluate_all(tops)) < before
