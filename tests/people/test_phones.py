from unittest import mock

import pytest
from django.contrib.auth import base_user
from django.core import signing
from django.core.management import call_command

from accounts import phones
from accounts.guests import create_guest, recovery_path
from accounts.models import Login, User
from games import tasks
from tests.support.phones import PASSWORD, Phone, as_admin
from tests.support.scenes import found_club, later, register, start_match

IPHONE = "Mozilla/5.0 (iPhone; CPU iPhone OS 17_5 like Mac OS X) MicroMessenger/8.0.50"
NEW = "dong-ting-lake"


@pytest.fixture
def zhou(database):
    return register("老周", PASSWORD)


def is_in(phone):
    """Pages and sockets must agree."""
    by_page, by_socket = phone.user, phones.logged_in_ids([phone.session_key, "a\0b", "\udc80", ""])
    assert list(by_socket.values()) == ([by_page.pk] if by_page else [])
    return by_page is not None


def test_her_list_says_what_each_phone_is_and_when_it_was_used(zhou):
    other = Phone(headers={"User-Agent": IPHONE})
    other.log_in(zhou)
    with later(3 * 24 * 3600):
        other.get("/")
    page = Phone.of(zhou).get("/accounts/phones/")
    (listed,) = page.context["others"]
    assert "iPhone · WeChat" in page.text
    assert (listed.used_at - listed.since).days == 3


@pytest.mark.parametrize("which", ["one", "all the others"])
def test_she_ends_phones_and_the_link_that_they_have_seen(database, which):
    granny = create_guest("奶奶")
    own, lost, tablet = (Phone.of(granny) for _phone in range(3))
    room, (link,) = start_match([granny, None]), set(lost.recovery_links("/accounts/profile/"))
    button = {"end": lost.look().login.pk} if which == "one" else {"end_others": ""}
    own.tap("/accounts/phones/", **button)
    assert [is_in(each) for each in (own, lost, tablet)] == [True, False, which == "one"]
    assert not lost.sees_cards_at(room)
    assert "has been logged out on this phone" in lost.get("/").text
    assert lost.post(link).status_code == 404
    assert "logged out:" not in own.tap("/accounts/phones/", **button).text


def test_nobody_ends_or_switches_to_a_phone_of_someone_else(people):
    theirs, mine = Phone.of(people[0]), Phone.of(people[1])
    mine.tap("/accounts/phones/", end=theirs.look().login.pk)
    mine.tap("/accounts/switch/", login=theirs.look().login.pk)
    assert (theirs.user, mine.user) == (people[0], people[1])


@pytest.mark.parametrize("how", ["her page", "the admin", "a bare update"])
def test_a_new_password_ends_her_other_phones_even_one_on_loan(zhou, how):
    own, other, lent = (Phone.of(zhou) for _phone in range(3))
    lent.lend()
    if how == "her page":
        own.tap("/accounts/password/", old_password=PASSWORD, new_password1=NEW, new_password2=NEW)
    elif how == "the admin":
        set_password_as_admin(zhou)
    else:
        User.objects.update(password="another")
    lent.hand_back()
    assert [is_in(each) for each in (own, other, lent)] == [how == "her page", False, False]


def set_password_as_admin(user):
    admin = Phone.of(User.objects.create_superuser("root"))
    return admin.tap(f"/admin/accounts/user/{user.pk}/password/", password1=NEW, password2=NEW)


@pytest.mark.parametrize("how", ["the admin", "the command"])
def test_a_password_that_is_set_for_her_ends_a_lock_out(zhou, how):
    for _try in range(7):
        status = Phone().log_in(zhou, "wrong").status_code
    assert status == 429
    if how == "the admin":
        set_password_as_admin(zhou)
    else:
        with mock.patch("getpass.getpass", return_value=NEW):
            call_command("changepassword", zhou.username)
    phone = Phone()
    phone.log_in(zhou, NEW)
    assert phone.user == zhou


def test_an_account_logs_out_for_good_and_a_guest_only_if_she_can_come_back(zhou):
    granny = create_guest("奶奶")
    his, hers, cafe = Phone.of(zhou), Phone.of(granny), Phone()
    cafe.tap(recovery_path(granny))
    for phone, fields in ((his, {}), (cafe, {"forget": ""}), (hers, {"forget": ""})):
        phone.tap("/accounts/logout/", **fields)
    assert [(is_in(each), each.others) for each in (his, cafe, hers)] == [(False, set())] * 2 + [
        (False, {granny})
    ]


def test_logging_in_never_keeps_a_session_or_a_key_that_was_planted(zhou):
    phone = Phone.of(create_guest("甲"))
    planter = phone.twin()
    phone.log_in(zhou)
    planter.switch_to(zhou)
    assert (phone.user, planter.user) == (zhou, None)
    fresh = Phone()
    fresh.cookies["phone"] = "a" * 32
    fresh.log_in(zhou)
    assert fresh.cookies["phone"].value != "a" * 32


def test_each_phone_in_use_is_renewed_and_the_rest_are_cleared_away(zhou):
    used, _unused = Phone.of(zhou), Phone.of(zhou)
    with later(399 * 24 * 3600):
        assert {"sessionid", "phone"} <= used.get("/").cookies.keys()
    with later(401 * 24 * 3600):
        tasks.clean_up()
        assert (used.user, Login.objects.count()) == (zhou, 1)


def test_the_guests_whom_an_earlier_release_remembered_are_kept_unless_they_have_a_phone(zhou):
    owner, borrower, phone = create_guest("奶奶"), create_guest("表妹"), Phone.of(zhou)
    Phone.of(borrower)
    signer = signing.get_cookie_signer(salt="former_guests")
    phone.cookies["former_guests"] = signer.sign(f"{owner.username}.{borrower.username}")
    assert phone.others == {owner}
    assert phone.cookies["former_guests"].value == ""


MEANWHILE = {
    "a ban": lambda user: as_admin("ban", user),
    "a deletion": lambda user: User.objects.get(pk=user.pk).delete(),
    "a mute": lambda user: User.objects.filter(pk=user.pk).update(is_muted=True),
    "another password": lambda user: User.objects.filter(pk=user.pk).update(password="another"),
}


def stored(user):
    return list(User.objects.filter(pk=user.pk).values("is_active", "is_muted"))


@pytest.mark.parametrize("what", MEANWHILE)
@pytest.mark.parametrize("form", ["sign-up", "change", "admin"])
def test_nothing_that_happens_during_the_hashing_is_undone(zhou, form, what):
    user, real, seen = create_guest("奶奶") if form == "sign-up" else zhou, base_user.make_password, []
    phone = Phone.of(user)

    def slowly(password):
        if password == NEW and not seen:
            MEANWHILE[what](user)
            seen.append(stored(user))
        return real(password)

    with mock.patch.object(base_user, "make_password", slowly):
        if form == "sign-up":
            page = phone.sign_up("nainai", NEW)
        elif form == "change":
            page = phone.tap(
                "/accounts/password/", old_password=PASSWORD, new_password1=NEW, new_password2=NEW
            )
        else:
            page = set_password_as_admin(user)
    assert [stored(user)] == seen
    is_saved = any(each.check_password(NEW) for each in User.objects.filter(pk=user.pk))
    assert is_saved == ("nothing was saved" not in page.text) == (what == "a mute")


def test_a_phone_that_is_ended_during_its_sign_up_does_not_get_the_account(database):
    granny, real = create_guest("奶奶"), base_user.make_password
    hers, impostor = Phone.of(granny), Phone.of(granny)

    def slowly(password):
        hers.tap("/accounts/phones/", end_others="")
        return real(password)

    with mock.patch.object(base_user, "make_password", slowly):
        impostor.sign_up("mine")
    assert (hers.user.is_guest, impostor.user) == (True, None)


def test_saving_a_profile_undoes_no_ban(zhou):
    phone = Phone.of(zhou)
    with mock.patch.object(
        User, "validate_constraints", side_effect=lambda **_: User.objects.update(is_active=False)
    ):
        phone.post("/accounts/profile/", {"nickname": "周叔"})
    assert list(User.objects.values_list("nickname", "is_active")) == [("周叔", False)]


@pytest.mark.parametrize(("path", "field"), [("delete", "password"), ("password", "old_password")])
def test_a_password_can_not_be_guessed_on_a_phone_that_is_logged_in(zhou, path, field):
    phone = Phone.of(zhou)
    with mock.patch("dtz_site.common.limits.time.time", return_value=1e9):
        pages = [phone.tap(f"/accounts/{path}/", **{field: "wrong"}).text for _try in range(11)]
    assert ["Too many tries" in page for page in pages] == [False] * 10 + [True]


@pytest.mark.parametrize("nickname", ["🤖小周", "\u200b 🤖️"])
def test_no_nickname_begins_as_a_bots_does(zhou, nickname):
    club = found_club(zhou)
    pages = [
        Phone().join(club, nickname),
        Phone.of(zhou).tap("/accounts/profile/", nickname=nickname),
        Phone.of(zhou).tap(
            f"{club.get_absolute_url()}members/{club.members.get().pk}/manage/", name=nickname
        ),
    ]
    assert all("Only a bot&#x27;s name begins" in page.text for page in pages)


@pytest.mark.parametrize("language", ["en", "zh-hans"])
def test_someone_who_practised_first_is_asked_for_a_name_when_she_meets_people(zhou, language):
    club, phone = found_club(zhou), Phone(headers={"Accept-Language": language})
    phone.tap("/rooms/practice/")
    practised, room = phone.user, start_match([zhou, None])
    for page in (club.get_absolute_url(), room.get_absolute_url(), "/rooms/new/", "/clubs/new/"):
        assert 'name="nickname"' in phone.get(page).text
    phone.join(club, "表妹")
    assert club.members.get(user=practised).name == "表妹"
    assert 'name="nickname"' not in phone.get("/rooms/new/").text


def test_a_link_that_has_been_replaced_is_no_way_back(database):
    granny, phone = create_guest("奶奶"), Phone()
    Phone.of(granny)
    phone.tap(recovery_path(granny))
    phone.tap("/accounts/phones/", end_others="")
    phone.tap("/accounts/logout/", forget="")
    assert phone.others == {granny}
