"""The table in WebKit, which every browser on an iPhone uses, and in Firefox."""

from contextlib import ExitStack, suppress

import pytest
from selenium.common import (
    ElementClickInterceptedException,
    ElementNotInteractableException,
    StaleElementReferenceException,
)
from selenium.webdriver.common.by import By

from tests.support import engines
from tests.support.browsing import PHONE
from tests.support.site import wait_until
from tests.support.sockets import Client, fetch
from tests.support.sounds import as_sent, voice

HAND = '[data-testid="hand"] [data-card]'
RAISED = f'{HAND}[aria-pressed="true"]'
RAW = {"Content-Type": "application/octet-stream"}
NOT_NOW = (ElementClickInterceptedException, ElementNotInteractableException, StaleElementReferenceException)

# Selenium's WebKit driver warns of its own call.
pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore:setting remote_server_addr")]


@pytest.fixture(scope="module", params=engines.ENGINES)
def phone(request):
    with engines.launch(request.param) as launched:
        yield launched


@pytest.fixture
def sit(site, phone):
    def start(*hands, **rules):
        number, (mine, theirs) = site.backstage.start_match(
            ["二姨", "老周"], list(hands), {"auto_pass": False}, turn_seconds=0, **rules
        )
        phone.visit(site.url, f"/r/{number}/", mine)
        return Table(phone.driver, stack.enter_context(Client(site.url, number, theirs)), theirs)

    with ExitStack() as stack:
        yield start
    assert phone.new_faults() == []


def hook(name):
    return f'[data-testid="{name}"]'


class Table:
    def __init__(self, driver, other, their_session):
        self.driver, self.other, self.their_session = driver, other, their_session

    def each(self, selector, expression):
        """In one script, so that no element is replaced halfway."""
        script = f"return [...document.querySelectorAll(arguments[0])].map(one => {expression})"
        return self.driver.execute_script(script, selector)

    def shows(self, name):
        return any(self.each(hook(name), "one.checkVisibility()"))

    def cards(self, selector=HAND):
        return set(self.each(selector, "one.dataset.card"))

    def turn(self):
        return self.each("#live", "one.dataset.turn")[0]

    def tap(self, selector, until):
        """Again if need be: a button that has only just appeared ignores a tap."""

        def has_worked():
            for element in self.driver.find_elements(By.CSS_SELECTOR, selector)[:1]:
                with suppress(*NOT_NOW):
                    element.click()
            with suppress(AssertionError):
                return wait_until(until, 0.6)

        wait_until(lambda: until() or has_worked(), what=f"a tap on {selector} to work")

    def wait_for(self, name):
        wait_until(lambda: self.shows(name), what=name)

    def move(self, button):
        self.wait_for("your-turn")
        self.tap(hook(button), until=lambda: not self.shows("your-turn"))

    def play(self, faces):
        self.wait_for("your-turn")
        for face in faces.split():
            self.tap(f'{HAND}[data-card="{face}"]', until=lambda face=face: face in self.cards(RAISED))
        assert self.cards(RAISED) == set(faces.split())
        self.move("play")

    def lead_by_hint(self):
        self.wait_for("your-turn")
        self.tap(hook("hint"), until=lambda: self.cards(RAISED))
        self.move("play")

    def answer(self, faces=""):
        """The other seat's move."""
        self.other.until(lambda: self.other.state["mine"])
        assert "done" in self.other.ask("play" if faces else "pass", cards=faces)
        self.other.until(lambda: not self.other.state["mine"])


def test_a_whole_deal_and_the_start_of_the_next(sit):
    table = sit("5S 5H 9D KC AS", "6D 6C 7S 8H QS")
    assert table.driver.execute_script("return [innerWidth, innerHeight]") == list(PHONE)
    table.play("5S 5H")
    table.answer("6D 6C")
    table.move("pass")
    table.answer("7S")
    table.play("9D")
    assert table.cards() == {"KC", "AS"}
    for _card in range(2):
        table.answer()
        table.lead_by_hint()
    table.answer()

    table.wait_for("continue")
    table.tap(hook("continue"), until=lambda: not table.shows("continue"))
    table.other.until(lambda: table.other.offers("continue"))
    table.other.ask("continue")
    wait_until(lambda: len(table.each(HAND, "one")) == 44, what="a full hand")

    def is_on_screen():
        boxes = table.each(HAND, "one.getBoundingClientRect().toJSON()")
        return all(0 <= box["left"] < box["right"] <= PHONE[0] and box["top"] < PHONE[1] for box in boxes)

    wait_until(is_on_screen, what="every card to be on the screen")


def test_back_to_a_table_that_has_moved_on(site, phone, sit):
    table = sit("5S 9D KC", "7S 8H QS", max_deals=1)
    table.play("5S")
    their_turn = table.turn()
    table.driver.execute_script("addEventListener('pageshow', event => window.wasKept = event.persisted)")
    phone.visit(site.url, "/rules/")
    table.answer("7S")
    phone.back()

    table.wait_for("your-turn")
    # Firefox keeps no page that is marked no-store, and loads it afresh.
    if phone.driver.name != "firefox":
        assert phone.driver.execute_script("return window.wasKept"), "not from the back-forward cache"
    assert table.turn() != their_turn
    assert table.cards() == {"9D", "KC"}
    assert "7S" in table.cards("#live [data-card]")
    assert not table.shows("offline")
    table.play("9D")
    table.answer("QS")
    table.play("KC")
    table.answer()
    table.wait_for("match-result")


def test_a_clip_that_another_browser_recorded_plays(site, sit):
    table = sit("5S 9D", "7S 8H")
    table.driver.execute_script(
        """const decode = BaseAudioContext.prototype.decodeAudioData;
        BaseAudioContext.prototype.decodeAudioData = function (bytes) {
          return decode.call(this, bytes).then((buffer) => (window.decoded = buffer));
        };
        const note = () => (window.spoke ||= !!document.querySelector(".seat-top [data-speaking]"));
        new MutationObserver(note).observe(document, { subtree: true, childList: true, attributes: true });"""
    )
    table.play("5S")
    address = table.driver.execute_script("return location.href")
    assert fetch(f"{address}talk/", table.their_session, data=as_sent(voice(3)), headers=RAW)[0] == 200
    wait_until(lambda: table.driver.execute_script("return window.spoke"), what="the clip to play")
    seconds, peak = table.driver.execute_script(
        "return [decoded.duration, decoded.getChannelData(0).reduce((most, each) => Math.max(most, each))]"
    )
    assert (seconds, peak > 0.2) == (pytest.approx(3, abs=0.3), True)
