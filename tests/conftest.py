import pytest
from django.core.cache import cache

from games.table import loading
from games.web.pages import lobby
from tests.support import scenes
from tests.support.site import Site


@pytest.fixture
def database(transactional_db, settings):
    """Commits are real, so that tables are remembered and announced as on a running site."""
    settings.BOT_DELAY = 0
    settings.LANGUAGE_CODE = "en"
    settings.ALLOWED_HOSTS = ["testserver"]
    yield
    loading._tables.clear()
    lobby._room_list_at.cache_clear()
    cache.clear()


@pytest.fixture
def people(database):
    return [scenes.register(name) for name in ("二姨", "老周", "小林", "大伯", "表妹")]


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("site")) as running:
        yield running
    assert "Traceback" not in running.output(), running.output()
