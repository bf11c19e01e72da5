"""What the acts do to see that the site works."""

from contextlib import suppress

from tests.support.sockets import Client, fetch, play_to_the_end

from .server import NAME

URL = f"https://{NAME}"
DEPLOY = "dtz/scripts/deploy"


def start_match(server, url, dtz="dtz"):
    """Returns a function that joins it, as the same guest, at whatever address the site then has."""
    make_guest = (
        "from accounts.guests import create_guest; from django.test import Client; client = Client(); "
        "client.force_login(create_guest('guest'), "
        "'django.contrib.auth.backends.ModelBackend'); print(client.session.session_key)"
    )
    session = server.run(f'{dtz} shell --verbosity 0 --command "{make_guest}"').strip()
    form = b"mode=three_decks&players=2&max_deals=1&turn_seconds=0"
    page = fetch(f"{url}/rooms/new/", session, {"Origin": url}, form, server.tls)[1]
    number = page.split(f'value="{url}/r/')[1][:6]

    def join(url=url):
        return Client(url, number, session, ssl=server.tls if url.startswith("https") else None)

    with join() as client:
        client.ask("add-bot", level="beginner")
        client.ask("start")
        client.until(lambda: client.state.get("mine"))
        assert "done" in client.take_turn()
        client.until(lambda: client.state["mine"])
        return join, client.hand


def goes_on(join, hand, *url):
    with join(*url) as client:
        assert client.hand == hand
        play_to_the_end(client)


def answers(server, url):
    with suppress(OSError):
        return fetch(f"{url}/healthz", context=server.tls)[0] == 200
