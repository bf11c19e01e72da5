import re

from playwright.sync_api import expect

from tests.support.browsing import DESKTOP, cards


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
        ("run", "deal=2&move=2&"),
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
    organiser.get_by_test_id("end-table").click()
    pair[0].get_by_role("link", name="回到比赛").click()
    expect(pair[0].get_by_role("heading", name="已结束")).to_be_visible()
