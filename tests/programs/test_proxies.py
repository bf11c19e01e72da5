"""`dtz bot` on a computer that has a proxy set."""

import asyncio
import subprocess
import threading
from contextlib import contextmanager

import pytest

from tests.support.ports import free_port
from tests.support.site import DTZ, site_environment

pytestmark = pytest.mark.slow


@pytest.fixture
def run_bot(tmp_path):
    """With a token that the site does not know, so that it ends once it has got through."""
    (tmp_path / "mybot.py").write_text("def choose(view, rng): ...")

    def run(url, **proxies):
        usual = {
            name: value for name, value in site_environment(tmp_path).items() if "proxy" not in name.lower()
        }
        command = [*DTZ, "bot", "mybot:choose", "--url", url]
        environment = {**usual, "DTZ_TOKEN": "dtz_unknown", **proxies}
        result = subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=60
        )
        assert (result.returncode, "Traceback" in result.stderr) == (1, False), result.stderr
        return result.stderr

    return run


@contextmanager
def socks_proxy(asked):
    """It hangs up on its first caller. To the others it answers for the site, whichever they name."""

    async def serve(reader, writer):
        await reader.read(99)
        if asked:
            writer.write(b"\5\0")
            asked.append(await reader.read(999))
            writer.write(b"\5\0\0\1" + bytes(6))
            await reader.readuntil(b"\r\n\r\n")
            writer.write(b'HTTP/1.1 401 No\r\n\r\n{"code": "bad_token", "message": ""}')
        else:
            asked.append(b"")
        writer.close()

    loop = asyncio.new_event_loop()
    server = loop.run_until_complete(asyncio.start_server(serve, "127.0.0.1", 0))
    thread = threading.Thread(target=loop.run_forever)
    thread.start()
    try:
        yield server.sockets[0].getsockname()[1]
    finally:
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        server.close()


@pytest.mark.parametrize("scheme", ["socks5", "socks", "http"])
def test_a_site_on_this_machine_is_reached_with_no_proxy(site, run_bot, scheme):
    assert "does not know this token" in run_bot(site.url, ALL_PROXY=f"{scheme}://127.0.0.1:{free_port()}")


def test_any_other_is_reached_through_a_socks_proxy_even_one_that_fails_at_first(run_bot):
    asked = []
    with socks_proxy(asked) as port:
        said = run_bot("http://family.test", ALL_PROXY=f"socks5h://127.0.0.1:{port}")
    assert ("Trying again" in said, "does not know this token" in said) == (True, True)
    assert b"family.test" in asked[-1]


def test_a_kind_of_proxy_that_cannot_be_used_is_named(run_bot):
    assert "starts with http://" in run_bot(
        "http://family.test", ALL_PROXY=f"socks4://127.0.0.1:{free_port()}"
    )
