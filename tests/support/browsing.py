"""People with browsers."""

from collections import Counter
from contextlib import contextmanager

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from . import programs
from .held_taps import TELL_OF_HELD_TAPS
from .site import wait_until

PHONE, SIDEWAYS, SMALL_PHONE, DESKTOP = (360, 640), (780, 360), (320, 568), (1280, 800)
_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--no-proxy-server",
    # A name other than localhost, to which browsers deny the APIs of a secure context.
    "--host-resolver-rules=MAP family.test 127.0.0.1",
]

expect.set_options(timeout=20_000)


@contextmanager
def chromium(*flags):
    # The shell draws no window around each page, which spares a third of the CPU.
    path = programs.find("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=[*_FLAGS, *flags])
        yield browser
        browser.close()


class Crowd:
    """Opens a browser of their own for each person, and notes whatever goes wrong in any of them."""

    def __init__(self, browser, url):
        self.browser, self.url = browser, url
        self.contexts, self.faults = [], []

    def __call__(self, path="/", session=None, size=PHONE, url=None, locale="zh-CN", prepare=None, **options):
        url = url or self.url
        viewport = dict(zip(("width", "height"), size, strict=True))
        options = {"has_touch": size != DESKTOP, "reduced_motion": "reduce", **options}
        context = self.browser.new_context(base_url=url, viewport=viewport, locale=locale, **options)
        self.contexts.append(context)
        context.add_init_script(TELL_OF_HELD_TAPS)
        if session:
            context.add_cookies([{"name": "sessionid", "value": session, "url": url}])
        page = context.new_page()
        page.on("pageerror", lambda error: self.faults.append(error.stack or str(error)))
        page.on(
            "console", lambda line: "Content Security Policy" in line.text and self.faults.append(line.text)
        )
        page.on(
            "request",
            lambda request: (
                request.url.removeprefix("blob:").startswith(url) or self.faults.append(request.url)
            ),
        )
        page.on("dialog", lambda dialog: self.faults.append(f"a blocking {dialog.type}") or dialog.dismiss())
        if prepare:
            prepare(page)
        page.goto(path)
        return page

    def go_home(self):
        for context in self.contexts:
            context.close()


def assert_usable(page):
    """By axe-core, and with no sideways scrolling."""
    violations = Axe().run(page).response["violations"]
    serious = [
        (each["id"], [node["html"] for node in each["nodes"][:2]])
        for each in violations
        if each["impact"] in ("serious", "critical")
    ]
    assert serious == [], page.url
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), page.url


def agree(button):
    """Taps a button that asks first, and says yes."""
    button.click()
    button.page.get_by_test_id("question-yes").click()


def from_menu(page, button):
    page.get_by_test_id("menu").click()
    page.get_by_test_id(button).click()
    if button in ("coach-on", "propose-dissolve"):
        page.get_by_test_id("question-yes").click()


def cards(page, face=None):
    return page.get_by_test_id("hand").locator(f'[data-card="{face}"]' if face else "[data-card]")


def raised(page):
    return page.locator('#hand [aria-pressed="true"]')


def raised_faces(page):
    return " ".join(raised(page).evaluate_all("cards => cards.map(card => card.dataset.card)"))


def expect_raised(page, faces):
    """For what the server may yet change."""
    wait_until(lambda: raised_faces(page) == faces, what=f"{faces} to be raised")


_WATCH_FOR = """([selector, text]) => {
  window.wasGlimpsed = false;
  const watcher = new MutationObserver(() => {
    const found = [...document.querySelectorAll(selector)];
    wasGlimpsed = found.some((each) => each.checkVisibility() && each.textContent.includes(text));
    if (wasGlimpsed) watcher.disconnect();
  });
  watcher.observe(document, { subtree: true, childList: true, attributes: true });
}"""


@contextmanager
def glimpsed(page, selector, text=""):
    """What the block brings up may be gone again before a busy machine looks."""
    page.evaluate(_WATCH_FOR, [selector, text])
    yield
    wait_until(lambda: page.evaluate("wasGlimpsed"), what=f"a glimpse of {selector} {text}")


@contextmanager
def no_time_passing(page):
    """For what a page leaves undone if it comes late. Its timers still run."""
    page.evaluate("() => { const now = Date.now(); window.realNow = Date.now; Date.now = () => now; }")
    yield
    page.evaluate("() => { Date.now = realNow; }")


def choose(page, faces):
    """Taps until just these are raised."""
    wanted = Counter(faces.split())
    while (up := Counter(raised_faces(page).split())) != wanted:
        pressed, face = (
            ("true", next(iter(up - wanted))) if up - wanted else ("false", next(iter(wanted - up)))
        )
        page.locator(f'#hand [data-card="{face}"][aria-pressed="{pressed}"]').first.click()


def version(page):
    return page.evaluate(f"{_SCREEN}.then(screen => screen.state.version)")


_SCREEN = "import(document.querySelector('script[src$=\"/room.js\"]').src.replace('room.js', 'screen.js'))"


def act(page, button):
    """Taps play or pass, and waits for the move to be made."""
    before = version(page)
    page.get_by_test_id(button).click()
    _wait_for(page, button, lambda: version(page) != before)


def leave_the_sheet(page):
    """With no bot delay, a deal on autoplay can be over between two looks at the page.

    So the button may never be seen to go, and a tap on it may count as a second tap. A key never does.
    """
    before, button = version(page), page.get_by_test_id("continue")
    expect(button).to_be_visible()
    button.press("Enter")
    _wait_for(page, "continue", lambda: not button.count() or version(page) != before)


def _wait_for(page, button, has_worked):
    for _ in range(2000):
        if has_worked():
            return
        page.wait_for_timeout(10)
    raise AssertionError(f"{button} had no effect: {page.locator('#toast').inner_text()}")


def play(page, faces):
    expect(page.get_by_test_id("your-turn")).to_be_visible()
    choose(page, faces)
    act(page, "play" if faces else "pass")


def passes_by_hand(page):
    return page.get_by_test_id("pass").count() and not page.locator("[name=auto_pass]").is_checked()


def take_turn(page):
    """As the hint advises. With nothing that beats, the page may pass by itself."""
    if page.get_by_test_id("hint").count():
        page.get_by_test_id("hint").click()
        act(page, "play")
    elif passes_by_hand(page):
        act(page, "pass")


def _until_the_result(pages):
    """Each page in turn, over and over."""
    while not all(page.get_by_test_id("match-result").is_visible() for page in pages):
        yield from pages
        pages[0].wait_for_timeout(10 * len(pages) ** 2)


def play_to_the_end(*pages):
    for page in _until_the_result(pages):
        if page.get_by_test_id("continue").count():
            leave_the_sheet(page)
        else:
            take_turn(page)


def watch_to_the_end(*pages):
    """For those who have asked for autoplay. Until the answer comes, their page may still offer a turn."""
    for page in _until_the_result(pages):
        if page.get_by_test_id("continue").count():
            leave_the_sheet(page)
