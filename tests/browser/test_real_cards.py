"""One phone keeps the score at a real table, and another watches."""

import pytest
from playwright.sync_api import expect

from tests.support.browsing import SMALL_PHONE, assert_usable

pytestmark = pytest.mark.slow

NAMES = ["二姨", "住在邵阳的小周妈妈和爸爸", "Christopher", "住在邵阳的小周妈妈和舅舅"]
NOTE_LETTER_SIZES = """
  const write = CanvasRenderingContext2D.prototype.fillText;
  window.written = [];
  CanvasRenderingContext2D.prototype.fillText = function (text, x, y, room = Infinity) {
    const squeeze = Math.min(1, room / this.measureText(text).width);
    written.push([String(text), squeeze * parseFloat(/[\\d.]+px/.exec(this.font)[0])]);
    write.apply(this, arguments);
  };
"""


def tap(page, *targets):
    for target in targets:
        page.locator(f"[data-{target}]").click()


def test_a_match_from_the_clubs_page_to_the_picture(site, visit):
    key, sessions = site.backstage.new_club(NAMES, players=4)
    page = visit(
        f"/c/{key}/",
        sessions[0],
        size=SMALL_PHONE,
        prepare=lambda new: new.add_init_script(NOTE_LETTER_SIZES),
    )
    page.get_by_test_id("keep-score").click()
    tap(page, *(f"name='{name}'" for name in NAMES))
    assert_usable(page)
    page.get_by_test_id("create").click()
    watcher = visit(f"/c/{key}/", sessions[2], locale="en-US")
    watcher.get_by_test_id("real-table").click()

    ours, theirs = (page.get_by_test_id("points").nth(side) for side in (0, 1))
    tap(page, "out='1'", "out='1'", "out='0'", "out='2'", "earner='2'", "bonus='xi:K'")
    ours.fill("405")
    expect(page.locator("#too-many")).to_be_visible()
    ours.fill("250")
    expect(theirs).to_have_value("150")
    page.get_by_test_id("left-over").fill("20")
    expect(theirs).to_have_value("130")
    assert_usable(page)

    page.context.set_offline(True)
    page.get_by_test_id("save-deal").click()
    expect(page.locator("#pad-fault")).to_contain_text("还在这部手机上")
    page.context.set_offline(False)
    page.reload()
    expect(theirs).to_have_value("130")
    page.get_by_test_id("save-deal").click()
    expect(watcher.locator(".result .total")).to_have_text(["510", "-30"])

    page.get_by_test_id("correct").click()
    tap(page, "taken='0'")
    ours.fill("200")
    expect(theirs).to_have_value("180")
    page.get_by_test_id("save-deal").click()
    expect(page.locator(".result .total")).to_have_text(["360", "20"])
    assert_usable(page)
    page.get_by_test_id("picture").click()
    expect(page.locator(".picture img")).to_be_visible()
    written = page.evaluate("written")
    assert all(name in "".join(text for text, _size in written) for name in NAMES)
    assert min(size for text, size in written if text) >= 26

    page.go_back()
    page.get_by_test_id("rule").click()
    assert_usable(page)
    page.locator("#id_reason").fill("记错了")
    page.get_by_test_id("void").click()
    watcher.goto(f"/c/{key}/")
    expect(watcher.get_by_test_id("rulings")).to_contain_text("记错了")


def test_a_second_phone_follows_the_sheet_and_a_lost_answer_enters_nothing_twice(site, visit):
    page = visit("/score/new/", site.backstage.guest_session("阿芳"))
    page.check("[name=players][value='2']")
    page.fill("[name=seat2]", "邻居")
    page.get_by_test_id("create").click()
    other = visit(
        page.url, next(each["value"] for each in page.context.cookies() if each["name"] == "sessionid")
    )
    for phone, points in ((page, "50"), (other, "70")):
        tap(phone, "out='0'")
        for side in (0, 1):
            phone.get_by_test_id("points").nth(side).fill(points)
    page.route("**/deal/", lambda route: (route.fetch(), route.abort()))
    page.get_by_test_id("save-deal").click()
    for phone, points in ((page, ""), (other, "70")):
        expect(phone.locator("[name=deal]")).to_have_value("2")
        expect(phone.get_by_test_id("points").first).to_have_value(points)
    expect(other.locator("#unsaved")).to_be_visible()
    expect(page.get_by_test_id("entered-deal")).to_have_count(1)
