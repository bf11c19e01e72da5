"""A ban, a mute, a removal and a need for approval hold everywhere, and at once."""

from contextlib import suppress
from unittest import mock

import pytest
from django.core.cache import cache
from redis import RedisError

from accounts.guests import create_guest, recovery_path
from accounts.models import User
from games.clubs import membership, tables
from games.competitions import entries
from games.models import Club, Member
from games.refusals import Code, Refused
from games.table import actions
from tests.support import cups
from tests.support.api import Program, bot
from tests.support.phones import PASSWORD, Phone, as_admin
from tests.support.scenes import (
    ask,
    club_match,
    found_club,
    make_absent,
    quick_match,
    refused,
    register,
    start_match,
    table_of,
    tap,
    waiting_room,
)

pytestmark = pytest.mark.slow


@pytest.fixture
def troll(database):
    return create_guest("捣乱")


def end_access(how, club, user):
    if how == "banned":
        as_admin("ban", user)
    elif how == "deleted":
        User.objects.get(pk=user.pk).delete()
    else:
        membership.leave(club.members.get(user=user), Member.Status(how))


ENDINGS = ["removed", "left", "banned", "deleted"]


@pytest.mark.parametrize("how", ENDINGS)
@pytest.mark.parametrize("place", ["watching a competition", "in line", "asking for a seat", "playing"])
def test_no_place_at_a_clubs_table_outlasts_access(people, troll, place, how):
    club, phone = found_club(*people[:3], troll), Phone.of(troll)
    if place == "watching a competition":
        cup = cups.organise(Phone.of(people[0]), people[1:3], club=club.pk, spectators="on", chat="on")
        cups.press(Phone.of(people[0]), cup, start=1)
        room = cups.live_rooms()[0]
    else:
        room = [tap(club, each) for each in (troll if place == "playing" else people[2], people[1])][-1]
    make_absent(room, 0, 100)
    intent = {"in line": "next", "asking for a seat": "0"}.get(place, "watch")
    phone.post(room.get_absolute_url(), {"intent": intent})
    table = table_of(room)
    assert table.member(troll.pk) or table.vote.proposer_id == troll.pk

    end_access(how, club, troll)
    table = table_of(room)
    assert (table.member(troll.pk), table.vote, table.line) == (None, None, [])
    assert '"gone":true' in phone.get(f"{room.get_absolute_url()}poll/").text
    with pytest.raises(Refused):
        actions.perform(room.pk, troll.pk, actions.Say("还在"))


@pytest.mark.parametrize("how", ENDINGS)
def test_a_tap_that_was_on_its_way_gets_no_seat_entry_or_membership(people, troll, how):
    club = found_club(*people[:2], troll)
    cup, code = cups.organise(Phone.of(people[0]), [], club=club.pk), Code.MEMBERS_ONLY
    end_access(how, club, troll)
    if how in ("banned", "deleted"):
        code = Code.SHUT_OUT
        with refused(code):
            membership.join(found_club(people[2]).pk, troll)
    with refused(code):
        tables.play(troll, club.rule_sets.get())
    with refused(code):
        entries.enter(cup.pk, troll)
    room = tap(club, people[0])
    with refused(code):
        actions.perform(room.pk, troll.pk, actions.Sit())


def test_leaving_does_not_undo_a_removal_that_came_first(people, troll):
    member = found_club(people[0], troll).members.get(user=troll)
    membership.leave(member, Member.Status.REMOVED)
    membership.leave(member)
    assert not membership.join(member.club_id, troll).is_in


@pytest.mark.parametrize("first", ["nothing", "logs out", "loses the session", "had lent it"])
def test_nobody_new_begins_on_a_banned_players_phone(people, troll, first):
    room, club, phone = (
        waiting_room([people[0], troll, None]),
        found_club(people[0], create_guest("奶奶")),
        Phone.of(troll),
    )
    if first == "had lent it":
        phone.lend()
    as_admin("ban", troll)
    if first == "logs out":
        phone.tap("/accounts/logout/")
    elif first == "loses the session":
        del phone.cookies["sessionid"]
    before = User.objects.count()
    pages = [
        phone.tap(room.get_absolute_url(), nickname="新人", intent="sit"),
        phone.join(club, "新人"),
        phone.tap("/rooms/practice/"),
        phone.sign_up("xinren"),
        phone.tap(f"{club.get_absolute_url()}me/", member=club.members.last().pk),
    ]
    assert all("nobody new can begin" in page.text for page in pages)
    assert User.objects.count() == before
    as_admin("unban", troll)
    assert "nobody new can begin" not in phone.join(club, "新人").text


def test_the_owner_gets_her_phone_back_from_a_borrower_who_is_banned(people):
    phone = Phone.of(people[0])
    phone.lend()
    phone.tap("/rooms/practice/")
    as_admin("ban", phone.user)
    phone.hand_back()
    assert phone.user == people[0]
    phone.lend()
    assert "nobody new can begin" in phone.tap("/rooms/practice/").text


def test_a_borrowers_removal_does_not_keep_the_owner_out(people, troll):
    room, phone = waiting_room([people[0], troll]), Phone.of(people[1])
    phone.tap(recovery_path(troll))
    ask(room, people[0], "remove", occupant=table_of(room).seat_of(troll.pk).pk)
    phone.hand_back()
    phone.tap(room.get_absolute_url(), intent="sit")
    assert table_of(room).seat_of(people[1].pk)


@pytest.mark.parametrize("way", ["a nickname", "a sign-up"])
@pytest.mark.parametrize("by", ["logout", "lend"])
def test_a_new_name_on_the_same_phone_sheds_no_mute_or_removal(people, by, way):
    troll = register("捣乱", PASSWORD)
    club, room, phone = (
        found_club(people[0], troll),
        waiting_room([people[0], troll], public=True),
        Phone.of(troll),
    )
    User.objects.filter(pk=troll.pk).update(is_muted=True)
    end_access("removed", club, troll)
    ask(room, people[0], "remove", occupant=table_of(room).seat_of(troll.pk).pk)
    phone.tap(f"/accounts/{by}/")
    if way == "a sign-up":
        phone.sign_up("xinren")
    assert 'data-testid="asked"' in phone.join(club, "新人").text
    assert "The host has removed" in phone.tap(room.get_absolute_url(), intent="sit").text
    phone.tap("/rooms/quick/")
    assert (phone.user.is_muted, table_of(room).member(phone.user.pk)) == (True, None)


@pytest.mark.parametrize("was", ["nothing", "left", "removed"])
def test_a_request_that_is_taken_back_leaves_things_as_they_were(people, troll, was):
    club, phone = found_club(people[0], *([] if was == "nothing" else [troll])), Phone.of(troll)
    if was != "nothing":
        end_access(was, club, troll)
    Club.objects.update(on_approval=True)
    phone.join(club)
    assert "You have taken your request back" in phone.tap(f"{club.get_absolute_url()}leave/").text
    assert "not approved" not in phone.get(club.get_absolute_url()).text
    assert [each.status for each in club.members.filter(user=troll)] == ([] if was == "nothing" else [was])


class TestAClubThatEveryoneHasLeft:
    @pytest.fixture(params=["left", "banned", "deleted"])
    def club(self, request, people, troll):
        club = found_club(*people[:2], troll)
        self.match = club_match(club, people[:2])
        Club.objects.update(notice="周六在 302", on_approval=True)
        membership.join(club.pk, people[2])
        end_access("removed", club, troll)
        end_access("left", club, people[1])
        end_access(request.param, club, people[0])
        return club

    def test_it_answers_strangers_askers_and_the_removed_and_shows_them_nothing(self, club, people, troll):
        before = User.objects.count()
        for phone in (Phone(), Phone.of(people[2]), Phone.of(people[3]), Phone.of(troll)):
            assert phone.get(club.get_absolute_url(), headers={"HX-Request": "true"})["HX-Refresh"]
            page = phone.join(club, "路人").text
            assert ("Everyone has left this club" in page, "302" in page) == (True, False)
            assert phone.get(self.match.get_absolute_url()).status_code == 403
        assert User.objects.count() == before
        with refused(Code.CLUB_EMPTY):
            membership.join(club.pk, people[3])

    def test_a_former_member_reopens_it_and_finds_the_request(self, club, people):
        page = Phone.of(people[1]).join(club).text
        assert all(words in page for words in ("You are a steward", "302", 'data-testid="admit"'))

    def test_so_does_the_admin_and_only_while_it_has_no_steward(self, club):
        assert "is open again" in as_admin("reopen", club).text
        assert club.members.stewards().get().user.is_superuser
        assert "has a steward" in as_admin("reopen", club).text


def test_a_club_with_no_past_and_nobody_to_come_back_starts_afresh(people):
    club = found_club(people[0])
    Club.objects.update(on_approval=True, notice="周六在 302")
    membership.join(club.pk, people[1])
    people[0].delete()
    assert membership.join(club.pk, people[1]).is_steward
    assert Club.objects.get().notice == ""


@pytest.mark.parametrize("failing", [("add", "get", "incr"), ("add", "incr")], ids=["down", "full"])
def test_a_limit_that_can_not_count_stops_guessing_and_nothing_else(people, failing):
    club, private = found_club(*people[:2], create_guest("奶奶")), start_match([people[0], None])
    at_club, public = tap(club, people[0]), waiting_room([people[0]], public=True)
    seated, member, stranger = (Phone.of(each) for each in people[:3])
    with mock.patch.multiple(cache, **dict.fromkeys(failing, mock.Mock(side_effect=RedisError))):
        guesses = [stranger.get(f"/r/{number}/") for number in (private.number, at_club.number, "000000")]
        guesses += [
            stranger.get(f"/rules/?room={private.number}"),
            stranger.tap("/accounts/delete/", password="x"),
        ]
        guesses += [stranger.tap(f"{club.get_absolute_url()}me/", member=club.members.last().pk)]
        assert {(each.status_code, "be checked just now" in each.text) for each in guesses} == {(503, True)}
        for phone, room in ((seated, private), (member, at_club), (stranger, public)):
            assert phone.get(room.get_absolute_url()).status_code == 200
        assert ask(private, people[0], "say", text="还在")["done"]


@pytest.mark.parametrize("hosts_are_there", [False, True])
def test_rooms_that_their_hosts_have_left_do_not_hold_a_bot(people, monkeypatch, hosts_are_there):
    monkeypatch.setattr("dtz_site.common.limits.OPEN_ROOMS_A_USER", 2)
    robo = bot("robo", people[0]).user
    *earlier, own = (waiting_room([host]) for host in (people[1], people[2], people[0]))
    for room, seconds in zip(earlier, (30, 60), strict=True):
        actions.perform(room.pk, room.host_id, actions.Invite("robo"))
        if not hosts_are_there:
            make_absent(room, 0, seconds)
    with suppress(Refused):
        actions.perform(own.pk, people[0].pk, actions.Invite("robo"))
    sits = [bool(table_of(room).seat_of(robo.pk)) for room in (*earlier, own)]
    assert sits == [True, hosts_are_there, not hosts_are_there]


def test_only_its_owner_lists_a_bots_matches(people):
    robo = bot("robo", people[0]).user
    key, owner = quick_match([robo, people[1]]).key, Phone.of(people[0])
    assert f"/history/?bot={robo.pk}" in owner.get("/accounts/programs/").text
    for page in (f"/history/?bot={robo.pk}", f"/history/export.csv?bot={robo.pk}"):
        assert key in owner.get(page).text
        assert Phone.of(people[2]).get(page).status_code == 404
    for path in ("me/matches?bot=robo", "me/records?bot=robo"):
        assert key in Program(people[0]).client.get(f"/api/v1/{path}").getvalue().decode()
        assert Program(people[2]).client.get(f"/api/v1/{path}").status_code == 404
