"""An evening that begins with a call."""

import os
import re
from collections import Counter
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from games import engine
from tests.support import services
from tests.support.browsing import Crowd, agree, assert_usable, cards, from_menu, take_turn
from tests.support.site import Site, wait_until
from tests.support.sockets import Screen, cards_in

pytestmark = pytest.mark.slow

NAMES = ["小周", "二姨", "老林", "大伯", "表妹"]
COUNT_NOTES = """const start = OscillatorNode.prototype.start;
  OscillatorNode.prototype.start = function (at) { window.notes = true; start.call(this, at); }"""


def picture(page, name):
    if folder := os.environ.get("DTZ_PICTURES"):
        page.screenshot(path=f"{folder}/{name}.png")


class Hands:
    """Every hand that a page's sockets were sent, by room and deal."""

    def __init__(self):
        self.sent = []

    def __call__(self, page):
        page.add_init_script(COUNT_NOTES)
        page.on("websocket", self._follow)

    def _follow(self, socket):
        screen = Screen()

        def take(text):
            screen.take(text)
            if screen.state.get("turn"):
                hidden = (
                    html for slot, html in screen.parts.items() if not slot.startswith(("play-", "pot"))
                )
                self.sent.append((room[1], screen.state["deal"], Counter(cards_in("".join(hidden)))))

        if room := re.search(r"/r/(\d+)/", socket.url):
            socket.on("framereceived", take)

    def at(self, number):
        return [(deal, hand) for room, deal, hand in self.sent if room == number]


@pytest.fixture(params=["sqlite", "scaled"])
def stage(request, tmp_path):
    """A site, the address of each of its web processes, and what to kill."""
    with ExitStack() as stack:
        if request.param == "scaled":
            site = stack.enter_context(services.ScaledSite(tmp_path))
            urls, processes = site.urls, [site.webs[0], *site.workers]
        else:
            site = stack.enter_context(Site(tmp_path))
            urls, processes = [site.url], [site]
        yield site.backstage, urls, processes
    assert not any("Traceback" in process.output() for process in processes)


def test_an_evening_that_begins_with_a_call(browser, stage):
    backstage, urls, processes = stage
    key, sessions = backstage.new_club(NAMES, players=4)
    visit, hands = Crowd(browser, urls[0]), [Hands() for _name in NAMES]

    def opens(who, path):
        return visit(path, sessions[who], url=urls[who % len(urls)], prepare=hands[who])

    aunt, uncle = opens(1, "/"), opens(3, "/history/")
    aunt.get_by_test_id("practice").click()
    cards(aunt).first.click()
    practice, zhou = aunt.url, opens(0, f"/c/{key}/")
    expect(zhou.get_by_test_id("club-here")).to_contain_text(re.compile("二姨 在和电脑打.*大伯 在看战绩"))
    zhou.get_by_test_id("club-play").click()
    zhou.get_by_test_id("call").click()
    number = zhou.url.split("/")[-2]

    expect(uncle.get_by_test_id("called")).to_contain_text("小周叫您，一缺三")
    assert_usable(uncle)
    picture(uncle, "called-on-a-page")
    uncle.get_by_test_id("call-later").click()
    expect(zhou.get_by_test_id("call-answers")).to_contain_text("大伯: 等 10 分钟")
    picture(zhou, "calling")
    expect(aunt.get_by_test_id("called")).to_be_visible()
    aunt.wait_for_function("() => window.notes")
    picture(aunt, "called-at-a-table")
    aunt.get_by_test_id("called").click()
    expect(zhou.locator("#call-message")).to_have_value(re.compile("小周、二姨在等，二缺二"))
    link = re.search(r"/c/\S+", zhou.locator("#call-message").input_value())[0]
    lin = opens(2, "/")
    expect(lin.get_by_test_id("my-club")).to_contain_text("二缺二")
    picture(lin, "lobby")
    lin.goto(link, wait_until="commit")
    expect(lin.locator("h1").first).to_contain_text("还差 1 人")
    lin.evaluate("history.back()")
    expect(lin.get_by_test_id("my-club")).to_contain_text("三缺一")
    lin.evaluate("history.forward()")
    expect(lin.locator("h1").first).to_contain_text("还差 1 人")

    zhou.get_by_test_id("fill-with-bots").click()
    expect(zhou.get_by_test_id("your-turn")).to_be_visible()
    take_turn(zhou)
    uncle.goto(f"/c/{key}/")
    picture(uncle, "club")
    uncle.get_by_test_id("club-sit").click()
    expect(cards(uncle)).to_have_count(46)

    cousin = opens(4, link)
    expect(cousin.get_by_test_id("ask-for-next")).to_contain_text("下一场上")
    picture(cousin, "in-line")
    cousin.get_by_test_id("look").click()
    picture(cousin, "whose-hand")
    cousin.get_by_test_id("ask-to-look").nth(1).click()
    expect(aunt.get_by_test_id("vote")).to_contain_text("表妹：我看看你的牌")
    picture(aunt, "may-i-see")
    aunt.get_by_test_id("vote-yes").click()
    expect(lin.get_by_test_id("onlooker")).to_contain_text("表妹在看")

    for process in processes:
        process.kill()
    expect(cousin.get_by_test_id("offline")).to_be_visible()
    for process in processes:
        process.launch()
    for process in processes:
        process.wait_until_ready()
    expect(cousin.get_by_test_id("offline")).to_be_hidden()
    expect(cards(cousin)).to_have_count(46)
    picture(cousin, "looking-on")

    backstage.play_out(number)
    expect(zhou.get_by_test_id("ask-for-next")).to_contain_text("歇 1 场")
    picture(zhou, "making-way")
    for page in (aunt, lin, uncle):
        page.get_by_test_id("rematch").click()
    expect(cards(cousin)).to_have_count(46)
    from_menu(lin, "company")
    picture(lin, "lending")
    agree(lin.get_by_test_id("lend-seat"))
    expect(cards(zhou)).to_have_count(46)
    expect(lin.get_by_test_id("take-back")).to_be_visible()
    backstage.play_out(number)
    expect(aunt.get_by_test_id("match-result")).to_contain_text("小周的座位，老林也打过")
    picture(aunt, "result")

    aunt.goto(practice)
    expect(aunt.get_by_test_id("paused")).to_be_visible()
    records = backstage.records_of(number)
    assert [record["names"] for record in records] == [NAMES[:4], ["表妹", "二姨", "小周", "大伯"]]
    lin.goto(f"/c/{key}/")
    rows = lin.get_by_test_id("club-standings").locator("tbody > tr:first-child").all()
    shown = {
        name: (int(played), float(net))
        for name, played, _wins, net in (row.locator("a").all_inner_texts() for row in rows)
    }
    assert shown == recounted(records)
    # The seat whose hand each may have seen, in either match.
    for own, seats in zip(hands, [(0, 2), (1, 1), (2, 2), (3, 3), (1, 0)], strict=True):
        deals = dict(zip(dict.fromkeys(deal for deal, _hand in own.at(number)), (0, 1), strict=True))
        for deal, hand in own.at(number):
            assert hand <= Counter(records[deals[deal]]["deals"][0]["hands"][seats[deals[deal]]].split())
    visit.go_home()
    assert visit.faults == []


def recounted(records):
    played, nets = Counter(), Counter()
    for record in records:
        totals = engine.referee(record)["total"]
        for seat, name in enumerate(record["names"]):
            played[name] += 1
            nets[name] += totals[seat % 2] - sum(totals) / 2
    return {name: (played[name], nets[name]) for name in played}


def test_an_idle_page_asks_for_nothing_and_one_with_no_socket_still_hears(site, visit):
    key, sessions = site.backstage.new_club(NAMES[:3], players=4)
    asked, frames = [], []

    def count(page):
        page.on("request", lambda request: request.resource_type == "fetch" and asked.append(request.url))
        page.on("websocket", lambda socket: socket.on("framereceived", lambda text: frames.append(text)))

    def block_sockets(page):
        page.route_web_socket("**/socket/*", lambda socket: socket.close())

    idle = visit("/history/", sessions[1], prepare=count)
    blocked = visit("/learn/", sessions[2], prepare=block_sockets)
    caller = visit(f"/c/{key}/", sessions[0])
    caller.get_by_test_id("club-play").click()
    wait_until(lambda: idle.wait_for_timeout(50) or frames)
    caller.get_by_test_id("call").click()
    for page in (idle, blocked):
        expect(page.get_by_test_id("called")).to_be_visible()
    caller.get_by_test_id("leave").click()
    for page in (idle, blocked):
        expect(page.get_by_test_id("called")).to_be_hidden()
    assert [url for url in asked if "/news/call/" not in url] == []
