"""A tap that the page holds back is made again, as a person would make it.

Playwright waits for a button that is held. But a push can come between its look and its tap.
"""

from functools import wraps

from playwright.sync_api import Locator

_HELD = "a tap was held"
TELL_OF_HELD_TAPS = f"""{{
  const stop = Event.prototype.stopImmediatePropagation;
  Event.prototype.stopImmediatePropagation = function () {{
    if (this.type === "click" && this.target.closest("[aria-disabled=true]")) console.debug("{_HELD}");
    stop.call(this);
  }};
}}"""


def _again_if_held(press):
    @wraps(press)
    def patiently(locator, **options):
        lines = []

        def note(line):
            lines.append(line.text)

        locator.page.on("console", note)
        press(locator, **options)
        locator.page.remove_listener("console", note)
        if _HELD in lines:
            press(locator, **options)

    return patiently


Locator.click, Locator.tap = _again_if_held(Locator.click), _again_if_held(Locator.tap)
