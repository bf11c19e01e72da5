"""How soon a tap shows on a slow phone and a slow network, and how soon a voice message is heard."""

import asyncio
import tempfile
import threading
from collections import defaultdict
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any
from urllib.parse import urlsplit

from playwright.sync_api import expect

from tests.support.browsing import Crowd, cards, choose, chromium
from tests.support.screenshots import RULES, scripted_deal
from tests.support.site import Site
from tests.support.sounds import microphone_flags

from .report import print_table

_ROUND_TRIP_SECONDS, _CPU_SLOWDOWN, _DEALS, _CLIPS = 0.6, 4, 6, 5
# From the tap to the end of the first frame that shows its answer.
_WATCH = """(selector) => {
  window.took = new Promise((done) => addEventListener("pointerup", ({ timeStamp }) => {
    const look = () => document.querySelector(selector)
      ? setTimeout(() => done(performance.now() - timeStamp)) : requestAnimationFrame(look);
    requestAnimationFrame(look);
  }, { capture: true, once: true }));
}"""
_NOTE_TIMES = """addEventListener("pointerup", () => (window.letGoAt = Date.now()), true);
  const start = AudioBufferSourceNode.prototype.start;
  AudioBufferSourceNode.prototype.start = function () { window.heardAt = Date.now(); start.call(this); };"""


async def _pass_on_late(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    later = partial(asyncio.get_running_loop().call_later, _ROUND_TRIP_SECONDS / 2)
    while data := await reader.read(1 << 16):
        later(writer.write, data)
    later(writer.close)


def _far_away(url: str) -> str:
    """The address of a relay that delays every byte."""

    async def relay(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        back, forth = await asyncio.open_connection("127.0.0.1", urlsplit(url).port)
        await asyncio.gather(
            _pass_on_late(reader, forth), _pass_on_late(back, writer), return_exceptions=True
        )

    loop = asyncio.new_event_loop()
    server = loop.run_until_complete(asyncio.start_server(relay, "127.0.0.1", 0))
    threading.Thread(target=loop.run_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"


def _timed(button: Any, until: str) -> float:
    # Longer than the page takes two taps for one.
    button.page.wait_for_timeout(700)
    button.page.evaluate(_WATCH, until)
    button.tap()
    return float(button.page.evaluate("took"))


def _taps(site: Any, visit: Any, url: str, seed: int, times: dict[str, list[float]]) -> None:
    hands, _moves = scripted_deal(seed)
    preferences = {"confirm_breaks": False, "auto_pass": False}
    number, sessions = site.backstage.start_match(
        list("甲乙丙丁"), hands, preferences, first_leader=0, **RULES
    )
    page = visit(f"/r/{number}/", sessions[0], url=url, reduced_motion="no-preference")
    expect(page.locator("#live.awake")).to_be_visible()
    page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": _CPU_SLOWDOWN})
    button, held = page.get_by_test_id, hands[0].split()
    cards(page).first.tap()
    times["提示 raises and names a play"].append(_timed(button("hint"), "#note:not(:empty)"))
    rank = next(card[:-1] for card in held if len({each for each in held if each[:-1] == card[:-1]}) >= 3)
    choose(page, " ".join([card for card in dict.fromkeys(held) if card[:-1] == rank][:3]))
    if button("kickers").is_visible():
        times["带牌 raises and names the kickers"].append(_timed(button("kickers"), "#kickers[hidden]"))
    times["出牌 lays the cards on their way"].append(_timed(button("play"), ".on-its-way .card"))
    expect(button("on-its-way")).to_have_count(0)
    site.backstage.play(number, "pass", "pass", "pass")
    expect(button("hint")).to_be_visible()
    lowest = cards(page).first.get_attribute("data-card")
    site.backstage.play(number, lowest, hands[1].split()[-1], "pass", "pass")
    times["不要 shows on its way"].append(_timed(button("pass"), ".on-its-way"))
    page.context.close()


def _clips(site: Any, visit: Any) -> list[float]:
    number, sessions = site.backstage.start_match(list("甲乙"), turn_seconds=0)
    speaker, listener = (
        visit(f"/r/{number}/", each, prepare=lambda page: page.add_init_script(_NOTE_TIMES))
        for each in sessions
    )
    cards(listener).first.tap()
    times = []
    for _clip in range(_CLIPS):
        speaker.get_by_test_id("talk").hover()
        speaker.mouse.down()
        speaker.wait_for_timeout(3200)
        speaker.mouse.up()
        expect(listener.locator(".avatar[data-speaking]")).to_be_visible()
        times.append(listener.evaluate("heardAt") - speaker.evaluate("letGoAt"))
        expect(listener.locator(".avatar[data-speaking]")).to_have_count(0)
    return times


def run() -> None:
    times: dict[str, list[float]] = defaultdict(list)
    with tempfile.TemporaryDirectory() as data, Site(data) as site:
        url = _far_away(site.url)
        with chromium(*microphone_flags(Path(data))) as browser:
            visit = Crowd(browser, site.url)
            for seed in range(_DEALS):
                _taps(site, visit, url, seed, times)
            times["A 3 s clip starts to play, on loopback"] = _clips(site, visit)
    rows = [[name, len(each), f"{median(each):.0f}", f"{max(each):.0f}"] for name, each in times.items()]
    title = f"With a round trip of {_ROUND_TRIP_SECONDS} s and a CPU {_CPU_SLOWDOWN} times slower, in ms"
    print_table(title, ["From the tap until", "Times", "Median", "Slowest"], rows)
