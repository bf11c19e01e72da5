"""Voices, faces and a hand of one's own, on phones."""

import io
import re

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.support.browsing import (
    agree,
    assert_usable,
    cards,
    choose,
    from_menu,
    glimpsed,
    no_time_passing,
    raised,
    raised_faces,
    watch_to_the_end,
)
from tests.support.site import wait_until
from tests.support.sounds import heard

pytestmark = pytest.mark.slow

LISTEN = """window.played = []; window.tracks = [];
  const start = AudioBufferSourceNode.prototype.start;
  AudioBufferSourceNode.prototype.start = function () {
    played.push({ from: this.context.currentTime, seconds: this.buffer.duration });
    start.call(this);
  };
  const ask = navigator.mediaDevices?.getUserMedia.bind(navigator.mediaDevices);
  if (ask) navigator.mediaDevices.getUserMedia = (wanted) =>
    ask(wanted).then((stream) => tracks.push(...stream.getTracks()) && stream);"""
LIVE_TRACKS = "tracks.filter((track) => track.readyState === 'live').length"


def listen(page):
    page.add_init_script(LISTEN)


def hold(button, until, slide=0):
    """Until the seconds that are left have come down to that."""
    page, left = button.page, "|".join(map(str, range(until + 1)))
    button.hover()
    page.mouse.down()
    expect(page.get_by_test_id("talking")).to_contain_text(re.compile(rf"(?<!\d)({left}) 秒"))
    assert page.evaluate(LIVE_TRACKS) == 1
    box = button.bounding_box()
    page.mouse.move(box["x"] + 10, box["y"] + 10 + slide)
    page.mouse.up()
    assert page.evaluate(LIVE_TRACKS) == 0


def test_two_phones_and_two_bots_play_a_match_with_voice(site, visit):
    aunt = visit("/rooms/new/", prepare=listen)
    aunt.fill("[name=nickname]", "二姨")
    aunt.get_by_role("button", name="只打一局").click()
    aunt.fill("[name=turn_seconds]", "300")
    aunt.get_by_test_id("create").click()
    expect(aunt.locator("#live.awake")).to_be_visible()
    table = aunt.url
    aunt.goto(f"/accounts/voice/?next={table.removeprefix(site.url)}")
    for name in ("hello", "single"):
        with glimpsed(aunt, "[data-testid=talking]", "已保存"):
            hold(aunt.get_by_test_id(f"call-{name}").locator(".record"), until=4)
        expect(aunt.get_by_test_id(f"call-{name}")).to_have_class("made")
    assert_usable(aunt)
    aunt.get_by_role("link", name="完成").click()

    zhou = visit(table, prepare=listen)
    zhou.fill("[name=nickname]", "老周")
    zhou.get_by_test_id("sit").click()
    zhou.get_by_test_id("ready").click()
    hold(aunt.get_by_test_id("talk"), until=19, slide=-100)
    with glimpsed(zhou, ".places [data-speaking]"):
        hold(aunt.get_by_test_id("talk"), until=18)
    expect(zhou.get_by_test_id("voice-message")).to_have_count(1)
    for seated in (3, 4):
        aunt.get_by_test_id("add-bot").click()
        expect(aunt.locator(".places b")).to_have_count(seated)
    aunt.get_by_test_id("start").click()

    single = cards(aunt).first.get_attribute("data-card")
    choose(aunt, single)
    with glimpsed(zhou, ".seat-right [data-speaking]"), zhou.expect_response("**/speech/*/") as fetched:
        hold(aunt.get_by_test_id("talk"), until=18)
    assert heard(fetched.value.body())[2] == pytest.approx(220, abs=40)
    assert raised_faces(aunt) == single
    first, second = zhou.evaluate("played")
    assert second["from"] >= first["from"] + first["seconds"] - 0.05
    with no_time_passing(zhou), zhou.expect_response("**/voices/*/"):
        aunt.get_by_test_id("play").click()
        zhou.wait_for_function("() => played.length === 3")

    zhou.get_by_test_id("face-right").click()
    with glimpsed(aunt, ".seat-me .thing.flower"):
        zhou.get_by_test_id("throw-flower").click()
    zhou.locator("#chat-toggle").click()
    zhou.get_by_test_id("voice-message").first.click()
    zhou.wait_for_function("() => played.length === 4")
    zhou.keyboard.press("Escape")
    for page in (aunt, zhou):
        from_menu(page, "autoplay")
    watch_to_the_end(aunt, zhou)


def test_a_microphone_that_cannot_be_had_and_a_clip_that_is_lost_say_so(site, seated):
    page = seated("5S 6S", "7S", prepare=listen)
    page.route("**/talk/", lambda route: route.abort())
    hold(page.get_by_test_id("talk"), until=19)
    page.unroute("**/talk/")
    page.get_by_role("button", name="重发").click()
    expect(page.locator("#chat-log .speech")).to_have_count(1)
    for trouble, words in (
        ("navigator.mediaDevices.getUserMedia = () => Promise.reject({ name: 'NotAllowedError' })", "被拒绝"),
        ("Object.defineProperty(window, 'isSecureContext', { value: false })", "https"),
    ):
        page.evaluate(f"() => {{ {trouble} }}")
        page.get_by_test_id("talk").hover()
        page.mouse.down()
        expect(page.locator("#toast")).to_contain_text(words)
        page.mouse.up()


def test_a_muted_chat_brings_no_voice_bubble_or_egg(site, seated):
    page = seated("5S 6S", "7S", preferences={"mute_chat": True}, prepare=listen)
    cards(page).first.click()
    site.backstage.speak(page.number, 1, b"")
    site.backstage.do(page.number, 1, "throw", thing="egg", seat=0)
    expect(page.locator("#chat-log p")).to_have_count(2)
    assert page.locator(".bubble, .landed, #toast:not(:empty)").count() == 0


def test_a_sideways_photo_is_cropped_on_the_phone(site, visit):
    picture, exif, file = Image.new("RGB", (4000, 3000), "blue"), Image.Exif(), io.BytesIO()
    picture.paste("red", (0, 0, 1000, 3000))
    exif[0x112] = 6
    picture.save(file, "JPEG", exif=exif)
    page = visit("/accounts/profile/", site.backstage.guest_session("外婆"))
    page.get_by_test_id("photo").set_input_files(
        {"name": "a.jpg", "mimeType": "image/jpeg", "buffer": file.getvalue()}
    )
    page.locator("#cropper input").fill("4")
    box = page.locator("#cropper canvas").bounding_box()
    for _drag in range(4):
        page.mouse.move(box["x"] + 120, box["y"] + 20)
        page.mouse.down()
        page.mouse.move(box["x"] + 120, box["y"] + 200)
        page.mouse.up()
    assert_usable(page)
    page.get_by_test_id("save-photo").click()
    kept = Image.open(io.BytesIO(page.request.get(page.locator("img.photo").get_attribute("src")).body()))
    assert kept.getpixel((96, 180)) == pytest.approx((255, 0, 0), abs=20)
    page.get_by_test_id("photo").set_input_files(
        {"name": "a.pdf", "mimeType": "application/pdf", "buffer": b"%PDF"}
    )
    expect(page.locator(".note.error:visible")).to_contain_text("不是")
    agree(page.get_by_test_id("remove-photo"))
    expect(page.locator("img.photo")).to_have_count(0)


def test_a_group_stays_together_through_a_reload_and_either_order(seated):
    page = seated("5S 5H 6S 6H 9S 9H 9C 9D KS", "7S")
    choose(page, "5S 5H 6S 6H")
    page.get_by_test_id("together").click()

    def as_they_lie():
        boxes = {card.get_attribute("data-card"): card.bounding_box() for card in cards(page).all()}
        return "".join(
            face[0] for face in sorted(boxes, key=lambda face: (boxes[face]["y"], boxes[face]["x"]))
        )

    with page.expect_response("**/preferences/"):
        page.get_by_test_id("order").click()
    page.reload()
    expect(page.locator("#hand [data-group]")).to_have_count(4)
    assert as_they_lie() == "K99995566"
    page.get_by_test_id("order").click()
    assert as_they_lie() == "9999K5566"
    cards(page, "6S").click()
    assert raised_faces(page) == "5H 5S 6H 6S"
    page.get_by_test_id("together").click()
    expect(page.locator("#hand [data-group]")).to_have_count(0)
    expect(raised(page)).to_have_count(0)


def test_with_the_server_silent_help_answers_and_a_move_is_shown_on_its_way_and_brought_back(seated):
    held, pushed = [], []

    def hold_back(page):
        def relay(socket):
            server = socket.connect_to_server()
            server.on_message(lambda text: (socket.send(text), pushed.append(text)))
            socket.on_message(
                lambda text: server.send(text) if "beat" in text else held.append((server, socket, text))
            )

        page.route_web_socket("**/socket/*", relay)

    page = seated("5S 7S 7H 7C 9D KS", "8S 8H 8C 6D", prepare=hold_back)
    wait_until(lambda: page.evaluate("true") and pushed, what="the socket")
    page.get_by_test_id("hint").click()
    expect(page.get_by_test_id("play")).to_contain_text("·")
    choose(page, "7S 7H 7C")
    page.get_by_test_id("kickers").click()
    expect(page.get_by_test_id("play")).to_contain_text("三张7带2")
    up = raised_faces(page)
    page.get_by_test_id("play").click()
    expect(page.get_by_test_id("on-its-way").locator("[data-card]")).to_have_count(5)
    expect(page.locator("#hand [data-card]:visible")).to_have_count(1)
    server, _socket, text = held[-1]
    server.send(text.replace('"version":"', '"version":"9'))
    expect(page.locator("#toast")).not_to_be_empty()
    expect(page.get_by_test_id("on-its-way")).to_have_count(0)
    assert (raised_faces(page), page.locator("#hand [data-card]:visible").count()) == (up, 6)
