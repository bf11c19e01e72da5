"""A pytest plugin: which tests run, in what order, and on which database."""

import os
from contextlib import ExitStack

import pytest

from . import services


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="leave out the tests that are marked slow")
    parser.addoption("--thorough", action="store_true", help="also run those that are marked thorough")
    parser.addoption(
        "--database",
        choices=["sqlite", "postgresql", "rest"],
        default="sqlite",
        help="postgresql starts one, and runs only the tests that would use it; rest runs the others",
    )


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config):
    """Before pytest-django reads the settings. Workers inherit the address, and make a database each."""
    if "PYTEST_XDIST_WORKER" in os.environ:
        return
    os.environ.pop("DATABASE_URL", None)
    if early_config.known_args_namespace.database == "postgresql":
        stack = ExitStack()
        early_config.add_cleanup(stack.close)
        os.environ["DATABASE_URL"] = stack.enter_context(services.started(services.Postgres, fsync=False)).url


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    wanted = [item for item in items if _is_wanted(config, item)]
    config.hook.pytest_deselected(items=[item for item in items if not _is_wanted(config, item)])
    # Files start in this order: the longest first, so that no core is idle at the end.
    weights = {}
    for item in wanted:
        weights[item.path] = max(weights.get(item.path, 0), len({"slow", "timeout"} & _marks(item)))
    items[:] = sorted(wanted, key=lambda item: (-weights[item.path], item.path))


def _marks(item):
    return {mark.name for mark in item.iter_markers()}


def _is_wanted(config, item):
    marks = _marks(item)
    is_asked_for = config.getoption("markexpr") or config.args_source == pytest.Config.ArgsSource.ARGS
    if ("slow" in marks and config.getoption("quick")) or ("tooling" in marks and not is_asked_for):
        return False
    if "thorough" in marks and not config.getoption("thorough"):
        return False
    wants_postgresql = "django_db_setup" in item.fixturenames and "any_database" not in marks
    return {"sqlite": True, "postgresql": wants_postgresql, "rest": not wants_postgresql}[
        config.getoption("database")
    ]


def thorough(*values, **named):
    """A further case of a long test."""
    return pytest.param(*values, marks=pytest.mark.thorough, **named)
