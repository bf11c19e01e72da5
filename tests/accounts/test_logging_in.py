import re
import socketserver
import threading
from unittest import mock

import pytest
from django.db import OperationalError

from accounts.guests import create_guest, recovery_path
from accounts.models import SiteSettings, User
from tests.support.scenes import client_of, pass_time, start_match, table_of

PASSWORD = "xiang-jiang-9"
SIGNUP = {"username": "Zhou", "password1": PASSWORD, "password2": PASSWORD}


@pytest.fixture
def zhou(database):
    return User.objects.create_user("zhou", "zhou@example.com", PASSWORD, nickname="老周")


def log_in(client, password=PASSWORD, username="zhou", **extra):
    return client.post("/accounts/login/", {"username": username, "password": password}, **extra)


def who(client):
    return int(client.session.get("_auth_user_id", 0))


def test_sign_up_log_out_and_log_in_in_any_case(database, client):
    client.post("/accounts/signup/", SIGNUP)
    user = User.objects.get()
    assert (who(client), user.name) == (user.pk, "Zhou")
    client.post("/accounts/logout/")
    assert not who(client)
    assert (
        "username" in client.post("/accounts/signup/", {**SIGNUP, "username": "ZHOU"}).context["form"].errors
    )
    log_in(client)
    assert who(client) == user.pk


def test_a_guest_who_signs_up_in_mid_match_keeps_the_seat(database):
    guest = create_guest("二姨")
    room, client = start_match([guest, None]), client_of(guest)
    link = recovery_path(guest)
    client.post("/accounts/signup/", {**SIGNUP, "nickname": "二姨"})
    assert b'data-testid="your-turn"' in client.get(room.get_absolute_url()).content
    assert not User.objects.get().is_guest
    assert client_of(None).post(link).status_code == 404


def test_a_recovery_link_asks_and_then_brings_the_seat_back(database, client):
    guest = create_guest("二姨")
    room = start_match([guest, None], ["5S 6S", "7D"])
    link = f"{recovery_path(guest)}?next={room.get_absolute_url()}"
    assert link in client_of(guest).get(room.get_absolute_url()).content.decode()
    client.get(link)
    assert not who(client)
    assert client.post(link.replace("guest-", "guest-0")).status_code == 404
    assert b'data-card="6S"' in client.post(link, follow=True).content


def test_the_log_in_link_keeps_the_query(database, client):
    assert "?next=/rules/%3Fpartner%3Dabc" in client.get("/rules/?partner=abc").text


def test_the_name_that_logs_in_comes_last_before_a_new_password(zhou):
    for page in (client_of(None).get("/accounts/signup/"), client_of(zhou).get("/accounts/password/")):
        fields = re.findall(r'<input [^>]*autocomplete="([\w-]+)"', page.text)
        assert fields[[name.endswith("password") for name in fields].index(True) - 1] == "username"


def test_a_banned_player_is_told_and_a_bot_plays_on(zhou, django_capture_on_commit_callbacks):
    guest = create_guest("二姨")
    room, phone = start_match([guest, zhou], ["5S 6S", "7D 8D"], turn_seconds=0), client_of(guest)
    with django_capture_on_commit_callbacks(execute=True):
        admin = client_of(User.objects.create_superuser("admin"))
        admin.post("/admin/accounts/user/", {"action": "ban", "_selected_action": guest.pk})
    assert "An admin has banned this account" in phone.get(room.get_absolute_url()).text
    pass_time(10)
    assert table_of(room).game.to_move == 1


def test_wrong_passwords_slow_the_guesser_and_not_the_owner(zhou):
    guesser = client_of(None)
    for spelling in ["zhou", "Zhou", "ZHOU ", "ｚhou", "zhOu", "zhoU"]:
        log_in(guesser, "wrong", spelling, REMOTE_ADDR="192.0.2.1")
    assert log_in(guesser, REMOTE_ADDR="192.0.2.1").status_code == 429
    assert log_in(client_of(None), REMOTE_ADDR="192.0.2.2").status_code == 302


@pytest.mark.parametrize("target", ["https://example.com/", "//example.com/", "logout"])
def test_logging_in_never_leads_off_the_site(zhou, client, target):
    assert (
        client.post("/accounts/login/", {"username": "zhou", "password": PASSWORD, "next": target}).url == "/"
    )


def test_password_change(zhou):
    new = {"new_password1": "dong-ting-lake", "new_password2": "dong-ting-lake"}
    client_of(zhou).post("/accounts/password/", {"old_password": PASSWORD, **new})
    assert log_in(client_of(None), "dong-ting-lake").status_code == 302


def use_reset_link(text):
    client, link = client_of(None), re.search(r"/accounts/password/\w+/[\w-]+/", text)[0]
    form_page = client.get(link).url
    client.post(form_page, {"new_password1": "dong-ting-lake", "new_password2": "dong-ting-lake"})
    assert log_in(client, "dong-ting-lake").status_code == 302
    assert b"no longer works" in client_of(None).get(link).content


def test_reset_by_mail_where_mail_is_configured(zhou, client, settings, mailoutbox):
    client.post("/accounts/password/forgot/", {"email": zhou.email})
    assert mailoutbox == []
    settings.MAIL_CONFIGURED, settings.PUBLIC_URL = True, "https://dtz.example.com"
    client.post("/accounts/password/forgot/", {"email": zhou.email})
    assert "https://dtz.example.com/accounts/password/" in mailoutbox[0].body
    use_reset_link(mailoutbox[0].body)


def test_a_mail_server_that_refuses_is_reported_alike_for_every_address(zhou, client, settings):
    class Refusing(socketserver.StreamRequestHandler):
        def handle(self):
            self.wfile.write(b"220 hello\r\n")
            for line in self.rfile:
                self.wfile.write(b"550 no\r\n" if line.upper().startswith(b"RCPT") else b"250 ok\r\n")

    with socketserver.TCPServer(("127.0.0.1", 0), Refusing) as server:
        settings.MAIL_CONFIGURED, settings.EMAIL_BACKEND = True, "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = server.server_address
        for address in (zhou.email, "nobody@example.com"):
            threading.Thread(target=server.handle_request, daemon=True).start()
            assert "No mail was sent" in client.post("/accounts/password/forgot/", {"email": address}).text


def test_reset_by_a_one_time_link_from_an_admin_also_ends_a_lock_out(zhou):
    for _try in range(6):
        log_in(client_of(None), "wrong", "Zhou")
    assert log_in(client_of(None)).status_code == 429
    admin = client_of(User.objects.create_superuser("admin"))
    page = admin.post(
        "/admin/accounts/user/", {"action": "make_reset_link", "_selected_action": zhou.pk}, follow=True
    )
    use_reset_link(page.content.decode())


def test_an_admin_can_close_sign_up_and_guest_play(zhou, client):
    SiteSettings(signup_open=False, guests_open=False).save()
    assert client.post("/accounts/signup/", {**SIGNUP, "username": "lin"}).status_code == 403
    assert b"Please log in" in client.post("/rooms/practice/", follow=True).content
    assert (
        b"Please log in"
        in client.post("/rooms/new/", {"nickname": "林", "mode": "happy_xi", "players": 2}).content
    )
    assert User.objects.count() == 1
    assert client_of(zhou).post("/rooms/practice/").url.startswith("/r/")


def test_a_log_in_stands_though_the_database_fails_in_what_follows_it(zhou, monkeypatch):
    client, failing = client_of(create_guest("阿芳")), mock.Mock(side_effect=OperationalError)
    monkeypatch.setattr("games.people.places.step_away", failing)
    log_in(client)
    assert (failing.called, who(client)) == (True, zhou.pk)
