"""Lending, finding one's name and merging, on a small phone. `DTZ_PICTURES` saves each screen."""

import os
from itertools import count

import pytest
from playwright.sync_api import expect

from tests.support.browsing import SMALL_PHONE, agree, assert_usable, cards
from tests.support.selection import thorough

pytestmark = [pytest.mark.slow, pytest.mark.parametrize("locale", ["zh-CN", thorough("en-US")])]


@pytest.fixture
def look(request, locale):
    numbers = count(1)

    def look(page, test_id):
        found = page.get_by_test_id(test_id).first
        expect(found).to_be_visible()
        assert_usable(page)
        if folder := os.environ.get("DTZ_PICTURES"):
            page.screenshot(
                path=f"{folder}/{request.node.originalname[5:15]}-{locale}-{next(numbers):02}.png"
            )
        return found

    return look


def test_lending_to_a_member_and_then_to_a_newcomer(site, visit, look, locale):
    key, sessions = site.backstage.new_club(["二姨", "奶奶", "老周"])
    hers = visit(f"/c/{key}/", sessions[1], size=SMALL_PHONE, locale=locale)
    phone = visit(f"/c/{key}/", sessions[0], size=SMALL_PHONE, locale=locale)
    phone.get_by_test_id("lend").click()
    look(phone, "lend-to").click()
    # The page reloads itself once her phone has shown the question.
    expect(phone.locator('[hx-get*="her_answer"]')).to_be_attached()
    expect(look(hers, "other-phone")).to_contain_text(look(phone, "claim-code").inner_text())
    hers.get_by_test_id("it-is-me").click()
    look(phone, "club-play").click()
    phone.get_by_test_id("fill-with-bots").click()
    expect(cards(phone).first).to_be_visible()
    table = phone.url
    phone.get_by_test_id("menu").click()
    phone.locator("#menu").get_by_test_id("hand-back").click()
    look(phone, "give-back").click()
    expect(phone.locator(".masthead .me")).to_have_text("二姨")
    phone.go_back()
    phone.go_back()
    phone.goto(table)
    expect(cards(phone)).to_have_count(0)
    assert "held" not in phone.evaluate("JSON.stringify(sessionStorage)")

    hers.goto("/accounts/phones/")
    expect(look(hers, "phones").locator("li")).to_have_count(1)
    phone.goto("/accounts/profile/")
    look(phone, "lend").click()
    phone.get_by_test_id("lend-to-newcomer").click()
    phone.fill("[name=nickname]", "表妹")
    look(phone, "join").click()
    phone.get_by_test_id("hand-back").click()
    look(phone, "only-here")
    agree(phone.get_by_test_id("stay"))
    look(phone, "who-is-playing").get_by_role("button", name="二姨").click()
    expect(phone.locator(".masthead .me")).to_have_text("二姨")


def test_a_guest_in_mid_match_is_asked_and_says_no(site, visit, look, locale):
    key, sessions = site.backstage.new_club(["二姨", "奶奶"])
    steward, hers = (visit(f"/c/{key}/", each, size=SMALL_PHONE, locale=locale) for each in sessions)
    hers.get_by_test_id("club-play").click()
    hers.get_by_test_id("fill-with-bots").click()
    steward.get_by_test_id("lend").click()
    steward.get_by_test_id("lend-to").click()
    look(hers, "asked-at-table").get_by_role("button").click()
    look(hers, "not-me").click()
    expect(cards(hers).first).to_be_visible()
    expect(hers.get_by_test_id("asked-at-table")).to_be_hidden()
    look(steward, "claim-name")
    steward.get_by_test_id("hand-back").click()
    expect(steward.locator(".masthead .me")).to_have_text("二姨")


def test_finding_her_name_after_starting_again_by_mistake(site, visit, look, locale):
    key, sessions = site.backstage.new_club(["二姨", "奶奶"], matches=1)
    site.backstage.lose_phone(sessions[1])
    steward, phone = visit(f"/c/{key}/", sessions[0]), visit(f"/c/{key}/", size=SMALL_PHONE, locale=locale)
    phone.fill("[name=nickname]", "周奶奶")
    phone.get_by_test_id("join").click()
    phone.get_by_test_id("find-my-name").click()
    look(phone, "claim-name")
    phone.get_by_role("button", name="奶奶").click()
    look(phone, "claim-code")
    steward.get_by_test_id("confirm-name").click()
    look(phone, "carry-on").click()
    agree(look(phone, "one-person"))
    look(phone, "merged").get_by_role("link").click()
    expect(phone.get_by_test_id("club-members")).to_contain_text("2")
    expect(phone.get_by_test_id("loan")).to_have_count(0)
    phone.goto("/accounts/phones/")
    agree(look(phone, "end-phone"))
    expect(phone.get_by_test_id("end-phone")).to_have_count(0)
    phone.goto("/accounts/logout/")
    look(phone, "log-out").click()
    look(phone, "hand-back").click()
    expect(phone.locator(".masthead .me")).to_have_text("奶奶")
