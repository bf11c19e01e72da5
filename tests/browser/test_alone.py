"""Puzzles, the daily deal and the ladder, on a phone."""

import pytest
from playwright.sync_api import expect

from games.engine import format_cards
from games.puzzles.puzzle import collection, moves_in
from tests.support.browsing import agree, assert_usable, cards, choose, from_menu, glimpsed

pytestmark = pytest.mark.slow


def move(page, made):
    choose(page, format_cards(made))
    page.get_by_test_id("play" if made else "pass").click()


def solve(page, puzzle):
    game = puzzle.game
    while puzzle.outcome(game) is None:
        expect(page.get_by_test_id("your-turn")).to_be_visible()
        with glimpsed(page, "#live:not(:has([data-testid=your-turn]))"):
            move(page, made := puzzle.best_move(game))
        after = game.play(0, made)
        *_earlier, game = after, *puzzle.played_on(after, stops_for_me=True)
    expect(page.get_by_test_id("solved")).to_be_visible()


def test_a_puzzle_is_missed_refuted_solved_and_forwarded(visit):
    puzzle = min(collection().values(), key=lambda each: each.first_rating)
    page = visit("/puzzles/")
    assert_usable(page)
    page.goto(f"/puzzles/{puzzle.key}/")
    expect(page.locator(".held .card")).to_have_count(sum(puzzle.game.view(0).hand_sizes[1:]))
    assert_usable(page)
    move(page, moves_in(puzzle.game)[0])
    expect(page.get_by_test_id("explanation")).to_contain_text("对手防得好")
    expect(page.get_by_test_id("puzzle-rating")).to_contain_text("-")
    page.get_by_test_id("retry").click()
    solve(page, puzzle)
    page.get_by_test_id("continue").click()
    page.wait_for_url(lambda url: puzzle.key not in url)
    agree(page.get_by_test_id("answer"))
    expect(page.get_by_test_id("explanation")).to_contain_text("关键")
    page.get_by_test_id("picture").click()
    expect(page.get_by_test_id("result-picture").locator("img")).to_be_visible()


def test_one_tap_begins_a_ladder_match_and_giving_it_up_costs_rank(visit):
    page = visit("/")
    page.get_by_test_id("play-now").click()
    expect(cards(page)).to_have_count(46)
    from_menu(page, "propose-dissolve")
    expect(page.get_by_test_id("rank")).to_contain_text("(-")
    page.get_by_test_id("rank").click()
    expect(page.get_by_test_id("ladder").locator("polyline")).to_have_count(1)
    assert_usable(page)
    page.goto("/daily/")
    page.get_by_test_id("play-daily").click()
    page.get_by_test_id("hint").click()
    expect(page.get_by_test_id("play")).to_contain_text("单")
    expect(page.get_by_test_id("note")).to_be_empty()
