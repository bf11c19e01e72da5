import pytest
from playwright.sync_api import expect

from tests.support.browsing import choose, raised_faces
from tests.support.site import Site, dtz_with

pytestmark = pytest.mark.slow

HANDS = ["5S 6S 9D", "7D 8D 8C"]
UPGRADED = dtz_with("from dtz_site import settings; settings.BUILD = 'upgraded'")


@pytest.fixture
def own_site(tmp_path):
    with Site(tmp_path) as site:
        yield site


def expect_reloaded(page):
    expect(page.locator("html")).to_have_attribute("data-build", "upgraded")


def test_open_pages_reload_and_keep_the_selection_and_a_half_typed_message(own_site, visit):
    number, sessions = own_site.backstage.start_match(["二姨", "老周"], HANDS, turn_seconds=0)
    table, polling = (visit(f"/r/{number}/", session, url=own_site.url) for session in sessions)
    polling.route_web_socket("**/socket/**", lambda socket: socket.close())
    polling.reload()
    lobby = visit("/", url=own_site.url)
    choose(table, "6S")
    table.locator("#chat-toggle").click()
    table.get_by_test_id("chat-input").fill("等我一")
    own_site.restart_as(UPGRADED)
    for page in (table, polling, lobby):
        expect_reloaded(page)
    expect(table.get_by_test_id("chat-input")).to_have_value("等我一")
    expect(table.locator('#hand [aria-pressed="true"]')).to_have_count(1)
    assert raised_faces(table) == "6S"


def test_no_reload_comes_under_a_finger_or_takes_what_was_typed_into_a_form(own_site, visit):
    number, sessions = own_site.backstage.start_match(["二姨", "老周"], HANDS, turn_seconds=0)
    pressed, control = (visit(f"/r/{number}/", session, url=own_site.url) for session in sessions)
    typing = visit(f"/r/{own_site.backstage.open_room('大伯')}/", url=own_site.url)
    typing.locator("[name=nickname]").fill("表妹")
    pressed.mouse.move(180, 250)
    pressed.mouse.down()
    own_site.restart_as(UPGRADED)
    expect_reloaded(control)
    expect(pressed.get_by_test_id("offline")).to_be_hidden()
    for _poll in range(3):
        with typing.expect_response(lambda response: response.headers.get("x-build") == "upgraded"):
            pass
    assert [page.locator("html").get_attribute("data-build") == "upgraded" for page in (pressed, typing)] == [
        False
    ] * 2
    pressed.mouse.up()
    expect_reloaded(pressed)
