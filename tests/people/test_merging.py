from unittest import mock

import pytest
from django.db import OperationalError

from accounts.guests import create_guest, merge, recovery_path
from accounts.models import User
from games.clubs import membership
from games.competitions import entries
from games.models import ClubResult, Member, Player, Result, Seat
from tests.support import cups
from tests.support.phones import PASSWORD, Phone, as_admin
from tests.support.scenes import (
    ask,
    club_match,
    found_club,
    make_absent,
    quick_match,
    register,
    start_match,
    table_of,
    waiting_room,
)

pytestmark = pytest.mark.slow


@pytest.fixture
def guest(database):
    return create_guest("小周")


@pytest.fixture
def zhou(database):
    return register("老周", PASSWORD)


def holdings():
    models = (Player, Result, Seat, Member)
    return [
        User.objects.count(),
        *(list(model.objects.order_by("pk").values_list("user")) for model in models),
    ]


def test_the_page_shows_what_will_move_and_then_what_did(guest, zhou, people):
    club_match(found_club(people[0], guest), [guest, people[0]])
    room, phone, other = start_match([guest, None], ["5S 6S", "7D"]), Phone.of(guest), Phone.of(guest)
    before, question = holdings(), phone.log_in(zhou)
    moves = [
        "Matches: 2",
        f"A seat in room {room.number}",
        "A place in 周家, with its standings",
        "Other phones that will be logged out: 1",
    ]
    assert (question.context["moves"], holdings()) == (moves, before)
    for _tap in range(2):
        assert phone.merge(guest).context["moves"] == moves
    assert not User.objects.filter(pk=guest.pk).exists()
    assert (phone.user, phone.look().login.is_borrowed, other.user) == (zhou, False, None)
    assert phone.sees_cards_at(room)
    assert table_of(room).room.host_id == zhou.pk
    assert (zhou.results.count(), ClubResult.objects.filter(member__user=zhou).count()) == (1, 1)


@pytest.mark.parametrize("answer", [{}, {"merge": "someone who was here before"}])
def test_any_other_answer_keeps_both_for_good(guest, zhou, answer):
    phone = Phone.of(guest)
    phone.log_in(zhou)
    phone.tap("/accounts/merge/", **answer)
    phone.merge(guest)
    assert (phone.user, phone.others) == (zhou, {guest})


def test_an_account_takes_in_its_old_guest_by_her_link(guest, zhou):
    quick_match([guest, None])
    phone = Phone.of(zhou)
    phone.tap(recovery_path(guest))
    phone.merge(guest)
    assert (phone.user, phone.others, zhou.results.count()) == (zhou, set(), 1)


def stand_in(guest, zhou, other):
    room = start_match([zhou, other])
    make_absent(room, 0, 100)
    Phone.of(guest).post(room.get_absolute_url(), {"intent": "0"})
    ask(room, other, "vote", vote=table_of(room).vote.pk, agree=True)


def removed_from_a_room(removed, seated, host):
    room = waiting_room([host, removed, seated])
    ask(room, host, "remove", occupant=table_of(room).seat_of(removed.pk).pk)


def removed_from_a_club(removed, member, steward):
    membership.leave(found_club(steward, removed, member).members.get(user=removed), Member.Status.REMOVED)


def both_entered(guest, zhou, other):
    cups.organise(Phone.of(other), [guest, zhou])


TWO_PEOPLE = {
    "played each other": (lambda guest, zhou, _: quick_match([guest, zhou]), "sat at one table"),
    "are playing": (lambda guest, zhou, _: start_match([guest, zhou]), "sat at one table"),
    "are waiting": (lambda guest, zhou, _: waiting_room([guest, zhou]), "sat at one table"),
    "one stood in": (stand_in, "sat at one table"),
    "one club": (lambda guest, zhou, other: found_club(other, guest, zhou), "Both are members of 周家"),
    "one competition": (both_entered, "Both have entered"),
    "he was put out of a room": (
        lambda guest, zhou, host: removed_from_a_room(zhou, guest, host),
        "has removed",
    ),
    "she was put out of a club": (removed_from_a_club, "has turned one of them away"),
    "he was": (
        lambda guest, zhou, other: removed_from_a_club(zhou, guest, other),
        "has turned one of them away",
    ),
}


@pytest.mark.parametrize("when", ["before the question", "while it is open"])
@pytest.mark.parametrize("why", TWO_PEOPLE)
def test_two_who_can_not_be_one_keep_everything(guest, zhou, people, why, when):
    quick_match([guest, None])
    (happen, words), phone = TWO_PEOPLE[why], Phone.of(guest)
    if when == "while it is open":
        assert "same person" in phone.log_in(zhou).text
    happen(guest, zhou, people[0])
    before = holdings()
    told = phone.log_in(zhou).text if when == "before the question" else ""
    assert words in told + phone.merge(guest).text
    assert holdings() == before


@pytest.mark.parametrize("duplicate_is_an_account", [False, True])
def test_two_members_become_one_through_a_stewards_claim(guest, zhou, people, duplicate_is_an_account):
    duplicate = zhou if duplicate_is_an_account else create_guest("小周 2")
    club, phone = found_club(people[0], guest, duplicate), Phone.of(duplicate)
    for each in (guest, duplicate):
        club_match(club, [each, people[0]])
    Phone.of(people[0]).confirm(phone.claim(club, guest))
    goes, stays = (guest, zhou) if duplicate_is_an_account else (duplicate, guest)
    phone.carry_on(club)
    phone.merge(goes)
    assert (phone.user, club.members.count()) == (stays, 2)
    assert stays.results.count() == ClubResult.objects.filter(member__user=stays).count() == 2


def test_a_steward_does_not_swallow_a_member_on_her_own_word(guest, zhou):
    club, phone = found_club(zhou, guest), Phone.of(zhou)
    phone.confirm(phone.claim(club, guest))
    assert "Both are members" in phone.carry_on(club).text
    phone.merge(guest)
    assert club.members.count() == 2


def test_one_clubs_steward_does_not_speak_for_another_club(guest, zhou, people):
    club, phone = found_club(people[0], guest, zhou), Phone.of(zhou)
    found_club(people[1], guest, zhou, name="林家")
    Phone.of(people[0]).confirm(phone.claim(club, guest))
    assert "Both are members of 林家" in phone.carry_on(club).text


@pytest.mark.parametrize("asker_is_the_guest", [True, False])
def test_a_request_to_join_gives_way_to_the_membership(guest, zhou, people, asker_is_the_guest):
    asker, member = (guest, zhou) if asker_is_the_guest else (zhou, guest)
    club = found_club(people[0], member)
    type(club).objects.update(on_approval=True)
    membership.join(club.pk, asker)
    assert merge(guest, zhou).obstacle == ""
    assert club.members.get(user=zhou).is_in


def test_a_mute_and_a_removal_go_along_and_a_ban_stops_it(guest, zhou, people):
    club = found_club(people[0], guest)
    membership.leave(club.members.get(user=guest), Member.Status.REMOVED)
    room = waiting_room([people[0], guest, None])
    ask(room, people[0], "remove", occupant=table_of(room).seat_of(guest.pk).pk)
    as_admin("ban", guest)
    assert "banned" in merge(guest, zhou).obstacle
    as_admin("unban", guest)
    User.objects.filter(pk=guest.pk).update(is_muted=True)
    merge(guest, zhou)
    assert User.objects.get(pk=zhou.pk).is_muted
    assert table_of(room).visitor(zhou.pk).removed
    assert not membership.join(club.pk, zhou).is_in


def test_an_entry_and_an_office_go_along(guest, zhou):
    cup = cups.organise(Phone.of(guest), [])
    entries.enter(cup.pk, guest)
    merge(guest, zhou)
    cup.refresh_from_db()
    assert cup.organiser == cup.entrants.get().user == zhou


def test_a_merge_that_fails_at_its_last_step_moves_nothing(guest, zhou, people):
    club_match(found_club(people[0], guest), [guest, people[0]])
    room, phone = start_match([guest, None]), Phone.of(guest, raise_request_exception=False)
    phone.log_in(zhou)
    before = holdings()
    with mock.patch.object(User, "delete", side_effect=OperationalError):
        assert phone.merge(guest).status_code == 503
    assert holdings() == before
    phone.hand_back()
    assert phone.sees_cards_at(room)


def test_a_guest_who_logs_out_before_logging_in_is_asked_too(guest, zhou):
    phone = Phone.of(guest)
    phone.tap("/accounts/logout/")
    assert "same person" in phone.log_in(zhou).text


def test_the_steward_is_told_that_her_yes_allows_a_merge(guest, zhou, people):
    club = found_club(people[0], guest, zhou)
    Phone.of(zhou).claim(club, guest)
    assert "it can also merge" in Phone.of(people[0]).get(club.get_absolute_url()).text
