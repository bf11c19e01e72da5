"""How many taps a deal takes on a phone, with the page's help and without. `normal` chooses the moves."""

import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from itertools import groupby
from statistics import mean
from typing import Any

from playwright.sync_api import expect

from games import engine
from tests.support.browsing import Crowd, act, cards, chromium, raised_faces, version
from tests.support.screenshots import RULES, scripted_deal
from tests.support.site import Site, wait_until

from .report import print_table

_SEEDS = range(6)
# Longer than the page waits before it asks what the raised cards are.
_REPLY_MS = 300


class Thumb:
    """Counts a tap or a swipe as one. It tries the page's help first, and mends the result card by card."""

    def __init__(self, page: Any, swipes: bool) -> None:
        self.page, self.swipes, self.taps = page, swipes, 0

    def press(self, button: str) -> None:
        self.taps += 1
        act(self.page, button)

    def choose(self, play: engine.Play, one_tap_answers: bool) -> None:
        body = [str(card) for card in play.cards if play.rank - play.length < card.rank <= play.rank]
        if self.swipes and not one_tap_answers:
            self._swipe_over(body)
        self._make(Counter(body))
        if len(body) < len(play.cards):
            self.page.wait_for_timeout(_REPLY_MS)
            if self.page.get_by_test_id("kickers").is_visible():
                self.taps += 1
                self.page.get_by_test_id("kickers").tap()
        self._make(Counter(map(str, play.cards)))

    def _swipe_over(self, faces: list[str]) -> None:
        """From the first to the last of them in each row."""
        boxes = [
            card.bounding_box() for face in dict.fromkeys(faces) for card in cards(self.page, face).all()
        ]
        for _top, row in groupby(boxes, key=lambda box: box["y"]):
            first, *others = row
            self.taps += 1
            self.page.mouse.move(first["x"] + 10, first["y"] + 25)
            self.page.mouse.down()
            for box in others[-1:]:
                self.page.mouse.move(box["x"] + 10, box["y"] + 25)
            self.page.mouse.up()
        self.page.wait_for_timeout(_REPLY_MS)

    def _make(self, wanted: Counter[str]) -> None:
        while (up := Counter(raised_faces(self.page).split())) != wanted:
            # A missing card first, since tapping it can send back those that the help added.
            face, pressed = (
                (next(iter(wanted - up)), "false") if wanted - up else (next(iter(up - wanted)), "true")
            )
            self.taps += 1
            self.page.locator(f'#hand [data-card="{face}"][aria-pressed="{pressed}"]').first.tap()


def _taps_in_a_deal(site: Any, visit: Any, seed: int, helps: bool, swipes: bool) -> int:
    hands, moves = scripted_deal(seed)
    preferences = {"smart_taps": helps, "auto_pass": helps, "confirm_breaks": False}
    number, sessions = site.backstage.start_match(
        list("甲乙丙丁"), hands, preferences, first_leader=1, **RULES
    )
    page = visit(f"/r/{number}/", sessions[0])
    thumb = Thumb(page, swipes)
    game = engine.Match.new(engine.Rules(**RULES), first_leader=1).deal(map(engine.parse_cards, hands))
    match, _, dealt = version(page).partition(":")
    for turn, move in enumerate(moves, int(dealt) + 1):
        view, chosen = game.view(0), engine.parse_cards(move)
        if game.to_move:
            site.backstage.play(number, move)
        elif helps and not any(engine.playable(view.rules, view.hand, view.to_beat)):
            wait_until(lambda passed=f"{match}:{turn}": version(page) == passed, what="the page to pass")
        else:
            expect(page.get_by_test_id("your-turn")).to_be_visible()
            if chosen:
                thumb.choose(engine.read_play(view.rules, chosen, view.to_beat), helps and bool(view.to_beat))
            thumb.press("play" if chosen else "pass")
        assert game.to_move is not None
        game = game.play(game.to_move, chosen)
    page.context.close()
    return thumb.taps


def _mean_taps(helps: bool, swipes: bool) -> str:
    with tempfile.TemporaryDirectory() as data, Site(data) as site, chromium() as browser:
        visit = Crowd(browser, site.url)
        return f"{mean(_taps_in_a_deal(site, visit, seed, helps, swipes) for seed in _SEEDS):.1f}"


def run() -> None:
    # The four ways of playing go side by side, since a deal is mostly spent waiting.
    with ProcessPoolExecutor(4) as pool:
        counts = {
            name: [pool.submit(_mean_taps, helps, swipes) for helps in (False, True)]
            for name, swipes in (("only taps", False), ("swipes too", True))
        }
    rows = [[name, *(count.result() for count in pair)] for name, pair in counts.items()]
    print_table(f"Taps a deal, over {len(_SEEDS)} deals", ["A player who", "Help off", "Help on"], rows)
