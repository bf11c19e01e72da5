"""A host sets a room's rules on a phone."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow


def test_a_regional_set_goes_with_the_players_and_the_length_already_chosen(visit):
    host = visit("/rooms/new/")
    host.get_by_role("button", name="一局").click()
    host.get_by_role("radio", name="三人").check()
    host.fill("[name=cap]", "1000")
    preset = host.get_by_role("button", name="App 玩法 快乐四喜")
    preset.click()
    expect(host.locator("[name=tongzi_bonus]")).to_be_checked()
    expect(host.locator("[name=players]:checked")).to_have_value("3")
    expect(host.locator("[name=cap]")).to_have_value("1000")
    expect(host.locator("[name=max_deals]")).to_be_visible()
    host.get_by_role("radio", name="两人").check()
    expect(preset).to_have_attribute("aria-pressed", "true")


def test_no_cap_asks_for_the_deals_in_plain_sight_and_back_does_not_send_again(visit):
    host = visit("/rooms/new/")
    host.fill("[name=nickname]", "老王")
    host.fill("[name=cap]", "０")
    expect(host.locator("[name=max_deals]")).to_be_visible()
    host.get_by_test_id("create").click()
    expect(host.get_by_text("不封顶时，请填上打几局")).to_be_in_viewport()
    expect(host.locator("[name=max_deals]")).to_be_focused()
    host.keyboard.type("8")
    host.get_by_test_id("create").click()
    expect(host.get_by_test_id("change-rules")).to_be_visible()
    host.go_back()
    expect(host.get_by_test_id("create")).to_be_visible()


def test_back_brings_back_all_of_a_preset_with_its_summary(visit):
    host = visit("/rooms/new/")
    preset = host.locator("[data-preset]", has_text="快乐四喜")
    preset.click()
    expect(host.locator(".meaning")).to_contain_text("±120")
    summary = host.locator(".meaning").inner_text()
    host.goto("/rules/")
    host.go_back()
    expect(host.locator("[name=place_unit]")).to_have_value("60")
    expect(host.locator(".meaning")).to_have_text(summary, use_inner_text=True)
    expect(preset).to_have_attribute("aria-pressed", "true")
