"""axe-core and sideways scrolling, on every kind of page."""

import pytest
from playwright.sync_api import expect

from tests.support.browsing import SMALL_PHONE, assert_usable, choose, from_menu

pytestmark = pytest.mark.slow

PAGES = (
    "/",
    "/rules/",
    "/rooms/new/",
    "/history/",
    "/history/upload/",
    "/leaderboard/",
    "/accounts/profile/",
    "/accounts/password/",
    "/accounts/delete/",
    "/competitions/",
    "/fair-play/",
    "/score/new/",
)


@pytest.mark.parametrize("locale", ["zh-CN", "en-US"])
def test_pages(site, visit, locale):
    key, sessions = site.backstage.finished_match(
        ["二姨", "名字很长很长很长很长的人", "Christopher"], registered=True, rated=True, max_deals=1
    )
    page = visit("/accounts/login/", size=SMALL_PHONE, locale=locale)
    assert_usable(page)
    for path in ("/accounts/signup/", "/accounts/password/forgot/", "/r/000000/"):
        page.goto(path)
        assert_usable(page)
    page = visit("/", sessions[0], size=SMALL_PHONE, locale=locale)
    for path in (*PAGES, f"/matches/{key}/", f"/matches/{key}/replay/?move=5&open=1", "/competitions/new/"):
        page.goto(path)
        page.evaluate("document.querySelector('details')?.setAttribute('open', '')")
        assert_usable(page)
    page.fill("[name=name]", "春节杯")
    page.check("[value=pick]")
    page.get_by_test_id("create").click()
    page.get_by_test_id("enter").click()
    expect(page.get_by_test_id("entered")).to_be_visible()
    assert_usable(page)
    for link in ("manage", "big-screen"):
        page.get_by_test_id(link).click()
        page.wait_for_url("**/manage/" if link == "manage" else "**/screen/")
        assert_usable(page)
        page.go_back()
    page.goto("/history/")
    page.locator("a[href^='/players/']").click()
    expect(page.locator(".chart")).to_be_visible()
    assert_usable(page)


def test_a_room_from_the_invitation_to_the_result(site, visit, seated):
    page = seated("KH KH KH 5S", "AS 6D", rules={"card_counter": True, "turn_seconds": 300})
    assert_usable(visit(page.url))
    choose(page, "5S")
    assert_usable(page)
    for opener, content in (("card-counter", ".counter"), ("menu", "#preferences")):
        page.get_by_test_id(opener).click()
        expect(page.locator(content)).to_be_visible()
        assert_usable(page)
        page.keyboard.press("Escape")
    site.backstage.play(page.number, "KH KH KH", "pass", "5S", "6D")
    expect(page.get_by_test_id("continue")).to_be_visible()
    assert_usable(page)
    other = visit(page.url, page.sessions[1])
    from_menu(other, "propose-dissolve")
    expect(page.get_by_test_id("vote")).to_be_visible()
    assert_usable(page)
    page.get_by_test_id("vote-yes").click()
    expect(page.get_by_test_id("match-result")).to_be_visible()
    assert_usable(page)
    page.get_by_test_id("rematch").click()
    expect(page.get_by_test_id("start")).to_be_visible()
    assert_usable(page)


@pytest.mark.parametrize("locale", ["zh-CN", "en-US"])
def test_a_clubs_pages(site, visit, locale):
    names = ["二姨", "名字很长很长很长很长的人", "Christopher", "WWWWWWWWWWWW"]
    key, sessions = site.backstage.new_club(names, matches=1, players=4)
    outsider = visit(f"/c/{key}/", size=SMALL_PHONE, locale=locale)
    for step in ("find-my-name", "claim-name"):
        assert_usable(outsider)
        outsider.get_by_test_id(step).first.click()
    expect(outsider.get_by_test_id("claim-code")).to_be_visible()
    assert_usable(outsider)
    page = visit(f"/c/{key}/", sessions[0], size=SMALL_PHONE, locale=locale)
    member = page.locator(".standings th a").first.get_attribute("href")
    page.get_by_test_id("club-play").click()
    expect(page.locator(".awake").get_by_test_id("draw-partners")).to_be_visible()
    assert_usable(page)
    parts = ("", "members/", "matches/", "picture/", "settings/", "rules/new/")
    for path in (
        "/",
        "/clubs/new/",
        member,
        member.replace("?", "year/?"),
        *(f"/c/{key}/{part}" for part in parts),
    ):
        page.goto(path)
        assert_usable(page)
