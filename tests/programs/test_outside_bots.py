"""The manual's bot, from nothing to a live table."""

import re
import shlex
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.browsing import Crowd, assert_usable, cards, chromium, play_to_the_end, take_turn
from tests.support.remote import running_bot
from tests.support.site import DTZ, Site, wait_until

pytestmark = pytest.mark.slow

MANUAL = (Path(__file__).parents[2] / "docs/api.md").read_text("utf-8")
BOT = re.search(r"```python\n(.*?)```", MANUAL, re.S)[1]


def command_of_the_manual(name, url=""):
    line = re.search(rf"^dtz ({name} .*)", MANUAL, re.M)[1]
    return shlex.split(line.replace("https://dtz.example.com", url))


def folder_with(parent, name, source):
    (folder := parent / name).mkdir()
    (folder / "mybot.py").write_text(source, "utf-8")
    return folder


@pytest.fixture
def own_site(tmp_path):
    (tmp_path / "site").mkdir()
    with Site(tmp_path / "site") as site:
        yield site
    assert "Traceback" not in site.output(), site.output()


def test_the_manuals_bot_plays_in_the_arena(tmp_path):
    folder = folder_with(tmp_path, "bot", BOT)
    result = subprocess.run(
        [*DTZ, *command_of_the_manual("arena")], cwd=folder, capture_output=True, text=True
    )
    assert "mybot:choose against" in result.stdout, result.stderr


def test_two_outside_bots_and_a_person_finish_a_match_through_a_kill(own_site, tmp_path):
    site, command = own_site, command_of_the_manual("bot", own_site.url)
    with chromium() as browser:
        visit = Crowd(browser, site.url)
        page = visit("/accounts/profile/", site.backstage.account_session("小林"))
        by = page.get_by_test_id
        page.get_by_role("link", name="API 令牌和程序账号").click()
        page.fill("#bot-name", "robo")
        by("make-bot").click()
        secret = by("token").input_value()
        assert_usable(page)
        page.reload()
        expect(by("revoke")).to_have_count(1)
        assert (by("token").count(), "已经有人用了" in page.content()) == (0, False)
        with (
            running_bot(folder_with(tmp_path, "mine", BOT), command, secret) as mine,
            running_bot(
                folder_with(tmp_path, "theirs", BOT), command, site.backstage.bot_token("阿发")
            ) as theirs,
        ):
            number = site.backstage.room_of("小林", mode="three_decks", players=3, max_deals=1)
            page.goto(f"/r/{number}/")
            for name in ("robo", "阿发"):
                page.locator('[data-open="share"]:visible').first.click()
                by("invite-bot").click()
                page.fill("#panel [name=name]:visible", name)
                by("send-invitation").click()
                expect(page.locator(".places li", has_text=f"🤖{name}").locator(".is-ready")).to_be_visible()
            by("start").click()
            expect(cards(page).first).to_be_visible()
            for _turn in range(3):
                expect(by("your-turn")).to_be_visible()
                take_turn(page)
            site.kill()
            wait_until(lambda: all("can't be reached" in bot.output() for bot in (mine, theirs)))
            site.start()
            expect(by("offline")).to_be_hidden()
            play_to_the_end(page)
            wait_until(lambda: all("the match is over" in bot.output() for bot in (mine, theirs)))
        assert visit.faults == []
    assert {move["by"] for move in site.backstage.stored(number)["moves"]} == {"person"}
    assert site.backstage.unsound_matches() == []


def test_a_faulty_bot_plays_on_at_several_tables_and_stops_when_it_is_revoked(own_site, tmp_path):
    site, secret = own_site, own_site.backstage.bot_token("robo")
    folder = folder_with(
        tmp_path, "bot", "def choose(view, rng):\n    return view.hand if view.to_beat else exit()\n"
    )
    numbers = [site.backstage.match_of_bot("robo", ["5S 6S 8D", "7D 9C"]) for _table in range(3)]
    with running_bot(folder, command_of_the_manual("bot", site.url), secret) as bot:
        wait_until(lambda: site.backstage.all_over(numbers))
        site.backstage.end_access("revoked", "robo")
        assert bot.running.wait(30) == 1
    for words in ("SystemExit", "not_a_shape", "may have been revoked"):
        assert words in bot.output()
