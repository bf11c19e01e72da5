import pytest

from accounts.guests import create_guest, delete_unused_guests, recovery_path
from accounts.models import Login, User
from accounts.phones import delete_lapsed, logged_in_ids
from games.clubs import membership
from games.models import NameClaim
from tests.support.phones import PASSWORD, Phone
from tests.support.scenes import (
    ask,
    club_match,
    found_club,
    later,
    register,
    start_match,
    table_of,
    tap,
    waiting_room,
)

pytestmark = pytest.mark.slow


@pytest.fixture
def owner(database):
    return create_guest("小明")


@pytest.fixture
def granny(database):
    return create_guest("奶奶")


@pytest.fixture
def club(owner, granny):
    return found_club(owner, granny)


@pytest.fixture
def phone(owner, club):
    return Phone.of(owner)


def borrow(phone, club, granny, way):
    if way == "a newcomer":
        phone.lend()
        phone.join(club, "表妹")
    elif way == "picked by a steward":
        phone.lend(club, to=granny)
    elif way == "by her link":
        phone.lend()
        phone.tap(recovery_path(granny))
    elif way == "by her link, with no lending first":
        phone.tap(recovery_path(granny))
    else:
        phone.log_in(register("大伯", PASSWORD))
    return phone.user


WAYS = [
    "a newcomer",
    "picked by a steward",
    "by her link",
    "by her link, with no lending first",
    "by a password",
]


@pytest.mark.parametrize("way", WAYS)
def test_nothing_of_the_borrower_stays_and_the_owner_is_back(phone, club, owner, granny, way):
    borrower = borrow(phone, club, granny, way)
    assert borrower not in (None, owner)
    room, during = start_match([borrower, None]), phone.twin()
    pages = ("/accounts/profile/", room.get_absolute_url(), "/history/")
    assert [link for page in pages for link in phone.recovery_links(page)] == []
    assert "no-store" in phone.get("/history/")["Cache-Control"]
    links = [
        *phone.recovery_links("/accounts/hand-back/"),
        *([recovery_path(borrower)] if "link" in way else []),
    ]

    assert "This phone is 小明&#x27;s again" in phone.hand_back().text
    assert (phone.user, phone.others, phone.sees_cards_at(room)) == (owner, set(), False)
    assert (during.user, logged_in_ids([during.session_key])) == (None, {})
    with later(25 * 3600):
        delete_lapsed()
    assert not borrower.logins.exists()
    assert [link for link in links if Phone().post(link).status_code != 404] == []


@pytest.mark.parametrize("by", ["the button", "his link", "his name"])
def test_giving_the_phone_back_never_merges(phone, club, owner, granny, by):
    phone.lend(club, to=granny)
    if by == "his name":
        assert "Give the phone back to" in phone.switch_to(owner).text
    page = phone.tap(recovery_path(owner), merge="奶奶") if by == "his link" else phone.hand_back()
    assert "same person" not in page.text
    phone.merge(granny)
    assert (phone.user, User.objects.count()) == (owner, 2)


def test_a_newcomer_takes_her_name_to_her_own_phone_before_giving_it_back(phone, club, granny):
    borrower, own = borrow(phone, club, granny, "a newcomer"), Phone()
    (link,) = phone.recovery_links("/accounts/hand-back/")
    own.tap(link)
    assert phone.recovery_links("/accounts/hand-back/") == []
    phone.hand_back()
    assert own.user == borrower


def test_a_borrower_who_stays_shares_the_phone_until_she_ends_it_from_her_own(phone, club, owner, granny):
    phone.lend(club, to=granny)
    assert "Who is playing now?" in phone.stay().text
    for person, other in ((owner, granny), (granny, owner), (owner, granny)):
        phone.switch_to(person)
        assert (phone.user, phone.others) == (person, {other})
    Phone.of(granny).tap("/accounts/phones/", end_others="")
    assert "no longer knows" in phone.switch_to(granny).text
    assert (phone.user, phone.others) == (owner, set())


def test_only_so_many_share_a_phone(phone, club, granny, monkeypatch):
    monkeypatch.setattr("accounts.phone_views.OWNERS_A_PHONE", 1)
    phone.lend(club, to=granny)
    assert "Up to 1 players" in phone.stay().text
    assert phone.look().login.is_borrowed


@pytest.mark.parametrize("step", ["lend", "come in", "hand back"])
def test_an_answer_that_is_lost_or_a_second_tap_loses_no_owner(phone, club, owner, granny, step):
    steps = {
        "lend": lambda each: each.post("/accounts/lend/"),
        "come in": lambda each: each.post(recovery_path(granny)),
        "hand back": lambda each: each.post("/accounts/hand-back/"),
    }
    for name, take in steps.items():
        if name == step:
            take(phone.twin())
        take(phone)
    assert (phone.user, phone.others) == (owner, set())


def test_a_phone_that_is_lent_twice_asks_nothing_about_itself(phone, club, granny):
    hers = Phone.of(granny)
    for loan in (1, 2):
        with later(3600 * loan):
            assert 'data-testid="other-phone"' not in phone.lend(club, to=granny).text
            phone.answer(NameClaim.objects.earliest("pk"), is_me=False)
            assert phone.user == granny
            phone.hand_back()
    assert hers.user == granny


def test_a_lender_who_is_no_steward_needs_one(club, owner, granny):
    uncle = create_guest("大伯")
    membership.join(club.pk, uncle)
    phone = Phone.of(uncle)
    assert "Waiting for a steward" in phone.lend(club, to=granny).text
    assert phone.user is None
    phone.hand_back()
    assert 'data-testid="confirm-name"' not in Phone.of(owner).get(club.get_absolute_url()).text


def test_a_member_with_a_password_gives_it(phone, club):
    uncle = register("大伯", PASSWORD)
    membership.join(club.pk, uncle)
    assert phone.lend(club, to=uncle).request["PATH_INFO"] == "/accounts/login/"
    assert "same person" not in phone.log_in(uncle).text


@pytest.mark.parametrize("page", ["signup", "delete", "phones", "export"])
def test_whoever_holds_a_borrowed_phone_can_not_take_over_its_guest(phone, club, granny, page):
    phone.lend(club, to=granny)
    typed = {"username": "mine", "password1": PASSWORD, "password2": PASSWORD, "end_others": ""}
    assert phone.tap(f"/accounts/{page}/", **typed).status_code == 403
    phone.log_in(register("别人", PASSWORD))
    phone.merge(granny)
    assert User.objects.get(pk=granny.pk).username == granny.username


def test_the_only_steward_who_logs_out_for_a_newcomer_keeps_her_club(phone, club, owner):
    phone.tap("/accounts/logout/", forget="")
    assert phone.user is None
    phone.join(club, "表妹")
    phone.hand_back()
    assert "You are a steward" in phone.get(club.get_absolute_url()).text


def test_a_lender_is_not_cleaned_away_during_the_loan(database):
    lender = create_guest("小明")
    Phone.of(lender).lend()
    with later(30 * 24 * 3600):
        delete_unused_guests()
    assert Login.objects.get().user == lender


@pytest.mark.parametrize("has_a_tablet", [False, True])
def test_a_borrowers_tap_does_not_deal_in_the_owner(phone, club, owner, granny, has_a_tablet):
    if has_a_tablet:
        Phone.of(owner)
    tap(club, owner)
    phone.lend(club, to=granny)
    table = table_of(tap(club, granny))
    assert (table.playing, bool(table.seat_of(owner.pk))) == (False, has_a_tablet)


def test_nor_does_a_host_start_with_someone_who_has_lent_her_phone(phone, owner, granny):
    room = waiting_room([granny, owner])
    ask(room, owner, "ready", on=True)
    phone.lend()
    assert ask(room, granny, "start")["code"] == "not_ready"


def test_both_keep_their_matches(phone, club, owner, granny):
    club_match(club, [owner, granny])
    phone.lend(club, to=granny)
    phone.hand_back()
    assert [person.results.count() for person in (owner, granny)] == [1, 1]


def test_a_borrowed_phone_neither_answers_for_her_nor_makes_a_token(phone, club, owner, granny):
    phone.lend(club, to=granny)
    own = Phone()
    with later(600):
        claim = own.claim(club, granny)
        Phone.of(owner).confirm(claim)
        own.carry_on(club)
        assert 'data-testid="other-phone"' not in phone.answer(claim, is_me=False).text
        assert own.user == granny
    phone.log_in(register("大伯", PASSWORD))
    assert phone.tap("/accounts/programs/", intent="token", name="x", scope="read").status_code == 403


@pytest.mark.parametrize("until", ["she says yes", "two days pass"])
def test_a_steward_who_stays_as_a_guest_can_not_lock_her_out(phone, club, granny, until):
    hers = Phone.of(granny)
    with later(600):
        phone.lend(club, to=granny)
        phone.stay()
        assert [phone.sign_up("mine").status_code, phone.tap("/accounts/delete/").status_code] == [403, 403]
        assert "let another phone play as" in hers.get("/").text
        if until == "she says yes":
            hers.answer(NameClaim.objects.get(), is_me=True)
    with later(601 if until == "she says yes" else 49 * 3600):
        phone.sign_up("nainai")
        assert not phone.user.is_guest


def test_a_borrower_whose_answer_was_lost_is_one_tap_away(phone, club, granny):
    phone.lend()
    phone.twin().post(club.get_absolute_url(), {"nickname": "表妹"})
    cousin = User.objects.get(nickname="表妹")
    assert 'name="login"' in phone.get(club.get_absolute_url()).text
    phone.switch_to(cousin)
    assert phone.user == cousin


def test_giving_back_says_who_and_what_would_be_left_behind(phone, club, granny):
    Phone.of(granny)
    borrow(phone, club, granny, "a newcomer")
    phone.tap(recovery_path(granny))
    start_match([granny, None])
    page = phone.get("/accounts/hand-back/").text
    assert all(words in page for words in ("It will also forget", "in the middle of a match", "only-here"))


def test_an_owner_who_logs_in_again_is_no_borrower(database, granny):
    uncle = register("大伯", PASSWORD)
    phone = Phone.of(uncle)
    phone.tap(recovery_path(granny))
    phone.stay()
    phone.switch_to(uncle)
    phone.tap("/accounts/logout/")
    phone.log_in(uncle)
    assert (phone.look().login.is_borrowed, phone.others) == (False, {granny})
