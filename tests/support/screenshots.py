"""The README's pictures, from a real site."""

import random
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import expect

from games import bots, engine

from .browsing import DESKTOP, Crowd, chromium
from .site import Site

RULES: dict = {"mode": "four_decks", "players": 4, "cap": 1000}


def scripted_deal(seed):
    """The hands, and the moves of bots playing them from seat 1's lead."""
    rules, dice = engine.Rules(**RULES), random.Random(seed)
    hands = rules.cut(dice.sample(rules.deck, len(rules.deck)))
    game, moves = engine.Match.new(rules, first_leader=1).deal(hands), []
    while game.to_move is not None:
        moves.append(bots.choose("normal", game.view(game.to_move), dice))
        game = game.play(game.to_move, moves[-1])
    return [list(map(engine.format_cards, cards)) for cards in (hands, moves)]


def main(folder):
    hands, moves = scripted_deal(seed=3)
    with tempfile.TemporaryDirectory() as data, Site(data) as site, chromium() as browser:
        visit = Crowd(browser, site.url)
        visit("/", device_scale_factor=2).screenshot(path=folder / "lobby.png")
        names = ["二姨", "老周", "小林", "大伯"]
        number, sessions = site.backstage.start_match(
            names, hands, first_leader=1, card_counter=True, **RULES
        )
        for seat, avatar in enumerate("🐰🐯🐼🐲"):
            site.backstage.give_face(number, seat, avatar)
        site.backstage.play(number, *moves[:3])
        phone, desktop = (
            visit(f"/r/{number}/", sessions[0], device_scale_factor=2),
            visit(f"/r/{number}/", sessions[0], DESKTOP),
        )
        for page, name in ((phone, "table"), (desktop, "desktop")):
            page.get_by_test_id("hint").click()
            expect(page.get_by_test_id("note")).not_to_be_empty()
            expect(page.get_by_test_id("play")).to_contain_text("炸弹")
            page.wait_for_load_state("networkidle")
            page.screenshot(path=folder / f"{name}.png")
        site.backstage.play(number, *moves[3:])
        expect(phone.get_by_test_id("continue")).to_be_visible()
        phone.screenshot(path=folder / "sheet.png")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
