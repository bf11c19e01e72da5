import time

import pytest
from playwright.sync_api import expect

from tests.support.browsing import (
    DESKTOP,
    SIDEWAYS,
    act,
    cards,
    choose,
    expect_raised,
    from_menu,
    raised,
    raised_faces,
)

pytestmark = pytest.mark.slow


def centre(card):
    box = card.bounding_box()
    return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}


def finger(page):
    session = page.context.new_cdp_session(page)
    return lambda kind, *points, **timing: session.send(
        "Input.dispatchTouchEvent", {"type": kind, "touchPoints": list(points), **timing}
    )


def test_tap_swipe_hold_and_clear(seated):
    page = seated("5S 6H 7D 8C 9S 9H 9C JD", "AS")
    touch = finger(page)
    cards(page, "JD").tap()
    assert raised_faces(page) == "JD"
    # The stamps make it a flick, however slow the machine.
    first, second, last = (centre(cards(page, face)) for face in ("5S", "6H", "8C"))
    began = time.time()
    touch("touchStart", first, timestamp=began)
    touch("touchMove", second, timestamp=began + 0.008)
    touch("touchMove", last, timestamp=began + 0.024)
    touch("touchEnd", timestamp=began + 0.028)
    expect_raised(page, "5S 6H 7D 8C JD")
    # For 100 ms the page takes a click to be the end of the swipe itself.
    page.wait_for_timeout(150)
    page.locator(".seat-top").tap(position={"x": 5, "y": 5})
    expect(raised(page)).to_have_count(0)
    touch("touchStart", centre(cards(page, "9H")))
    expect(raised(page)).to_have_count(3)
    touch("touchEnd")
    assert raised_faces(page) == "9C 9H 9S"


def test_the_very_card_raised_while_waiting_survives_pushes_and_a_reconnect(site, seated):
    page = seated("5D 8H 8H 8H", "6S 7S", "6C 7C", rules={"first_leader": 1})
    cards(page, "8H").nth(1).tap()
    site.backstage.play(page.number, "6S")
    expect(page.locator("#play-left [data-card]")).to_have_count(1)
    page.context.set_offline(True)
    expect(page.get_by_test_id("offline")).to_be_visible()
    site.backstage.play(page.number, "7C")
    page.context.set_offline(False)
    expect(page.get_by_test_id("your-turn")).to_be_visible()
    assert [card.get_attribute("aria-pressed") for card in cards(page, "8H").all()] == [
        "false",
        "true",
        "false",
    ]


@pytest.mark.parametrize(
    ("faces", "label", "note"),
    [
        ("QS QH", "出牌 · 对Q", ""),
        ("6S 6H", "出牌", "要出比10大的对子，或者炸弹"),
        ("QS", "出牌", "要出比10大的对子，或者炸弹"),
        ("6S QS", "出牌", "不成牌型。要出比10大的对子，或者炸弹"),
    ],
)
def test_the_play_button_names_the_shape_or_a_note_says_what_would_work(site, seated, faces, label, note):
    page = seated("6S 6H QS QH", "10S 10H 5D", rules={"first_leader": 1})
    site.backstage.play(page.number, "10S 10H")
    expect(page.get_by_test_id("your-turn")).to_be_visible()
    choose(page, faces)
    expect(page.get_by_test_id("play")).to_have_text(label)
    expect(page.get_by_test_id("note")).to_have_text(note)


@pytest.mark.parametrize("helps", [True, False])
def test_one_tap_raises_an_answer_and_another_takes_it_back(site, seated, helps):
    page = seated(
        "6S JS JH QS QH QC", "10S 10H 5D", rules={"first_leader": 1}, preferences={"smart_taps": helps}
    )
    site.backstage.play(page.number, "10S 10H")
    expect(page.get_by_test_id("your-turn")).to_be_visible()
    seen = []
    for face in ("JS", "QS", "QS"):
        cards(page, face).tap()
        seen.append(raised_faces(page))
    assert seen == (["JH JS", "QC QS", ""] if helps else ["JS", "JS QS", "JS"])


@pytest.mark.parametrize(
    ("hand", "table", "taps", "played"),
    [
        ("JD JC JH JS JS", "10S 10H", "JD JC", "JD JC"),
        ("JD JC", "10S 10H", "JD JC", "JD JC"),
        ("JD JC JH JS JS", "10S", "JH", "JH"),
        ("JD JC JH JS", "10S 10H", "JD", "JD JC JH JS"),
        ("JD JC JH 6S 7S", "10S 10H 10C", "JD 6S 7S", "6S 7S JD JC JH"),
    ],
)
def test_what_is_played_after_some_taps(site, seated, hand, table, taps, played):
    page = seated(
        f"{hand} 2S", f"{table} 5D", rules={"first_leader": 1}, preferences={"confirm_breaks": False}
    )
    site.backstage.play(page.number, table)
    expect(page.get_by_test_id("your-turn")).to_be_visible()
    for face in taps.split():
        cards(page, face).tap()
    act(page, "play")
    assert site.backstage.stored(page.number)["moves"][-1]["cards"] == played


def test_a_tap_that_drifts_onto_the_next_card_is_still_a_tap(seated):
    page = seated("5S 6H 7D 8C", "AS")
    edge = cards(page, "7D").bounding_box()
    start = {"x": edge["x"] - 2, "y": edge["y"] + 20}
    page.mouse.move(**start)
    page.mouse.down()
    page.mouse.move(start["x"] + 4, start["y"])
    page.mouse.up()
    assert raised_faces(page) == "6H"


def swipe(page, first, last):
    # Both are found first: a finger that rests meanwhile makes a long press.
    touch, start, end = finger(page), centre(cards(page, first)), centre(cards(page, last))
    touch("touchStart", start)
    touch("touchMove", end)
    touch("touchEnd")


def test_a_swipe_raises_a_run_and_one_tap_loads_a_plane(seated):
    page = seated("5D 6C 6H 6S 7C 7H 7S 8H 8S JD 2S", "AS", size=SIDEWAYS)
    swipe(page, "6H", "8H")
    expect_raised(page, "6C 6H 7C 7H 8H 8S")
    page.locator("#clear").press("Enter")
    swipe(page, "6C", "7S")
    page.get_by_test_id("kickers").tap()
    assert raised_faces(page) == "5D 6C 6H 6S 7C 7H 7S 8H 8S JD"
    expect(page.get_by_test_id("kickers")).to_be_hidden()
    act(page, "play")


def test_a_hint_can_advise_a_pass_and_says_why(site, seated):
    page = seated("8S 8H 8C 8D 6H", "6S", "AS 5S", "7S", rules={"first_leader": 2})
    site.backstage.play(page.number, "AS", "pass")
    page.get_by_test_id("hint").tap()
    expect(page.get_by_test_id("note")).to_have_text("不要：现在是对家的牌大")
    expect(raised(page)).to_have_count(0)
    expect(page.get_by_test_id("play")).to_have_text("听提示，不要")
    act(page, "play")
    expect(cards(page)).to_have_count(5)


# As iOS sends them, and within one task or frame of the change, however slow the machine.
TAP_TWICE = """async ([first, changed]) => {
  // It may itself have just come up where the last tap was.
  while (document.querySelector(first).ariaDisabled) await new Promise(requestAnimationFrame);
  const box = document.querySelector(first).getBoundingClientRect();
  const at = {clientX: box.left + box.width / 2, clientY: box.top + box.height / 2};
  const tap = () => document.elementFromPoint(at.clientX, at.clientY)
    .dispatchEvent(new MouseEvent('click', {...at, detail: 1, bubbles: true, cancelable: true}));
  tap();
  while (!document.querySelector(changed)) await new Promise(requestAnimationFrame);
  return tap();
}"""


def test_a_second_tap_never_lands_on_the_button_that_took_the_first_one_s_place(site, visit, seated):
    page = seated("KH KH KH 5S", "AS 6D")
    choose(page, "KH")
    assert page.evaluate(TAP_TWICE, ["#play", "#note.warns"]) is False
    friend = visit(page.url, page.sessions[1])
    from_menu(friend, "propose-pause")
    expect(page.get_by_test_id("vote")).to_be_visible()
    assert page.evaluate(TAP_TWICE, ["[data-testid=vote-yes]", "[data-testid=resume]"]) is False
    page.get_by_test_id("resume").tap()
    expect(cards(page)).to_have_count(4)
    expect(page.get_by_test_id("your-turn")).to_be_visible()
    number, (session,) = site.backstage.waiting_room(["甲", None])
    page = visit(f"/r/{number}/", session)
    expect(page.locator("#live.awake")).to_be_visible()
    assert page.evaluate(TAP_TWICE, ["#lock", "#lock[data-on=false]"]) is False


def test_hints_cycle_from_the_cheapest_and_break_a_bomb_last(site, seated):
    page = seated("7S 7H 7C 7D 9S KD", "6S 5D 5C 8D 8C 10D 10C JD JC QD QC", rules={"first_leader": 1})
    site.backstage.play(page.number, "6S")
    seen = [""]
    while len(seen) < 3 or seen[-1] != seen[1]:
        page.get_by_test_id("hint").tap()
        expect(page.get_by_test_id("note")).not_to_be_empty()
        seen.append(raised_faces(page))
    assert seen[1:4] == ["9S", "KD", "7D 7C 7H 7S"]


@pytest.mark.parametrize("asks", [True, False])
def test_breaking_up_a_tongzi_by_hand_asks_once(seated, asks):
    page = seated("KH KH KH 5S", "AS 6D", preferences={"confirm_breaks": asks})
    choose(page, "KH")
    if asks:
        page.get_by_test_id("play").dblclick()
        expect(page.get_by_test_id("note")).to_contain_text("拆开您的筒子")
        expect(cards(page)).to_have_count(4)
    act(page, "play")
    expect(cards(page)).to_have_count(3)
    expect(raised(page)).to_have_count(0)


def test_with_nothing_that_beats_there_is_one_button_or_it_passes_by_itself(site, seated):
    page = seated("5S 6S", "AS KS QS", rules={"first_leader": 1})
    site.backstage.play(page.number, "AS")
    expect(page.locator("#controls button")).to_have_text(["要不起"])
    page.get_by_test_id("menu").click()
    page.get_by_label("要不起时自动过").check()
    expect(page.get_by_test_id("your-turn")).to_have_count(0)
    assert site.backstage.stored(page.number)["moves"][-1]["by"] == "person"


def test_a_whole_match_by_keyboard_with_labels_and_a_live_region(seated):
    page = seated("5S 5H 9D 2S", "6D 6C 7H", names=["二姨", None], rules={"max_deals": 1}, size=DESKTOP)
    while not page.evaluate("document.activeElement.matches('#hand .card')"):
        page.keyboard.press("Tab")
    expect(page.get_by_role("button", name="红桃5", pressed=False)).to_be_focused()
    for key in ("Space", "Escape", "r", "c"):
        page.keyboard.press(key)
    expect(page.locator("#announcer[aria-live]")).to_have_text("电脑铁蛋: 对6. 轮到您了")
    page.keyboard.press("b")
    expect(page.locator("#play-top")).to_contain_text("单7")
    for key in ("ArrowRight", "Space", "c"):
        page.keyboard.press(key)
    expect(page.get_by_test_id("match-result")).to_be_visible()
    expect(page.get_by_test_id("rematch")).to_be_focused()
    assert page.locator("#play-me [data-card]").get_attribute("data-card") == "2S"
