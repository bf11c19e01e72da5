import ipaddress
from unittest import mock

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from accounts.models import User
from dtz_site.common import limits
from dtz_site.common import limits as account_limits
from dtz_site.common.limits import EXPORTS
from dtz_site.server.origins import as_seen_from_outside
from games.models import Room
from games.refusals import Code
from tests.support.cups import FORM as COMPETITION
from tests.support.scenes import ask, client_of, quick_match, start_match, waiting_room


@pytest.fixture(autouse=True)
def one_window(monkeypatch):
    monkeypatch.setattr(account_limits, "time", mock.Mock(time=lambda: 0))


def spend(limit, who):
    assert all(limit.allows(who) for _ in range(limit.most))


def test_new_guests_are_limited_by_address(database):
    spend(account_limits.NEW_ACCOUNTS, "127.0.0.1")
    assert b"Too many new players" in client_of(None).post("/rooms/practice/", follow=True).content
    assert not User.objects.exists()
    assert client_of(None).post("/rooms/practice/", REMOTE_ADDR="192.0.2.1").url.startswith("/r/")


def test_so_are_sign_ups_and_password_mails(database, settings, mailoutbox):
    settings.MAIL_CONFIGURED, settings.PUBLIC_URL = True, "https://dtz.example.com"
    zhou = User.objects.create_user("zhou", "zhou@example.com", "xiang-jiang-9", nickname="老周")
    for limit in (account_limits.NEW_ACCOUNTS, account_limits.RESET_MAILS):
        spend(limit, "127.0.0.1")
    form = {"username": "lin", "password1": "xiang-jiang-9", "password2": "xiang-jiang-9"}
    assert "Too many new players" in client_of(None).post("/accounts/signup/", form).text
    assert "Too many tries" in client_of(None).post("/accounts/password/forgot/", {"email": zhou.email}).text
    assert (User.objects.count(), mailoutbox) == (1, [])


def test_open_rooms_a_user(people):
    for _ in range(limits.OPEN_ROOMS_A_USER):
        waiting_room(people[:1])
    assert (
        b"Leave one first"
        in client_of(people[0]).post("/rooms/new/", {"mode": "happy_xi", "players": 2}).content
    )
    assert Room.objects.count() == limits.OPEN_ROOMS_A_USER


def test_guessing_room_numbers_stops_working_but_players_stay_in(people, client):
    room = start_match(people[:2])
    assert {client.get(f"/r/{guess:06}/").status_code for guess in range(limits.WRONG_ROOM_NUMBERS.most)} == {
        404
    }
    assert (
        client.get(room.get_absolute_url()).status_code
        == client.get(f"/rules/?room={room.number}").status_code
        == 429
    )
    assert client_of(people[0]).get(room.get_absolute_url()).status_code == 200


def test_chat_reviews_and_uploads(people):
    match, me = quick_match(people[:2]), client_of(people[0])
    for limit in (limits.CHAT, limits.REVIEWS):
        spend(limit, people[0].pk)
    spend(limits.UPLOADS, "127.0.0.1")
    assert ask(match.room, people[0], "say", text="喂")["code"] == Code.CHAT_TOO_FAST
    assert ask(match.room, people[1], "say", text="喂")["done"]
    assert b"many reviews" in me.post(f"{match.get_absolute_url()}review/", follow=True).content
    assert (
        b"Too many tries" in me.post("/history/upload/", {"record": SimpleUploadedFile("a", b"{}")}).content
    )


@pytest.mark.parametrize(
    ("peer", "forwarded", "client"),
    [
        ("192.0.2.9", "198.51.100.1", "192.0.2.9"),
        ("10.0.0.1", "198.51.100.1", "198.51.100.1"),
        ("10.0.0.1", "203.0.113.5, 198.51.100.1, 10.0.0.2", "198.51.100.1"),
        ("10.0.0.1", "nonsense", "10.0.0.1"),
    ],
)
def test_a_forwarded_address_counts_only_from_a_trusted_proxy(settings, peer, forwarded, client):
    settings.TRUSTED_PROXIES = [ipaddress.ip_network("10.0.0.0/8")]
    scope = {"type": "http", "client": (peer, 1), "headers": [(b"x-forwarded-for", forwarded.encode())]}
    assert as_seen_from_outside(scope)["client"][0] == client


def test_new_rooms_posted_actions_and_spreadsheets(people):
    room, me = start_match(people[:2]), client_of(people[0])
    for limit in (limits.NEW_ROOMS, limits.POSTED_ACTIONS, EXPORTS):
        spend(limit, people[0].pk)
    assert "Too many tries" in me.post("/rooms/new/", {"mode": "happy_xi", "players": 2}).text
    assert "Too many tries" in me.post("/competitions/new/", COMPETITION).text
    said = me.post(f"{room.get_absolute_url()}act/", {"action": "say", "text": "喂"}, "application/json")
    assert "Too many taps" in said.text
    assert me.get("/history/export.csv").status_code == 429


def test_an_ipv6_subscribers_whole_network_counts_as_one_address(rf):
    first, same, other = (
        account_limits.address_of(rf.get("/", REMOTE_ADDR=address))
        for address in ("2001:db8::1", "2001:db8::2:3", "2001:db8:0:1::1")
    )
    assert first == same != other
