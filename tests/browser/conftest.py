import pytest

from tests.support.browsing import Crowd, chromium
from tests.support.sounds import microphone_flags


# Not for the session: while Playwright runs, Django's ORM takes this thread for an event loop's.
@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    with chromium(*microphone_flags(tmp_path_factory.mktemp("microphone"))) as launched:
        yield launched


@pytest.fixture
def visit(browser, site):
    crowd = Crowd(browser, site.url)
    yield crowd
    crowd.go_home()
    assert crowd.faults == []


@pytest.fixture
def seated(site, visit):
    """Starts a match with these hands, and opens it for its first player. `page.number` is the room's."""

    def start(*hands, names=None, rules=None, preferences=None, **browser_options):
        names = names or ["二姨", "老周", "小林", "大伯"][: len(hands)]
        rules = {"turn_seconds": 0, **(rules or {})}
        number, sessions = site.backstage.start_match(names, list(hands), preferences, **rules)
        page = visit(f"/r/{number}/", sessions[0], **browser_options)
        page.number, page.sessions = number, sessions
        return page

    return start
