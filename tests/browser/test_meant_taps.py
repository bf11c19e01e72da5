"""No tap or key does what the player did not mean, and none is lost without a word."""

from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.support.browsing import (
    DESKTOP,
    PHONE,
    SIDEWAYS,
    SMALL_PHONE,
    agree,
    cards,
    choose,
    from_menu,
    raised_faces,
)
from tests.support.site import wait_until
from tests.support.sockets import Client

pytestmark = pytest.mark.slow

HANDS = ("5S 6S 9D KH", "7D 8D 8C QS")

# Stops the page's clock at that long after the arrival, so that a slow machine changes nothing.
TAP_AFTER = """async ([arriving, x, y, delay]) => {
  const [real, start] = [performance.now, performance.now()];
  performance.now = () => start;
  while (!document.querySelector(arriving)) await new Promise(requestAnimationFrame);
  performance.now = () => start + delay;
  await new Promise((resolve) => setTimeout(resolve, delay));
  const target = document.elementFromPoint(x, y);
  const at = {clientX: x, clientY: y, detail: 1, bubbles: true, cancelable: true};
  const wasTaken = target.dispatchEvent(new MouseEvent("click", at));
  performance.now = real;
  return {button: target.closest("button")?.dataset.testid ?? null, wasTaken};
}"""


NOTE_HELD = """window.held = [];
new MutationObserver((changes) => held.push(...changes.map((change) => change.target.textContent.trim())))
  .observe(document, {subtree: true, attributeFilter: ["aria-disabled"]})"""


def centre(element):
    box = element.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def tap_aimed_at(page, aim, arriving, change, delay, to_the_right=0):
    x, y = centre(aim)
    asked = [arriving, x + to_the_right, y, delay]
    page.evaluate(f"(asked) => void (window.tapped = ({TAP_AFTER})(asked))", asked)
    change()
    return page.evaluate("window.tapped")


def friend_of(site, page):
    return Client(site.url, page.number, page.sessions[1])


@pytest.mark.parametrize("size", [SMALL_PHONE, PHONE, SIDEWAYS, DESKTOP])
def test_agreeing_to_dissolve_never_lies_where_the_buttons_of_a_turn_did(site, seated, size):
    page = seated(*HANDS, size=size)
    choose(page, "5S")
    controls = page.locator("#controls").bounding_box()
    page.evaluate(NOTE_HELD)
    with friend_of(site, page) as friend:
        friend.ask("propose", kind="dissolve")
        for answer in ("vote-yes", "vote-no"):
            box = page.get_by_test_id(answer).bounding_box()
            assert box["y"] + box["height"] <= controls["y"]
        assert "同意" in page.evaluate("held")
        page.get_by_test_id("vote-yes").click()
        expect(page.get_by_test_id("match-result")).to_be_visible()


@pytest.mark.parametrize("delay", [0, 600, 1200])
def test_an_answer_takes_no_tap_that_was_aimed_at_play_and_play_none_aimed_at_an_answer(site, seated, delay):
    page = seated(*HANDS)
    by = page.get_by_test_id
    choose(page, "5S")
    with friend_of(site, page) as friend:
        tapped = tap_aimed_at(
            page, by("play"), "[data-testid=vote]", lambda: friend.ask("propose", kind="pause"), delay
        )
        assert tapped == {"button": "vote-yes", "wasTaken": False}
        vote = by("vote-yes").get_attribute("data-vote")
        tapped = tap_aimed_at(
            page, by("vote-yes"), "#play", lambda: friend.ask("vote", vote=vote, agree=False), delay
        )
        assert tapped == {"button": "play", "wasTaken": False}
    by("play").tap()
    expect(cards(page)).to_have_count(3)


def test_a_turn_that_comes_where_nothing_was_is_played_at_once(site, seated):
    page = seated(*HANDS, rules={"first_leader": 1})
    choose(page, "9D")
    site.backstage.play(page.number, "7D")
    assert page.get_by_test_id("play").get_attribute("aria-disabled") is None


def test_a_page_holds_no_button_as_it_wakes(site, visit):
    number, _sessions = site.backstage.start_match(["二姨", "老周"], list(HANDS), turn_seconds=0)
    page = visit(f"/r/{number}/")
    page.add_init_script(NOTE_HELD)
    page.fill("[name=nickname]", "表妹")
    page.get_by_test_id("watch").click()
    expect(page.locator("#live.awake")).to_be_visible()
    assert page.evaluate("held") == []


def test_a_page_that_polls_holds_a_button_that_takes_another_s_place(site, visit):
    number, (host,) = site.backstage.waiting_room(["甲"])
    page = visit(f"/r/{number}/", site.backstage.guest_session("乙"))
    page.evaluate(NOTE_HELD)
    with Client(site.url, number, host) as client:
        client.ask("lock", on=True)
        expect(page.get_by_test_id("watch")).to_have_count(0)
    assert "回大厅" in wait_until(lambda: page.evaluate("held"), 5)


def test_a_question_may_stay_open_for_as_long_as_it_takes(site, seated):
    page = seated(*HANDS, rules={"first_leader": 1})
    page.get_by_test_id("menu").click()
    page.get_by_test_id("propose-dissolve").click()
    expect(page.get_by_test_id("question")).to_contain_text("提前结束")
    # The table goes on behind it, and my turn shows above it.
    site.backstage.play(page.number, "7D")
    expect(page.get_by_test_id("your-turn")).to_be_in_viewport()
    page.get_by_test_id("question-yes").click()
    expect(page.get_by_test_id("vote")).to_be_visible()


def test_a_question_is_not_answered_by_a_second_tap_or_by_enter(site, seated):
    page = seated(*HANDS, size=DESKTOP)
    page.get_by_test_id("menu").click()
    held = """(leave) => {
      leave.dispatchEvent(new MouseEvent("click", {detail: 1, bubbles: true, cancelable: true}));
      return document.querySelector("[data-testid=question-yes]").ariaDisabled;
    }"""
    assert page.get_by_test_id("leave-match").evaluate(held) == "true"
    page.keyboard.press("Enter")
    expect(page.get_by_test_id("question")).to_be_hidden()
    choose(page, "5S")
    page.get_by_test_id("play").click()
    expect(cards(page)).to_have_count(3)


def test_a_yes_to_what_has_changed_meanwhile_does_nothing_and_says_so(site, seated):
    page = seated(*HANDS)
    page.get_by_test_id("menu").click()
    page.get_by_test_id("leave-match").click()
    with friend_of(site, page) as friend:
        friend.socket.send('{"action": "leave"}')
        # Leaving would now end the match, which is not what was asked.
        expect(page.locator("#badge-top .tag.absent")).to_be_attached()
    page.get_by_test_id("question-yes").click()
    expect(page.get_by_test_id("question")).to_contain_text("没有执行")
    assert site.backstage.stored(page.number)["status"] == "in_progress"


def test_a_form_s_button_asks_in_our_own_dialog(site, visit):
    key, sessions = site.backstage.new_club(["二姨", "老周"])
    page = visit(f"/c/{key}/members/", sessions[1])
    page.get_by_test_id("leave-club").click()
    page.get_by_test_id("question-no").click()
    agree(page.get_by_test_id("leave-club"))
    expect(page.get_by_test_id("practice")).to_be_visible()


def test_a_tap_that_is_repeated_where_agreeing_has_come_asks_first(site, seated):
    page = seated(*HANDS)
    page.get_by_test_id("menu").click()
    aim = page.get_by_test_id("to-table")
    with friend_of(site, page) as friend:
        tapped = tap_aimed_at(
            page,
            aim,
            "[data-testid=vote]",
            lambda: friend.ask("propose", kind="dissolve"),
            400,
            to_the_right=80,
        )
        assert tapped == {"button": "vote-yes", "wasTaken": False}
        page.get_by_test_id("vote-yes").click()
        expect(page.get_by_test_id("question")).to_contain_text("同意提前结束")
        page.get_by_test_id("question-yes").click()
        expect(page.get_by_test_id("match-result")).to_be_visible()


def test_a_vote_over_the_open_menu_holds_its_switches_and_is_reached_by_tab(site, seated):
    page = seated(*HANDS)
    page.get_by_test_id("menu").click()
    page.evaluate(NOTE_HELD)
    with friend_of(site, page) as friend:
        friend.ask("propose", kind="dissolve")
        expect(page.get_by_test_id("vote")).to_be_visible()
        assert "声音" in "".join(page.evaluate("held"))
        page.locator("#menu button").first.focus()
        page.keyboard.press("Shift+Tab")
        expect(page.get_by_test_id("vote-yes")).to_be_focused()


def test_a_report_says_that_it_was_made(site, seated):
    page = seated(*HANDS, size=DESKTOP)
    with friend_of(site, page) as friend:
        friend.ask("say", text="难听的话")
    agree(page.get_by_role("button", name="举报"))
    expect(page.locator("#toast")).to_contain_text("已举报")


@pytest.mark.parametrize("action", ["autoplay", "a phrase", "a message"])
def test_an_action_that_cannot_be_sent_says_so(seated, action):
    page = seated(*HANDS)
    page.locator("[data-testid=menu]" if action == "autoplay" else "#chat-toggle").click()
    page.context.set_offline(True)
    expect(page.get_by_test_id("offline")).to_be_visible()
    if action == "a message":
        page.get_by_test_id("chat-input").fill("喂")
    button = {
        "autoplay": "[data-testid=autoplay]",
        "a phrase": "#phrases button",
        "a message": "#chat form button",
    }
    page.locator(button[action]).first.click()
    expect(page.locator("#toast")).to_contain_text("没发出去")
    assert (
        page.evaluate("([x, y]) => document.elementFromPoint(x, y).id", centre(page.locator("#toast")))
        == "toast"
    )


def test_a_tap_that_gets_no_answer_says_so(seated):
    def swallow_requests(socket):
        server = socket.connect_to_server()
        socket.on_message(lambda text: socket.close() if '"play"' in text else server.send(text))

    def prepare(page):
        page.route_web_socket("**/socket/**", swallow_requests)
        page.route("**/act/**", lambda route: route.abort())

    page = seated(*HANDS, prepare=prepare)
    choose(page, "5S")
    page.get_by_test_id("play").click()
    expect(page.locator("#toast")).to_contain_text("再点一次")
    assert raised_faces(page) == "5S"


def test_a_tap_that_comes_too_late_says_so(site, seated):
    def delay(socket):
        server = socket.connect_to_server()
        socket.on_message(lambda text: server.send(text.replace('"heard":', '"heard":1,"was":')))

    def prepare(page):
        page.route_web_socket("**/socket/**", delay)
        page.route("**/act/**", lambda route: route.continue_(post_data='{"action":"resume","heard":1}'))

    page = seated(*HANDS, prepare=prepare)
    from_menu(page, "autoplay")
    expect(page.locator("#toast")).to_contain_text("点晚了")


@pytest.mark.parametrize("clicked", ["#chat form button", "#phrases button", "#chat-log"])
def test_typing_on_after_a_click_in_the_chat_goes_into_the_message(site, seated, clicked):
    page = seated(*HANDS, size=DESKTOP)
    page.get_by_test_id("chat-input").fill("你好" if "form" in clicked else "")
    page.locator(clicked).first.click()
    expect(page.get_by_test_id("chat-input")).to_have_value("")
    page.keyboard.type("tc b")
    expect(page.get_by_test_id("chat-input")).to_have_value("tc b")
    assert (raised_faces(page), site.backstage.stored(page.number)["moves"]) == ("", [])


@pytest.mark.parametrize("words", ["nice", "chi fan le", "1c"])
def test_words_typed_at_the_felt_play_no_card(site, seated, words):
    page = seated(*HANDS, size=DESKTOP, prepare=lambda page: page.clock.install())
    choose(page, "5S")
    page.clock.pause_at(datetime.now(UTC) + timedelta(seconds=2))
    page.keyboard.type(words)
    page.clock.run_for(1000)
    page.clock.resume()
    page.get_by_test_id("hint").click()
    expect(page.get_by_test_id("note")).not_to_be_empty()
    assert site.backstage.stored(page.number)["moves"] == []


@pytest.mark.parametrize("key", ["Tab", "Shift+Tab"])
@pytest.mark.parametrize(("opener", "panel"), [("[data-testid=menu]", "#menu"), ("#chat-toggle", "#chat")])
def test_tab_goes_round_an_open_panel(seated, opener, panel, key):
    page = seated(*HANDS)
    page.locator(opener).press("Enter")
    stops = []
    for _press in range(50):
        page.keyboard.press(key)
        stops.append(
            page.evaluate(
                "(panel) => document.activeElement.closest(panel) && document.activeElement.outerHTML", panel
            )
        )
    assert None not in stops
    assert 10 < len(set(stops)) < 50


def test_a_request_that_is_used_up_is_not_offered(site, seated):
    page = seated(*HANDS)
    by = page.get_by_test_id
    by("menu").click()
    agree(by("propose-dissolve"))
    by("vote-no").click()
    for _load in range(2):
        by("menu").click()
        expect(by("propose-pause")).to_be_enabled()
        expect(by("propose-dissolve")).to_be_disabled()
        expect(by("asked")).to_be_visible()
        page.reload()


# WebKit on an iPhone says nothing until a script has asked it to speak during a tap.
IPHONE_SPEECH = """
window.spoken = [];
window.voices = [];
let isAllowed = false;
window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
Object.defineProperty(window, "speechSynthesis", {value: {
  getVoices: () => voices,
  speak(utterance) {
    isAllowed ||= ["click", "touchend", "change"].includes(window.event?.type) && window.event.isTrusted;
    if (!isAllowed) return;
    spoken.push(utterance.text);
    utterance.onend?.();
  },
}});"""


@pytest.mark.parametrize("was_on", [False, True], ids=["switched on at the table", "voices come late"])
def test_an_iphone_calls_the_plays(site, seated, was_on):
    page = seated(
        *HANDS,
        rules={"first_leader": 1},
        preferences={"speech": was_on},
        prepare=lambda page: page.add_init_script(IPHONE_SPEECH),
    )
    page.get_by_test_id("menu").tap()
    page.evaluate("voices.push({lang: 'zh-CN'})")
    page.locator("[name=speech]").set_checked(True)
    expect(page.get_by_test_id("sound-blocked")).to_have_attribute("hidden", "")
    site.backstage.play(page.number, "7D")
    wait_until(lambda: "一个七" in page.evaluate("spoken"), 10)


@pytest.mark.parametrize("is_web_app", [False, True])
def test_an_iphone_s_web_app_tells_a_newcomer_that_it_has_cookies_of_its_own(site, visit, is_web_app):
    key, _sessions = site.backstage.new_club(["二姨"])
    standalone = f"navigator.standalone = {str(is_web_app).lower()}"
    page = visit(f"/c/{key}/", prepare=lambda page: page.add_init_script(standalone))
    expect(page.get_by_test_id("own-cookies")).to_be_visible(visible=is_web_app)
