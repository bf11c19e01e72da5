import json
import re

import pytest
from playwright.sync_api import expect

from games import engine
from tests.support.browsing import DESKTOP, cards, choose, play, play_to_the_end, raised_faces

pytestmark = pytest.mark.slow


def test_two_people_and_the_bots_finish_a_match(visit):
    host = visit("/")
    host.get_by_role("link", name="开房间").click()
    host.fill("[name=nickname]", "二姨")
    host.check("[name=mode][value=three_decks]")
    host.fill("[name=cap]", "１００")
    host.fill("[name=turn_seconds]", "300")
    host.get_by_test_id("create").click()
    host.wait_for_url(re.compile(r"/r/\d{6}/"))
    friend = visit(host.url, size=DESKTOP, locale="en-US")
    friend.fill("[name=nickname]", "<b>Zhou</b>")
    friend.get_by_test_id("sit").click()
    friend.get_by_test_id("ready").click()
    expect(host.get_by_text("已准备")).to_be_visible()
    for seated in (3, 4):
        host.get_by_test_id("add-bot").click()
        expect(host.locator(".places b")).to_have_count(seated)
    host.get_by_test_id("start").click()
    expect(cards(friend)).to_have_count(33)
    expect(friend.locator("#scores")).to_contain_text("Us")
    expect(host.locator("#badge-left")).to_contain_text("<b>Zhou</b>")
    play_to_the_end(host, friend)

    host.goto("/history/")
    host.get_by_role("link", name="二姨 <b>Zhou</b>").click()
    with host.expect_download() as download:
        host.get_by_role("link", name="下载牌谱").click()
    report = engine.referee(json.loads(download.value.path().read_text()))
    assert report["status"] == "finished"
    assert sorted(map(int, friend.locator(".result .total").all_inner_texts())) == sorted(report["total"])


def test_an_illegal_play_says_why_and_a_reload_keeps_my_place(seated):
    page = seated("5S 7H 9D", "6D 8C")
    choose(page, "5S 7H")
    page.get_by_test_id("play").click()
    expect(page.locator("#toast")).to_contain_text("不成牌型")
    assert raised_faces(page) == "5S 7H"
    page.reload()
    expect(page.get_by_test_id("your-turn")).to_be_visible()
    assert raised_faces(page) == "5S 7H"


def test_the_sheet_explains_every_point_and_waits(site, seated):
    page = seated("KH KH KH 10S", "5D 6C AS", rules={"mode": "three_decks"})
    play(page, "KH KH KH")
    site.backstage.play(page.number, "pass", "10S", "pass")
    sheet = page.get_by_test_id("deal-sheet")
    expect(sheet).to_be_visible()
    assert sheet.locator("tbody tr").first.inner_text().split() == ["二姨", "40", "+60", "+100", "100", "100"]
    sheet.get_by_text("每一轮的得分明细").click()
    expect(sheet.locator(".ledger li").first).to_contain_text("+30 · 喜分 +100")
    expect(sheet.locator("p", has_text="老周没出完的牌").locator("[data-card]")).to_have_count(3)
    expect(sheet.locator("p", has_text="底牌").locator("[data-card]")).to_have_count(132 - 7)
    page.get_by_test_id("continue").click()
    expect(page.locator("#sheet-footer")).to_contain_text("还在看： 老周")
