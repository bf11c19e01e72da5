import signal

import pytest
from django.core.cache import cache
from django.db import connection, transaction

from games.table.store import loading
from games.web.pages.rooms import lobby
from tests.support import scenes
from tests.support.seeding import seeding
from tests.support.site import Site

_SLOW_FOLDERS = {"site", "faults", "browser", "drill", "benchmarks", "simulation", "programs"}
_LONG_FILES = {
    "test_a_full_hall.py",
    "test_advice.py",
    "test_against_brute_force.py",
    "test_arena_outside.py",
    "test_competitions.py",
    "test_contest.py",
    "test_damage.py",
    "test_draw.py",
    "test_endings.py",
    "test_fuzzing.py",
    "test_guards.py",
    "test_judgement.py",
    "test_levels.py",
    "test_organising.py",
    "test_review.py",
    "test_self_play.py",
    "test_simulator.py",
    "test_training.py",
}
_FILLED_BY_MIGRATING = {"auth_permission", "django_content_type"}


def pytest_addoption(parser):
    parser.addoption("--seed", default="1", help="what every shuffle and draw follows from (default: 1)")
    parser.addoption("--quick", action="store_true", help="leave out servers, browsers and the longest files")


def pytest_configure():
    """A script's background job ignores Ctrl-C, and so would the commands that tests send it to."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_ignore_collect(collection_path, config):
    slow = _SLOW_FOLDERS if collection_path.parent.name == "tests" else _LONG_FILES
    return True if collection_path.name in slow and config.getoption("quick") else None


def pytest_collection_modifyitems(items):
    """The longest start first, so that no core is idle at the end."""
    items.sort(key=lambda item: item.path.name not in ("test_on_postgresql.py", "test_short_drill.py"))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.failed:
        report.sections.append(
            ("seed", f"scripts/test --seed {item.config.getoption('seed')} '{item.nodeid}'")
        )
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


@pytest.fixture
def transactional_db(django_db_setup, django_db_blocker):
    """pytest-django's own makes the permissions again after each test, which outlasts most tests."""
    with django_db_blocker.unblock():
        yield
        tables = set(connection.introspection.django_table_names()) - _FILLED_BY_MIGRATING
        with transaction.atomic(), connection.cursor() as cursor:
            for table in tables:
                cursor.execute(f"DELETE FROM {table}")
        connection.close()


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
