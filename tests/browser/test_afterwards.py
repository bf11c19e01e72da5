import re

import pytest
from playwright.sync_api import expect

from tests.support.browsing import DESKTOP, agree, assert_usable, cards, choose, raised_faces

pytestmark = pytest.mark.slow


def test_replaying_reviewing_and_playing_on(site, visit):
    key, (session,) = site.backstage.finished_match(
        ["二姨", None], hands=["5S 6S 7S", "8D 9D"], mode="three_decks", max_deals=2, cap=5000
    )
    page = visit(f"/matches/{key}/", session, size=DESKTOP)
    page.get_by_test_id("review").click()
    expect(page.locator("progress")).to_be_visible()
    expect(page.get_by_test_id("review-done")).to_be_visible(timeout=180_000)
    page.get_by_test_id("replay").click()
    expect(cards(page)).to_have_count(3)
    for button, place in [
        ("step-on", "deal=1&move=1&"),
        ("deal-on", "deal=2&move=0&"),
        ("run", r"deal=2&move=([2-9]|\d\d+)&"),
        ("seat-1", "seat=1"),
        ("open-hands", "open=1"),
    ]:
        page.get_by_test_id(button).click()
        expect(page).to_have_url(re.compile(place))
    expect(page.locator("#all-hands [data-card]").first).to_be_visible()
    stranger = visit(page.locator("#move-link").input_value())
    expect(stranger.locator("#info")).to_have_text(page.locator("#info").inner_text())
    held = cards(stranger).count()
    stranger.get_by_test_id("play-on").click()
    expect(stranger.locator("#info")).to_contain_text("第2局 · 三副牌")
    expect(cards(stranger)).to_have_count(held)


def test_a_replay_s_address_its_copied_link_and_its_position_stay_in_step(site, visit):
    key, _sessions = site.backstage.finished_match(["二姨", None], hands=["5S 6S 7S", "8D 9D"], max_deals=1)
    page = visit(f"/matches/{key}/replay/")
    page.locator("#to-options").click()
    copy = page.locator("[data-copy]")
    copy.click()
    expect(copy).to_have_text("已复制")
    page.get_by_test_id("step-on").click()
    expect(page).to_have_url(re.compile("move=1&"))
    expect(copy).to_have_text("复制")
    for go, move in ((page.go_back, 0), (page.go_forward, 1)):
        go()
        expect(page).to_have_url(re.compile(f"move={move}&"))
        expect(page.locator("#info")).to_contain_text(f"{move}/")


def test_no_press_is_lost_while_the_next_deal_is_on_its_way(site, visit):
    key, _sessions = site.backstage.finished_match(
        ["二姨", None], hands=["5S", "8D 9D"], max_deals=2, cap=5000
    )
    held = []
    page = visit(
        f"/matches/{key}/replay/",
        prepare=lambda page: page.route("**/*reel=1", lambda route: held.append(route)),
    )
    page.keyboard.press("ArrowRight")
    expect(page.locator("#info")).to_contain_text("1/2")
    for _press in range(7):
        page.keyboard.press("ArrowRight")
    expect(page.locator("#toast")).to_contain_text("正在")
    held[0].continue_()
    expect(page).to_have_url(re.compile("deal=2&move=5&"))
    page.context.set_offline(True)
    for _press in range(5):
        page.get_by_test_id("step-on").click()
    expect(page).to_have_url(re.compile("deal=2&move=10&"))


def test_a_mistake_is_tried_again_on_the_felt(site, visit):
    hands = ["2S 2S 2S 2S 5D 6D 8C JD", "KH KH KD KD 9C QC"]
    number, (session, _other) = site.backstage.start_match(
        ["二姨", "老周"], hands, first_leader=1, mode="happy_xi", max_deals=1
    )
    site.backstage.play(number, "9C", "2S", "pass", "5D", "QC", "pass", "KH KH KD KD", "pass")
    page = visit(f"/matches/{site.backstage.stored(number)['key']}/", session)
    by = page.get_by_test_id
    by("review").click()
    page.locator("#mistake-1-1").get_by_test_id("try-again").click()
    choose(page, "2S")
    by("play").click()
    expect(by("finding")).to_contain_text("再试")
    assert_usable(page)
    by("answer").click()
    expect(by("finding")).to_contain_text("拆")
    better = raised_faces(page)
    by("try-again").click()
    expect(by("answer")).to_be_visible()
    choose(page, better)
    by("play" if better else "pass").click()
    expect(by("finding")).to_contain_text("答对了")
    by("replay").click()
    expect(by("found")).to_be_visible()


def test_a_competition_leads_a_pair_to_its_table(site, visit):
    organiser = visit("/competitions/new/")
    organiser.fill("[name=nickname]", "组织者")
    organiser.fill("[name=name]", "春节杯")
    organiser.fill("[name=rounds]", "1")
    organiser.get_by_test_id("create").click()
    pair, link = [], organiser.locator("#competition-link").input_value()
    for name in ("二姨", "老周"):
        pair.append(page := visit(pair[0].locator("#partner-link").input_value() if pair else link))
        page.fill("[name=nickname]", name)
        page.get_by_test_id("enter").click()
    expect(organiser.get_by_test_id("standings")).to_contain_text("二姨 · 老周")
    organiser.get_by_test_id("start-round").click()
    expect(pair[0].locator("#badge-top")).to_contain_text("老周")
    expect(cards(pair[1]).first).to_be_visible()
    agree(organiser.get_by_test_id("end-table"))
    pair[0].get_by_role("link", name="回到比赛").click()
    expect(pair[0].get_by_role("heading", name="已结束")).to_be_visible()
