"""What was typed goes through, or the form says that it did not."""

import re

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow

PASSWORD = "xiang-jiang-9"


@pytest.fixture
def host(visit):
    page = visit("/rooms/new/")
    page.fill("[name=nickname]", "二姨")
    page.get_by_test_id("create").click()
    expect(page.locator("#live.awake")).to_be_visible()
    return page


def test_an_older_tab_s_forms_outlive_a_sign_up(host):
    older = host.context.new_page()
    older.goto("/accounts/profile/")
    host.goto("/accounts/signup/")
    for name, value in {"username": "eryi", "password1": PASSWORD, "password2": PASSWORD}.items():
        host.fill(f"[name={name}]", value)
    host.keyboard.press("Enter")
    host.wait_for_url("/")
    with older.expect_response("**/preferences/") as saved:
        older.locator("[name=four_colours]").check()
    assert saved.value.status == 204
    older.fill("[name=nickname]", "大姨")
    older.keyboard.press("Enter")
    expect(older.locator(".masthead .me")).to_have_text("大姨")


def test_a_form_outlives_its_cookies(visit):
    page = visit("/rooms/new/")
    page.fill("[name=nickname]", "二姨")
    page.context.clear_cookies()
    page.get_by_test_id("create").click()
    page.wait_for_url(re.compile(r"/r/\d+/"))


def test_the_rules_dialog_shows_its_errors_and_a_failed_network(host):
    host.get_by_test_id("change-rules").click()
    host.fill("#panel [name=cap]", "很多")
    host.get_by_test_id("save-options").click()
    expect(host.locator("#panel .form-foot [role=alert]:visible")).to_be_in_viewport(ratio=1)
    host.fill("#panel [name=cap]", "800")
    host.route("**/options/", lambda route: route.abort(), times=1)
    host.get_by_test_id("save-options").click()
    expect(host.locator("#panel [data-unsent]")).to_be_in_viewport(ratio=1)
    host.get_by_test_id("save-options").click()
    expect(host.get_by_test_id("changes")).to_contain_text("800")
