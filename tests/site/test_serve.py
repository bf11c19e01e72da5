import platform
import socket
from unittest import mock

import pytest

from dtz_site import Trouble, serving
from tests.support.site import Site, run_dtz, site_environment, wait_until
from tests.support.sockets import Client, fetch, play_to_the_end

pytestmark = pytest.mark.slow


def test_a_match_goes_on_after_kill_9_and_ctrl_c_stops_cleanly(tmp_path):
    with Site(tmp_path, is_first_start=True) as site:
        number, sessions = site.backstage.start_match(["甲", "乙"], ["5S 6S 9D", "7D 8D 8C"], max_deals=1)
        with Client(site.url, number, sessions[0]) as client:
            deadline = client.state["deadline"]
            assert client.ask("play", cards="5S")["done"]
            site.kill()
        site.start()
        clients = [Client(site.url, number, session) for session in sessions]
        assert (clients[0].hand, clients[1].state["mine"]) == (["6S", "9D"], True)
        assert clients[1].state["deadline"] > deadline + 500
        play_to_the_end(*clients)
        wait_until(lambda: site.backstage.stored(number)["results"])
        assert "Another dtz is running" in run_dtz(site.environment, "serve", "--port", 0).stderr
        assert site.stop() == 0
    assert "Traceback" not in site.output()
    assert (tmp_path / "secret_key").stat().st_mode & 0o077 == 0


def test_a_busy_port_is_a_clear_error(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        result = run_dtz(site_environment(tmp_path), "serve", "--port", busy.getsockname()[1])
    assert (result.returncode, "already in use" in result.stderr, "Traceback" in result.stderr) == (
        1,
        True,
        False,
    )


def test_other_host_names_are_refused_without_lan(site):
    assert fetch(f"{site.url}/", headers={"Host": "family.test"})[0] == 400
    status, page, _headers = fetch(f"{site.url}/no-such-page/")
    assert (status, "DEBUG" in page) == (404, False)


def test_lan_prints_its_address_with_a_code_and_invites_to_it(tmp_path):
    with Site(tmp_path, "--lan", DTZ_LAN_URL="http://family.test:8000") as site:
        wait_until(lambda: "▄" in site.output())
        assert "open http://family.test:8000/" in site.output()
        number, (session,) = site.backstage.start_match(["甲", None])
        assert f'value="http://family.test:8000/r/{number}/"' in fetch(f"{site.url}/r/{number}/", session)[1]


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DTZ_PUBLIC_URL", "dtz.example.com"),
        ("DTZ_PUBLIC_URL", "https://example.com/dtz"),
        ("DTZ_PUBLIC_URL", "https://example.com:port"),
        ("DTZ_BOT_DELAY", "nan"),
        ("DATABASE_URL", "mysql://localhost/dtz"),
        ("DATABASE_URL", "nonsense"),
        ("REDIS_URL", "localhost:6379"),
        ("DTZ_TRUSTED_PROXIES", "nginx"),
        ("DTZ_LOG_FORMAT", "xml"),
        ("DTZ_SMTP_URL", "smtp://localhost"),
        ("DTZ_DATA_DIR", "/dev/null/dtz"),
    ],
)
def test_a_bad_setting_stops_the_start_and_is_named(tmp_path, name, value):
    result = run_dtz({**site_environment(tmp_path), name: value}, "serve", "--port", 0)
    assert (result.returncode, name in result.stderr, "Traceback" in result.stderr) == (2, True, False)


def test_the_deployment_check_is_clean_and_no_migration_is_missing(tmp_path):
    environment = site_environment(tmp_path, DTZ_PUBLIC_URL="https://dtz.example.com:8443")
    assert run_dtz(environment, "check", "--deploy", "--fail-level", "WARNING").returncode == 0
    assert run_dtz(environment, "makemigrations", "--check", "--dry-run").returncode == 0


@pytest.mark.parametrize(
    ("kernel", "mode", "is_reachable"),
    [
        ("5.15.167.4-microsoft-standard-WSL2", "nat", False),
        ("5.10.16.3-microsoft-standard-WSL2", None, False),
        ("5.15.167.4-microsoft-standard-WSL2", "mirrored", True),
        ("4.4.0-19041-Microsoft", None, True),
    ],
)
def test_lan_prints_no_address_that_windows_hides(tmp_path, monkeypatch, kernel, mode, is_reachable):
    if mode:
        (tmp_path / "wslinfo").write_text(f"#!/bin/sh\necho {mode}\n")
        (tmp_path / "wslinfo").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(platform, "release", lambda: kernel)
    monkeypatch.setattr(serving, "listen", mock.Mock(side_effect=Trouble("it went on to listen")))
    with pytest.raises(Trouble, match="went on" if is_reachable else "behind NAT"):
        serving.serve(["--lan"])
    monkeypatch.setenv("DTZ_LAN_URL", "http://family.test:8000")
    with pytest.raises(Trouble, match="went on"):
        serving.serve(["--lan"])
