"""Tokens and bot accounts, from the profile to their end."""

import re

import pytest
from django.test import Client

from accounts.guests import create_guest
from accounts.models import SiteSettings, Token, User
from dtz_site.common import limits
from tests.support.api import Program, bot, error_of
from tests.support.scenes import client_of, register, start_match, table_of, waiting_room

PAGE = "/accounts/programs/"


def secret_in(page):
    return "".join(set(re.findall(r"dtz_[0-9a-f]{48}", page.text)))


def me(secret):
    return Client().get("/api/v1/me", headers={"Authorization": f"Bearer {secret}"})


def test_a_token_is_shown_once_stored_hashed_and_revoked(people):
    owner, form = client_of(people[0]), {"intent": "token", "name": "表格", "scope": "read"}
    made = owner.post(PAGE, form)
    secret = secret_in(made)
    assert "no-store" in made["Cache-Control"]
    assert me(secret).json()["name"] == "二姨"
    again = owner.post(PAGE, form)
    assert "already has a token of that name" in again.text
    for text in (
        again.text,
        owner.get("/accounts/export/").getvalue().decode(),
        str(list(Token.objects.values())),
    ):
        assert "表格" in text
        assert secret[4:] not in text

    revoke = {"revoke": Token.objects.get().pk}
    client_of(people[1]).post(PAGE, revoke)
    assert me(secret).status_code == 200
    assert "has been revoked" in owner.post(PAGE, revoke, follow=True).text
    assert "has been revoked" not in owner.post(PAGE, revoke, follow=True).text
    assert error_of(me(secret)) == (401, "bad_token")


def test_only_ones_own_bot_gets_a_token_that_plays(people):
    owner = client_of(people[0])
    assert me(secret_in(owner.post(PAGE, {"intent": "bot", "name": "小智"}))).json() | {"id": 0} == {
        "id": 0,
        "username": "小智",
        "name": "🤖小智",
        "is_bot": True,
        "owner": "二姨",
        "scope": "play",
        "ratings": [],
    }
    form = {"intent": "token", "name": "second", "scope": "play"}
    assert "Only a bot account plays" in owner.post(PAGE, {**form, "account": people[0].pk}).text
    assert not secret_in(owner.post(PAGE, {**form, "account": bot("theirs").user.pk}))
    assert secret_in(owner.post(PAGE, {**form, "account": people[0].bots.get().pk}))
    assert error_of(Program(people[0], "play").get("invitations")) == (403, "wrong_scope")


@pytest.mark.parametrize("name", ["", "a b", "x" * 13, "ROBO", "\u3164", "a\0", "<b>", "ﷺ"])
def test_a_bots_name_must_be_sound_and_free(people, name):
    bot("robo")
    page = client_of(people[0]).post(PAGE, {"intent": "bot", "name": name})
    assert page.context["bot_form"].errors["name"]
    assert not people[0].bots.exists()


def test_there_are_only_so_many_and_none_for_a_guest_or_while_the_api_is_off(people):
    owner = client_of(people[0])
    for number in range(limits.BOTS_A_PERSON + 1):
        page = owner.post(PAGE, {"intent": "bot", "name": f"bot{number}"})
    assert "already have 5 bot accounts" in page.text
    for _token in range(limits.TOKENS_A_PERSON - limits.BOTS_A_PERSON):
        Program(people[0])
    form = {"intent": "token", "name": "more", "scope": "read"}
    assert "already have 20 tokens" in owner.post(PAGE, form).text
    assert client_of(create_guest("客")).post(PAGE, form).status_code == 403
    SiteSettings(api_open=False).save()
    assert "switched off" in client_of(people[1]).post(PAGE, form).text
    assert Token.objects.count() == limits.TOKENS_A_PERSON


@pytest.mark.parametrize("how", ["owner banned", "bot banned", "owner deleted", "bot deleted"])
def test_tokens_and_seats_end_with_a_ban_or_a_deletion(people, how):
    owner, admin = register("主人", "secret 123"), client_of(User.objects.create_superuser("admin"))
    robo, reader = bot("robo", owner), Program(owner)
    waiting, playing = waiting_room([people[0], robo.user]), start_match([people[0], robo.user])
    if how.endswith("banned"):
        for action in ("ban", "unban"):
            chosen = owner if how == "owner banned" else robo.user
            admin.post("/admin/accounts/user/", {"action": action, "_selected_action": chosen.pk})
    elif how == "owner deleted":
        client_of(owner).post("/accounts/delete/", {"password": "secret 123"})
    else:
        client_of(owner).post(PAGE, {"delete": robo.user.pk})
    assert error_of(robo.get("me")) == (401, "bad_token")
    assert reader.get("me").status_code == (401 if how.startswith("owner") else 200)
    assert table_of(waiting).free_indexes == [1]
    assert (table_of(playing).playing, table_of(playing).seat_at(1).autoplay) == (True, True)


def test_a_bot_never_logs_in(people):
    robo = bot("robo").user
    robo.set_password("secret 123")
    robo.save()
    assert (
        "is wrong" in Client().post("/accounts/login/", {"username": "robo", "password": "secret 123"}).text
    )
    admin = client_of(User.objects.create_superuser("admin"))
    page = admin.post(
        "/admin/accounts/user/", {"action": "make_reset_link", "_selected_action": robo.pk}, follow=True
    )
    assert "/accounts/password/" not in page.text
