"""How long these take is measured by `scripts/benchmark recovery`."""

import pytest
from playwright.sync_api import expect

from tests.support.browsing import cards, choose, play, play_to_the_end
from tests.support.faulty_proxy import FaultyProxy
from tests.support.site import Site

pytestmark = pytest.mark.slow

HANDS = ("5S 8S 9S JS", "6D 10D QD KD")
COUNT_NOTICES = """() => {
  window.noticesShown = 0;
  const notice = document.getElementById('offline');
  new MutationObserver(() => noticesShown += !notice.hidden).observe(notice, {attributes: true});
}"""


@pytest.fixture
def proxy(site):
    network = FaultyProxy(site.port)
    yield network
    network.close()


def connected(seated, proxy, **options):
    """Returns once the socket is delivering."""
    frames = []
    page = seated(
        *HANDS,
        url=proxy.url,
        prepare=lambda page: page.on(
            "websocket", lambda socket: socket.on("framereceived", lambda frame: frames.append(frame))
        ),
        **options,
    )
    while not frames:
        page.wait_for_timeout(20)
    return page


def moves(site, page):
    return [move["cards"] for move in site.backstage.stored(page.number)["moves"]]


def test_a_silently_dead_socket_covers_the_buttons_and_heals(site, seated, proxy):
    page = connected(seated, proxy)
    proxy.go_silent()
    expect(page.get_by_test_id("offline")).to_be_visible()
    box = page.get_by_test_id("hint").bounding_box()
    assert page.evaluate(
        "({x, y}) => document.elementFromPoint(x + 20, y + 20).closest('#offline') !== null", box
    )
    notice = page.locator("#offline p").bounding_box()
    assert notice["y"] + notice["height"] <= page.get_by_test_id("hand").bounding_box()["y"]
    site.backstage.play(page.number, "5S", "6D")
    proxy.come_back()
    expect(page.locator("#play-top [data-card='6D']")).to_be_visible()
    expect(page.get_by_test_id("offline")).to_be_hidden()
    play(page, "8S")


@pytest.mark.parametrize(
    "waking",
    [
        "document.dispatchEvent(new Event('visibilitychange'))",
        "dispatchEvent(new PageTransitionEvent('pageshow'))",
        "dispatchEvent(new Event('online'))",
    ],
)
def test_a_page_that_wakes_is_right_at_once(site, seated, proxy, waking):
    page = connected(seated, proxy)
    page.evaluate(COUNT_NOTICES)
    proxy.kill_sockets_silently()
    site.backstage.play(page.number, "5S", "6D")
    page.evaluate(waking)
    expect(page.locator("#play-top [data-card='6D']")).to_be_visible()
    # Left to itself, the page would first have sat out the silence and shown its notice.
    assert page.evaluate("noticesShown") == 0


def test_a_lost_push_heals_itself(site, seated, proxy):
    page = connected(seated, proxy)
    proxy.pushes_to_lose = 1
    site.backstage.play(page.number, "5S")
    expect(cards(page)).to_have_count(3)
    assert proxy.pushes_to_lose == 0


def test_a_tap_made_offline_is_never_replayed(site, seated, proxy):
    page = connected(seated, proxy)
    choose(page, "5S")
    proxy.go_silent()
    page.get_by_test_id("play").tap()
    expect(page.get_by_test_id("offline")).to_be_visible()
    page.get_by_test_id("play").dispatch_event("click")
    proxy.come_back(deliver_late=True)
    expect(page.get_by_test_id("offline")).to_be_hidden()
    page.locator("#clear").tap()
    play(page, "8S")
    assert moves(site, page) == ["8S"]


def test_a_double_tap_acts_once(site, seated):
    page = seated("5S 6S", "8D 10D QD", names=["二姨", None])
    play(page, "5S")
    page.get_by_test_id("pass").dblclick()
    expect(page.locator("#count-top")).to_contain_text("1")
    assert [bool(cards) for cards in moves(site, page)] == [True, True, False, True]


def test_two_tabs_of_one_player_both_stay_right(site, seated):
    page = seated(*HANDS)
    other = page.context.new_page()
    other.goto(page.url)
    play(other, "5S")
    site.backstage.play(page.number, "6D")
    play(page, "8S")
    for tab in (page, other):
        expect(cards(tab)).to_have_count(2)
        expect(tab.get_by_test_id("your-turn")).to_have_count(0)


def test_play_goes_on_by_polling_where_sockets_are_blocked(seated, proxy):
    proxy.blocks_sockets = True
    page = seated(*HANDS, names=["二姨", None], rules={"max_deals": 1}, url=proxy.url)
    play_to_the_end(page)
    expect(page.get_by_test_id("offline")).to_be_hidden()


def test_a_page_whose_poll_is_shed_keeps_its_table_and_asks_again(seated, proxy):
    proxy.blocks_sockets = True
    page = seated(*HANDS, names=["二姨", None], url=proxy.url)
    with page.expect_response(lambda response: response.status == 204):
        page.route("**/poll/*", lambda route: route.fulfill(status=204), times=1)
    with page.expect_response(lambda response: "/poll/" in response.url and response.status == 200):
        expect(page.get_by_test_id("offline")).to_be_hidden()
    expect(page.get_by_test_id("your-turn")).to_be_visible()


def test_a_server_that_answers_with_a_fault_is_not_called_a_lost_connection(seated, proxy):
    proxy.blocks_sockets = True
    page = seated(*HANDS, url=proxy.url)
    page.route("**/poll/*", lambda route: route.fulfill(status=503))
    expect(page.get_by_test_id("offline")).to_contain_text("不是您的网络问题")
    page.route("**/last-trick/", lambda route: route.abort())
    page.get_by_test_id("last-trick").tap()
    expect(page.locator("#panel")).to_contain_text("没能加载出来")
    page.unroute("**/poll/*")
    expect(page.get_by_test_id("offline")).to_be_hidden()


def test_the_first_load_is_under_200_kb(site, visit, proxy):
    number, (session,) = site.backstage.start_match(["二姨", None, None, None])
    page = visit(f"/r/{number}/", session, url=proxy.url)
    expect(cards(page).first).to_be_visible()
    assert 30_000 < proxy.bytes_down < 200_000


def test_plain_http_at_an_address_other_than_localhost(visit, tmp_path):
    with Site(tmp_path, "--lan", DTZ_LAN_URL="http://family.test") as site:
        page = visit("/", url=f"http://family.test:{site.port}")
        frames = []
        page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: frames.append(frame)))
        page.get_by_test_id("practice").click()
        while not frames:
            page.wait_for_timeout(20)
        assert page.evaluate("isSecureContext") is False
        page.get_by_test_id("hint").click()
        page.get_by_test_id("play").click()
        expect(cards(page)).not_to_have_count(46)
        page.get_by_test_id("menu").click()
        page.locator("#menu").get_by_role("button", name="邀请朋友").click()
        page.locator("#share [data-copy]").click()
        expect(page.locator("#share [data-copy]")).to_have_text("已复制")
        page.close()
