"""The scripts and styles use nothing that the README's oldest browsers lack."""

import json
import re
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support import programs
from tests.support.browsing import take_turn

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
CHECKER = ROOT / "tests/support/oldest-browsers.js"

# Where a browser lacks one of these, nothing is lost but a nicety.
NICETIES = {
    "accent-color",
    "cursor: default",
    "cursor: grab",
    "cursor: pointer",
    "text-underline-offset",
    "text-wrap",
}
# These files try first, or ask for it only under an option that we leave off.
GUARDED = {
    "voice.js": {".speechSynthesis", ".getVoices", ".speak", "SpeechSynthesisUtterance"},
    "ring.js": {".vibrate", ".userActivation"},
    "support.js": {":not(svg title)"},
    "htmx-4.0.1.min.js": {
        *(".adoptedStyleSheets", ".replaceSync", ".createHTML", ".createScript", ".parseHTMLUnsafe"),
        *(".navigation", "navigation", ".moveBefore", ".startViewTransition"),
        # support.js stands in for it.
        ":not(svg title)",
    },
}


@pytest.fixture(scope="module")
def lacking():
    if not (ROOT / "node_modules").exists():
        subprocess.run([programs.find("npm"), "ci", "--silent"], cwd=ROOT, check=True)
    readme = re.search(r"Chrome (\d+), Safari ([\d.]+) or Firefox (\d+)", (ROOT / "README.md").read_text())
    chrome, safari, firefox = readme.groups()
    oldest = {
        "chrome": chrome,
        "webview_android": chrome,
        "safari": safari,
        "safari_ios": safari,
        "firefox": firefox,
    }

    def check(*files):
        command = [programs.find("node"), CHECKER, json.dumps(oldest), *files]
        return {
            Path(file).name: set(found)
            for file, found in json.loads(subprocess.check_output(command)).items()
        }

    return check


def test_every_script_and_style(lacking):
    found = lacking(*ROOT.glob("static/**/*.js"), *ROOT.glob("static/**/*.css"))
    assert len(found) > 40
    assert {name: uses - NICETIES for name, uses in found.items() if uses - NICETIES} == GUARDED


def test_the_check_finds_each_kind_of_newer_thing(lacking, tmp_path):
    planted = {
        "is.js": ('document.querySelector("form :is(.a, .b)")', ":is"),
        "not.js": ("a.matches(`p:not(${b}, i)`)", ":not(x,i)"),
        "method.js": ("cards.at(-1)", ".at"),
        "static.js": ("Object.hasOwn(a, b)", ".hasOwn"),
        "global.js": ("structuredClone(a)", "structuredClone"),
        "await.js": ("const a = await b", "top-level await"),
        "pattern.js": ("/(?<!a)b/", "lookbehind"),
        "has.css": ("a:has(b) {}", ":has"),
        "unit.css": ("a { height: 100dvh }", "dvh"),
        "property.css": ("a { inset: 0 }", "inset"),
        "value.css": ("a { overflow: clip }", "overflow: clip"),
        "function.css": ("a { color: color-mix(in srgb, red, blue) }", "color-mix()"),
        "rule.css": ("@container (min-width: 1px) {}", "@container"),
        "range.css": ("@media (width > 1px) {}", "a range in @media"),
        "nesting.css": ("a { b { color: red } }", "nesting"),
    }
    for name, (source, _finding) in planted.items():
        (tmp_path / name).write_text(source)
    found = lacking(*(tmp_path / name for name in planted))
    assert [name for name, (_source, finding) in planted.items() if finding not in found[name]] == []


# Chrome 86 throws on `:is()`, and on a `:not()` of more than one simple selector.
OLD_SELECTORS = """
for (const kind of [Document, DocumentFragment, Element]) {
  for (const name of ["querySelector", "querySelectorAll", "matches", "closest"]) {
    const own = kind.prototype[name];
    if (own) kind.prototype[name] = function (selector) {
      if (/:is\\(|:not\\([^)]*[ ,]/.test(selector)) throw new DOMException(selector, "SyntaxError");
      return own.call(this, selector);
    };
  }
}"""


def test_a_table_works_with_the_selectors_of_chrome_86(seated):
    page = seated("5S 6S", "7D 8D", prepare=lambda page: page.add_init_script(OLD_SELECTORS))
    take_turn(page)
    expect(page.locator("#play-me [data-card]")).to_have_count(1)
    page.get_by_test_id("last-trick").click()
    expect(page.locator("#panel h2")).to_be_visible()
    expect(page.locator("#old-browser")).to_be_hidden()


@pytest.mark.parametrize(
    "lack",
    [
        lambda page: page.add_init_script("delete Element.prototype.replaceChildren"),
        lambda page: page.add_init_script("delete window.HTMLDialogElement"),
        lambda page: page.route(
            "**/forms.js", lambda route: route.fulfill(body="?", content_type="text/javascript")
        ),
        lambda page: page.route("**/gestures.js", lambda route: route.abort()),
        lambda page: page.route("**/htmx-*.js", lambda route: route.abort()),
        lambda page: page.route("**/htmx-*.js", lambda route: route.fulfill(body="")),
    ],
    ids=["Chrome 85", "Safari 15.3", "a script fails", "a script is lost", "htmx is lost", "htmx is empty"],
)
def test_a_table_that_cannot_work_says_so(visit, seated, lack):
    page = seated("5S 6S", "7D 8D", prepare=lack)
    expect(page.locator("#old-browser")).to_be_in_viewport()
    page.close()
    visit.faults.clear()
