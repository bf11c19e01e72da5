import os
import subprocess
import sys

import psycopg
import pytest

from tests.support import services

DATABASE_TESTS = ("accounts", "api", "clubs", "competitions", "history", "ratings", "rooms", "table", "web")


@pytest.mark.timeout(900)
def test_the_database_tests_pass_on_postgresql_too(request):
    with services.started(services.Postgres) as postgres:
        # Durability is not what these tests are about, and their many commits are slow with it.
        with psycopg.connect(postgres.url, autocommit=True) as connection:
            connection.execute("ALTER SYSTEM SET fsync = off")
            connection.execute("SELECT pg_reload_conf()")
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST_")}
        command = [
            sys.executable,
            "-m",
            "pytest",
            "-q",
            f"--seed={request.config.getoption('seed')}",
            "-p",
            "no:cacheprovider",
            "--ignore=tests/competitions/test_draw.py",
            *(f"tests/{name}" for name in DATABASE_TESTS),
        ]
        result = subprocess.run(
            command,
            cwd=request.config.rootpath,
            env={**inherited, "DATABASE_URL": postgres.url},
            capture_output=True,
            text=True,
        )
    assert result.returncode == 0, result.stdout[-6000:]
