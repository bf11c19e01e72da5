"""A member whose browser has lost its cookie gets her name back."""

import html
import re
from datetime import timedelta

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from accounts.guests import create_guest, recovery_path
from accounts.models import Login, User
from games.clubs import claims, membership, rulings
from games.models import Member, NameClaim
from tests.support.scenes import client_of, club_match, found_club, later, table_of, tap

PASSWORD = "eight long words"


class Family:
    def __init__(self, steward, other):
        self.granny, self.other = create_guest("奶奶"), other
        self.club = found_club(steward, self.granny, other)
        self.link, self.page = self.club.get_absolute_url(), reverse("club_claim", args=[self.club.key])
        self.steward, self.old_phone = client_of(steward), client_of(self.granny)
        self.put_her_phone_down(minutes=60)

    def put_her_phone_down(self, minutes):
        Login.objects.filter(user=self.granny).update(used_at=timezone.now() - timedelta(minutes=minutes))

    def ask(self, phone, user=None):
        return phone.post(
            self.page, {"member": self.club.members.get(user=user or self.granny).pk}, follow=True
        )

    def answer(self, button="confirm", by=None, claim=None):
        claim = claim or NameClaim.objects.latest("pk")
        return (by or self.steward).post(f"{self.link}answer/", {button: claim.pk}, follow=True)

    def who_is(self, phone):
        user = phone.get(self.link, follow=True).context["user"]
        return user if user.is_authenticated else None

    def recovered(self):
        phone = Client()
        self.ask(phone)
        self.answer()
        assert self.who_is(phone) == self.granny
        return phone


@pytest.fixture
def family(people):
    return Family(*people[:2])


def test_she_has_her_history_and_her_hand_back_once_a_steward_confirms(family):
    match = club_match(family.club, [family.granny, family.other])
    room = [tap(family.club, person) for person in (family.granny, family.other)][-1]
    phone = Client()
    for _tap in range(2):
        waiting = family.ask(phone)
    code = NameClaim.objects.get().code
    assert code in waiting.text
    assert f"<b>{code}</b>" in family.steward.get(family.link).text
    assert family.who_is(phone) is None
    family.answer()
    assert family.who_is(phone) == family.granny
    assert match.key in phone.get("/history/").text
    assert str(table_of(room).view_for(family.granny.pk).hand[0]) in phone.get(room.get_absolute_url()).text


def test_only_a_steward_of_that_club_confirms(family, people):
    phone, elsewhere = Client(), found_club(people[2])
    family.ask(phone)
    assert family.answer(by=client_of(family.other)).status_code == 403
    family.answer(by=phone)
    client_of(people[2]).post(
        f"{elsewhere.get_absolute_url()}answer/", {"confirm": NameClaim.objects.get().pk}
    )
    assert family.who_is(phone) is None


def test_only_the_phone_that_was_confirmed_gets_the_name(family):
    hers, impostor = Client(), Client()
    family.ask(hers)
    family.ask(impostor)
    family.answer(claim=NameClaim.objects.earliest("pk"))
    assert "answered already" in family.answer().text
    assert (family.who_is(hers), family.who_is(impostor)) == (family.granny, None)
    assert "was not confirmed" in impostor.get(family.page).text


@pytest.mark.parametrize("when", ["before she asks", "before it is confirmed", "before it is used"])
def test_an_account_with_a_password_is_never_given_away(family, when):
    phone = Client()

    def sign_up_if(moment):
        if moment == when:
            typed = {"username": "nainai", "password1": PASSWORD, "password2": PASSWORD}
            assert family.old_phone.post("/accounts/signup/", typed).status_code == 302

    sign_up_if("before she asks")
    told = family.ask(phone).text
    if NameClaim.objects.exists():
        sign_up_if("before it is confirmed")
        family.answer()
        sign_up_if("before it is used")
        told = phone.get(family.link, follow=True).text
    assert "an account with a password" in told
    assert family.who_is(phone) is None


@pytest.mark.parametrize(
    "what", ["a day passes", "she is removed", "she is banned", "the link is replaced", "its steward goes"]
)
def test_a_confirmation_does_not_outlast(family, what):
    phone = Client()
    family.ask(phone)
    family.answer()
    if what == "she is removed":
        membership.leave(family.club.members.get(user=family.granny), Member.Status.REMOVED)
    if what == "its steward goes":
        membership.leave(family.club.members.stewards().get())
    if what == "she is banned":
        User.objects.filter(pk=family.granny.pk).update(is_active=False)
    if what == "the link is replaced":
        family.link = membership.replace_link(family.club.pk, family.club.key).get_absolute_url()
    with later(25 * 3600 if what == "a day passes" else 0):
        assert family.who_is(phone) is None
    assert "_auth_user_id" not in phone.session


def test_her_old_phone_is_told_until_she_answers(family):
    new_phone = family.recovered()
    assert "Was that you?" not in new_phone.get("/").text
    for page in ("/", family.link, "/history/"):
        assert "let another phone play as" in family.old_phone.get(page).text
    family.old_phone.post("/clubs/other-phone/", {"claim": NameClaim.objects.get().pk})
    assert "Was that you?" not in family.old_phone.get("/").text
    assert family.who_is(new_phone) == family.granny


def test_her_open_page_is_told_of_a_confirmation_that_comes_during_a_poll(family, monkeypatch):
    page = family.old_phone.get(family.link)
    live = html.unescape(re.search(r'hx-get="([^"]+/live/[^"]+)"', page.text)[1])
    assert "HX-Refresh" not in family.old_phone.get(live)
    family.ask(Client())
    steward, claim = family.club.members.stewards().get(), NameClaim.objects.get()
    monkeypatch.setattr(rulings, "news", lambda _club: claims.answer(steward, claim.pk, True) and [])
    assert family.old_phone.get(live).get("HX-Refresh") == "true"


def test_her_old_phone_can_shut_the_other_out_and_the_other_can_not(family):
    tablet = client_of(family.granny)
    family.put_her_phone_down(minutes=60)
    impostor, link = family.recovered(), recovery_path(family.granny)
    not_me = {"claim": NameClaim.objects.get().pk, "not_me": ""}
    impostor.post("/clubs/other-phone/", not_me)
    assert family.who_is(family.old_phone) == family.granny
    family.old_phone.post("/clubs/other-phone/", not_me)
    assert (family.who_is(family.old_phone), family.who_is(impostor)) == (family.granny, None)
    assert family.who_is(tablet) == family.granny
    assert impostor.post(link).status_code == 404


@pytest.mark.parametrize("her_word", ["yes", "no", "none"])
@pytest.mark.parametrize("on", ["a page", "a table's poll", "a socket"])
def test_a_phone_of_hers_that_is_in_use_is_asked_first(family, on, her_word):
    room = [tap(family.club, person) for person in (family.granny, family.other)][-1]
    family.old_phone.get("/")
    family.ask(family.steward)
    assert "which is asked first" in family.answer().text
    claim = NameClaim.objects.get()
    if on == "a page":
        assert claim.code in family.old_phone.get("/").text
    elif on == "a socket":
        assert claims.show_to_sessions([family.old_phone.session.session_key])
    else:
        assert '"asked":true' in family.old_phone.get(f"{room.get_absolute_url()}poll/").text
    if her_word != "none":
        family.old_phone.post(
            "/clubs/other-phone/", {"claim": claim.pk, **({"not_me": ""} if her_word == "no" else {})}
        )
    family.put_her_phone_down(minutes=60)
    family.steward.post(family.page, {"carry_on": ""})
    assert (family.who_is(family.steward) == family.granny) == (her_word == "yes")
    assert "Was that you?" not in family.old_phone.get("/").text


def test_a_phone_that_was_lost_a_moment_ago_is_waited_for_and_no_longer(family):
    phone = Client()
    family.put_her_phone_down(minutes=4)
    family.ask(phone)
    family.answer()
    assert 'data-testid="asking-her-phone"' in phone.get(family.link, follow=True).text

    def poll():
        return phone.get(f"{family.page}?step=her_phone", headers={"HX-Request": "true"}).get("HX-Refresh")

    assert not poll()
    with later(90):
        assert poll()
        assert family.who_is(phone) == family.granny


def test_an_id_that_is_given_out_again_names_no_earlier_request(family):
    forgotten, hers = Client(), Client()
    family.ask(forgotten)
    old = NameClaim.objects.get().pk
    NameClaim.objects.all().delete()
    family.ask(hers)
    NameClaim.objects.update(id=old)
    family.answer()
    assert (family.who_is(forgotten), family.who_is(hers)) == (None, family.granny)


def test_a_guest_who_is_deleted_as_the_phone_becomes_her_is_a_lapsed_request(family, monkeypatch):
    phone, use = Client(), claims.use
    family.ask(phone)
    family.answer()
    monkeypatch.setattr(
        claims, "use", lambda *ids: (use(*ids), User.objects.filter(pk=family.granny.pk).delete())[0]
    )
    assert "That request has lapsed" in phone.get(family.page, follow=True).text


def test_someone_whom_this_phone_still_knows_needs_no_steward(family):
    family.old_phone.post("/accounts/logout/")
    login = Login.objects.get(user=family.granny).pk
    assert f'name="login" value="{login}"' in family.old_phone.get(family.page).text
    assert 'name="login"' not in Client().get(family.page).text
    assert (
        family.old_phone.post(f"/accounts/switch/?next={family.link}", {"login": login})["Location"]
        == family.link
    )
    assert family.who_is(family.old_phone) == family.granny
