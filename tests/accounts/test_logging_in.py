import re

import pytest

from accounts.guests import create_guest, recovery_path
from accounts.models import SiteSettings, User
from games.models import Player, Result
from tests.support.scenes import ask, client_of, quick_match, start_match, table_of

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


def test_a_guest_who_logs_in_in_mid_match_keeps_the_seat_and_the_history(zhou):
    guest = create_guest("游客")
    quick_match([guest, None])
    room, client = start_match([guest, None], ["5S 6S", "7D"]), client_of(guest)
    ask(room, guest, "say", text="你好")
    log_in(client)
    assert b'data-card="6S"' in client.get(room.get_absolute_url()).content
    assert table_of(room).room.host_id == zhou.pk
    assert Player.objects.filter(user=zhou).count() == 2
    assert Result.objects.filter(user=zhou).count() == zhou.careers.get().firsts == 1
    assert list(User.objects.all()) == [zhou]


def test_a_guest_seat_stays_put_if_the_account_sits_at_the_same_table(zhou):
    guest = create_guest("游客")
    room, client = start_match([guest, zhou], ["5S 6S", "7D"]), client_of(guest)
    assert b"already sat at the same table" in log_in(client, follow=True).content
    assert [seat.user_id for seat in table_of(room).seats] == [guest.pk, zhou.pk]
    assert b'data-card="6S"' not in client.get(room.get_absolute_url()).content


def test_a_recovery_link_asks_and_then_brings_the_seat_back(database, client):
    guest = create_guest("二姨")
    room = start_match([guest, None], ["5S 6S", "7D"])
    link = f"{recovery_path(guest)}?next={room.get_absolute_url()}"
    assert link in client_of(guest).get(room.get_absolute_url()).content.decode()
    client.get(link)
    assert not who(client)
    assert client.post(link.replace("guest-", "guest-0")).status_code == 404
    assert b'data-card="6S"' in client.post(link, follow=True).content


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


def test_reset_by_a_one_time_link_from_an_admin(zhou):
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
