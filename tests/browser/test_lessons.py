import pytest
from playwright.sync_api import expect

from tests.support.browsing import assert_usable, cards, choose, from_menu, raised_faces

pytestmark = pytest.mark.slow


def test_a_lesson_from_an_invitation_and_back(site, visit):
    number, _sessions = site.backstage.start_match(["外婆", None], turn_seconds=0)
    page = visit(f"/r/{number}/")
    by = page.get_by_test_id
    by("learn").click()
    choose(page, "9H")
    by("play").click()
    expect(by("explanation")).to_contain_text("一样大不能压")
    assert_usable(page)
    by("pass").click()
    expect(by("explanation")).to_contain_text("这一轮归舅舅")
    by("retry").click()

    choose(page, "AD")
    page.route("**/act/", lambda route: route.abort())
    by("play").click()
    expect(page.locator("#toast")).to_contain_text("请再点一次")
    assert raised_faces(page) == "AD"
    page.unroute("**/act/")
    by("play").click()
    expect(by("solved")).to_be_visible()
    expect(page.locator("#play-top")).to_have_text("不要")

    by("continue").dblclick()
    by("menu").click()
    page.get_by_role("button", name="English").click()
    expect(by("task")).to_contain_text("beat Uncle's A")
    by("hint").click()
    assert raised_faces(page) == "2C"
    by("play").click()
    by("continue").click()
    page.reload()
    expect(cards(page)).to_have_count(3)
    by("pass").click()
    expect(by("task")).to_contain_text("Lesson complete")

    by("all-lessons").click()
    expect(by("progress")).to_contain_text("3 of 25")
    assert_usable(page)
    by("to-invitation").click()
    expect(by("learn")).to_have_attribute("href", f"/learn/points/1/?from=/r/{number}/")


def test_the_last_question_leads_into_a_practice_match(visit):
    page = visit("/learn/score-sheet/3/")
    page.get_by_role("button", name="对方赢").click()
    expect(page.get_by_test_id("explanation")).to_contain_text("加上喜分")
    assert_usable(page)
    page.get_by_role("button", name="我方赢").click()
    page.get_by_test_id("practice").click()
    expect(cards(page)).to_have_count(46)


def test_the_card_at_the_table_leaves_my_turn_in_sight(seated):
    page = seated("KH KH KH 5S", "AS 6D", rules={"mode": "three_decks"})
    from_menu(page, "rules-card")
    expect(page.get_by_test_id("shapes-card")).to_contain_text("炸弹 < 筒子 < 地炸")
    cue, panel = page.get_by_test_id("your-turn").bounding_box(), page.locator("#panel").bounding_box()
    assert 0 <= cue["y"] <= panel["y"] - cue["height"]
    assert_usable(page)


def test_each_card_of_an_answer_is_tapped_once(visit):
    page = visit("/learn/shapes/1/")
    for face in ("JS", "JH"):
        cards(page, face).tap()
    page.get_by_test_id("play").click()
    expect(page.get_by_test_id("solved")).to_be_visible()
