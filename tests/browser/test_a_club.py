import re
from collections import Counter
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
import segno
from playwright.sync_api import expect

from games import engine
from tests.support.browsing import DESKTOP, Crowd, cards, from_menu, watch_to_the_end
from tests.support.site import Site, wait_until
from tests.support.wall_clock import WallClock

pytestmark = pytest.mark.slow

ZONE = "Asia/Shanghai"
# The darkness of the middle of each of the code's squares, in the picture's foot.
READ_THE_CODE = """(image, size) => {
  const canvas = new OffscreenCanvas(image.naturalWidth, image.naturalHeight), pen = canvas.getContext("2d");
  pen.drawImage(image, 0, 0);
  const dark = (x, y) => Number(pen.getImageData(x, canvas.height - 300 + y, 1, 1).data[0] < 128);
  const inset = [...Array(150).keys()].find((at) => dark(at, at)), dot = Math.round((300 - 2 * inset) / size);
  const middles = [...Array(size).keys()].map((at) => inset + Math.floor((at + 0.5) * dot));
  return middles.map((y) => middles.map((x) => dark(x, y)));
}"""


def seconds_until(hour):
    now = datetime.now(UTC).astimezone(ZoneInfo(ZONE))
    return int((now.replace(hour=hour, minute=0) + timedelta(days=1) - now).total_seconds())


def shown(page, link, period):
    page.goto(f"{link}?period={period}")
    rows = page.get_by_test_id("club-standings").locator("tbody > tr:first-child")
    cells = [row.locator("a").all_inner_texts() for row in rows.all()]
    return {name: tuple(map(float, figures)) for name, *figures in cells}


def recounted(records):
    """These are played on autoplay, so they can be lost and not won."""
    played, nets = Counter(), Counter()
    for record in records:
        totals = engine.referee(record)["total"]
        for name, total in zip(record["names"], totals, strict=True):
            played[name] += 1
            nets[name] += min(0, total - sum(totals) / 2)
    return {name: (played[name], 0, nets[name]) for name in played}


def play_a_match(link, *pages):
    """With one tap each. Returns the record."""
    for page in pages:
        page.goto(link)
        page.get_by_test_id("club-play").click()
    for page in pages:
        expect(cards(page).first).to_be_visible()
        from_menu(page, "autoplay")
    watch_to_the_end(*pages)
    match = pages[0].get_by_role("link", name="复盘").get_attribute("href")
    return pages[0].request.get(f"{match}record.json").json()


def assert_leads_to(page, link):
    image = page.get_by_test_id("result-picture").locator("img")
    expect(image).to_have_attribute("src", re.compile("^data:image/png"))
    code = [list(row) for row in segno.make_qr(link, error="m").matrix]
    assert image.evaluate(READ_THE_CODE, len(code)) == code


@pytest.mark.thorough
def test_two_evenings_with_a_restart_between_them(browser, tmp_path):
    clock = WallClock(tmp_path)
    clock.step(seconds_until(hour=23))
    with Site(tmp_path, **clock.setting) as site:
        visit = Crowd(browser, site.url)
        aunt = visit("/", timezone_id=ZONE)
        aunt.get_by_test_id("new-club").click()
        aunt.fill("[name=name]", "周家")
        aunt.fill("[name=nickname]", "二姨")
        aunt.get_by_role("button", name="只打一局").click()
        aunt.check("[name=players][value='2']")
        aunt.get_by_test_id("create").click()
        link = aunt.locator("#club-link").input_value()
        uncle, granny = visit(f"{link}。", size=DESKTOP), visit(link)
        for page, name in ((uncle, "大伯"), (granny, "奶奶")):
            page.fill("[name=nickname]", name)
            page.get_by_test_id("join").click()
            expect(aunt.get_by_test_id("club-here")).to_contain_text(name)

        first_evening = [play_a_match(link, aunt, granny)]
        expect(uncle.get_by_test_id("club-standings")).to_contain_text("奶奶")
        granny.get_by_test_id("picture").click()
        assert_leads_to(granny, site.url + granny.locator("#sheet-footer a").get_attribute("href"))

        def restart_after(hours):
            for page in (aunt, uncle, granny):
                page.goto("about:blank")
            site.stop()
            clock.step(hours * 3600)
            site.start()

        restart_after(hours=2)
        first_evening.append(play_a_match(link, uncle, granny))
        assert_counted(site, aunt, link, "evening", first_evening)

        restart_after(hours=19)
        assert shown(aunt, link, "evening") == {}
        old_phone, granny = granny, visit(link)
        old_phone.goto(link)
        granny.get_by_test_id("find-my-name").click()
        granny.get_by_role("button", name="奶奶").click()
        expect(aunt.get_by_test_id("club-requests")).to_contain_text(
            granny.get_by_test_id("claim-code").inner_text()
        )
        aunt.get_by_test_id("confirm-name").click()
        old_phone.get_by_test_id("it-is-me").click()
        expect(granny.get_by_test_id("club-play")).to_be_visible()
        second_evening = [play_a_match(link, granny, aunt)]

        assert_counted(site, uncle, link, "evening", second_evening)
        uncle.get_by_test_id("picture").click()
        assert_leads_to(uncle, link)
        assert_counted(site, granny, link, "all", first_evening + second_evening)
        visit.go_home()
    assert visit.faults == []
    assert "Traceback" not in site.output()


def assert_counted(site, page, link, period, records):
    wait_until(site.backstage.all_settled)
    assert shown(page, link, period) == recounted(records)


def test_a_latecomer_asks_for_the_next_match_and_gets_a_seat(site, visit):
    key, sessions = site.backstage.new_club(["二姨", "老周", "小林"])
    first, second, latecomer = (visit(f"/c/{key}/", session) for session in sessions)
    for page in (first, second):
        page.get_by_test_id("club-play").click()
    latecomer.get_by_test_id("club-tables").get_by_text("游戏中").wait_for()
    latecomer.get_by_test_id("watch").click()
    latecomer.get_by_test_id("ask-for-next").click()
    for page in (first, second):
        from_menu(page, "autoplay")
    expect(first.get_by_test_id("match-result")).to_be_visible(timeout=60_000)
    expect(second.get_by_test_id("line")).to_contain_text("二姨 (歇 1 场)")
    first.get_by_test_id("leave").click()
    expect(first.get_by_test_id("club-standings")).to_contain_text("老周")
    second.get_by_test_id("rematch").click()
    expect(cards(latecomer).first).to_be_visible()


def test_playing_again_beside_a_free_seat_finds_the_waiting_table(site, visit):
    key, sessions = site.backstage.new_club(["二姨", "老周"])
    first, second = (visit(f"/c/{key}/", session) for session in sessions)
    play_a_match(first.url, first, second)
    first.get_by_test_id("leave").click()
    first.get_by_test_id("club-play").click()
    expect(first.get_by_test_id("fill-with-bots")).to_be_visible()
    second.locator("form [data-testid=rematch]").click()
    expect(cards(first).first).to_be_visible()


def test_a_first_page_shows_times_in_the_readers_zone(site, visit):
    _key, sessions = site.backstage.finished_match(["二姨", "老周"], max_deals=1)
    time = visit("/history/", sessions[0], timezone_id="Pacific/Honolulu").locator("time")
    local = datetime.fromisoformat(time.get_attribute("datetime")).astimezone(ZoneInfo("Pacific/Honolulu"))
    expect(time).to_have_text(local.strftime("%Y-%m-%d %H:%M"))


def test_a_page_that_was_told_to_move_on_polls_no_more_while_the_next_loads(site, visit):
    key, (steward,) = site.backstage.new_club(["二姨"])
    page = visit(f"/c/{key}/", steward)
    is_answered = """async (headers) => {
      const ctx = { response: { headers: new Headers(headers) } };
      document.dispatchEvent(new CustomEvent("htmx:after:request", { detail: { ctx } }));
      const target = document.body.appendChild(document.createElement("div"));
      await htmx.ajax("GET", "/rooms/", { target });
      return target.childElementCount > 0;
    }"""
    assert page.evaluate(is_answered, {})
    assert not page.evaluate(is_answered, {"HX-Refresh": "true"})
