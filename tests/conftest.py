import gc
import os
import signal
from pathlib import Path

import pytest
from django.db import connection

from games.lobby.views import _room_list_at
from tests.support import scenes
from tests.support.seeding import seeding
from tests.support.site import Site, empty_database, run_folder


def pytest_addoption(parser):
    parser.addoption("--seed", default="1", help="what every shuffle and draw follows from (default: 1)")


def pytest_configure():
    # A script's background job ignores Ctrl-C, and so would the commands that tests send it to.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # As a web process does. By default, much of a migration's time goes to collecting.
    gc.set_threshold(50_000)
    # Reviews and backups give way to all else, so beside other tests they would starve. Now all are alike.
    os.nice(19)
    run_folder()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.failed:
        options = " ".join(f"--{name} {item.config.getoption(name)}" for name in ("seed", "database"))
        report.sections.append(("seed", f"scripts/test {options} '{item.nodeid}'"))
    return report


@pytest.fixture(scope="session", autouse=True)
def set_seed():
    with seeding() as setter:
        yield setter


@pytest.fixture(autouse=True)
def seed(request, set_seed):
    """A test's own, so that it gets the same cards alone as in a whole run."""
    own = f"{request.config.getoption('seed')}/{request.node.nodeid}"
    set_seed(own)
    return own


@pytest.fixture(scope="session")
def django_db_keepdb(django_db_modify_db_settings):
    if connection.vendor == "sqlite":
        Path(connection.settings_dict["TEST"]["NAME"]).write_bytes(empty_database())
    return connection.vendor == "sqlite"


@pytest.fixture
def transactional_db(django_db_setup, django_db_blocker):
    """pytest-django's own makes the permissions again after each test, which outlasts most tests."""
    with django_db_blocker.unblock():
        yield
        scenes.empty_the_site()
        connection.close()


@pytest.fixture
def database(transactional_db, settings):
    """Commits are real, so that tables are remembered and announced as on a running site."""
    settings.BOT_DELAY = 0
    settings.LANGUAGE_CODE = "en"
    settings.ALLOWED_HOSTS = ["testserver"]
    yield
    _room_list_at.cache_clear()


@pytest.fixture
def people(database):
    return [scenes.register(name) for name in ("二姨", "老周", "小林", "大伯", "表妹")]


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("site")) as running:
        yield running
    assert "Traceback" not in running.output(), running.output()
