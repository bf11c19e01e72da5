import pytest
from playwright.sync_api import expect

from tests.support.browsing import act, cards, choose, from_menu, play, raised, raised_faces

pytestmark = pytest.mark.slow


def with_coach(seated, *hands, **options):
    page = seated(*hands, names=["小林", *[None] * (len(hands) - 1)], **options)
    from_menu(page, "coach-on")
    expect(page.get_by_test_id("coached")).to_be_visible()
    return page


def test_advice_a_warning_and_a_move_taken_back(seated):
    page = with_coach(seated, "9S 9H", "7D 8D 8C", locale="en-US")
    note, undo = page.get_by_test_id("note"), page.get_by_test_id("undo")
    expect(note).to_have_text("Pair of 9. Go out: these are your last cards")
    expect(page.locator("#hand [data-advised]")).to_have_count(2)
    expect(raised(page)).to_have_count(0)
    expect(undo).to_be_disabled()

    choose(page, "9S")
    page.get_by_test_id("play").click()
    expect(note).to_contain_text("You can go out")
    expect(page.get_by_test_id("play")).to_have_text("Play anyway")
    act(page, "play")
    expect(cards(page)).to_have_count(1)
    undo.dblclick()
    expect(cards(page)).to_have_count(2)
    expect(undo).to_be_disabled()

    from_menu(page, "coach-advice")
    expect(page.locator("#hand [data-advised]")).to_have_count(0)
    page.get_by_test_id("hint").click()
    expect(raised(page)).to_have_count(2)
    assert sorted(raised_faces(page).split()) == ["9H", "9S"]


def test_a_pass_is_warned_of_and_a_deal_is_reopened_from_its_sheet(seated):
    page = with_coach(seated, "KS", "7D", rules={"first_leader": 1}, locale="en-US")
    page.get_by_test_id("pass").click()
    expect(page.get_by_test_id("pass")).to_have_text("Still pass")
    act(page, "pass")
    expect(page.get_by_test_id("continue")).to_be_visible()
    page.get_by_test_id("undo").click()
    expect(page.get_by_test_id("deal-sheet")).to_be_hidden()
    play(page, "KS")
    page.get_by_test_id("continue").click()
    expect(cards(page)).to_have_count(44)
    page.get_by_test_id("score-board").click()
    expect(page.locator("#panel h2")).to_have_text("Score sheet of deal 1")
