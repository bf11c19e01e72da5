import re

import pytest
from django.test import Client
from django.urls import reverse

from accounts.guests import create_guest, delete_unused_guests
from accounts.models import User
from dtz_site.common import limits
from games.clubs import membership
from games.models import Club, Member
from games.refusals import Code
from tests.support.scenes import (
    client_of,
    club_match,
    found_club,
    later,
    refused,
    table_of,
    tap,
)

HTMX = {"HX-Request": "true"}
FOUNDING = {"name": "周家", "nickname": "二姨", "mode": "three_decks", "players": "3", "must_beat": "on"}


def address(club, name="club", *arguments):
    return reverse(name, args=[club.key, *arguments])


def names(club):
    return [str(member) for member in club.members.current()]


def is_inside(client, club):
    return 'data-testid="club-play"' in client.get(address(club), follow=True).text


def test_a_guest_founds_a_club_once_however_often_the_form_is_sent(database):
    client = Client()
    client.cookies["zone"] = "Europe/Berlin"
    first, again = (client.post("/clubs/new/", FOUNDING)["Location"] for _tap in range(2))
    club = Club.objects.get()
    assert first == again == address(club)
    assert re.fullmatch("[0-9a-f]{24}", club.key)
    assert (club.time_zone, str(club.members.stewards().get())) == ("Europe/Berlin", "二姨")
    room = tap(club, User.objects.get())
    assert (room.rules["must_beat"], room.rules["players"], room.public) == (True, 3, False)
    assert client.get("/").text.index("周家") < client.get("/").text.index("Make a room")


@pytest.mark.parametrize("name", ["", " \u200b", "家" * 31])
def test_a_bad_name_makes_neither_club_nor_guest(database, name):
    page = Client().post("/clubs/new/", {**FOUNDING, "name": name})
    assert list(page.context["form"].errors) == ["name"]
    assert not Club.objects.exists()
    assert not User.objects.exists()


def test_a_nickname_is_enough_and_opening_the_link_joins_nobody(people):
    club, client = found_club(people[0]), Client()
    assert not is_inside(client, club)
    assert not is_inside(client_of(people[1]), club)
    for _tap in range(2):
        client.post(address(club), {"nickname": "奶奶"})
    assert is_inside(client, club)
    assert names(club) == ["二姨", "奶奶"]


def test_a_name_that_is_there_already_is_asked_about(people):
    club, client = found_club(create_guest("奶奶")), Client()
    assert "Is that you?" in client.post(address(club), {"nickname": "奶 奶"}).text
    assert names(club) == ["奶奶"]
    client.post(address(club), {"nickname": "奶奶", "someone_else": ""})
    assert names(club) == ["奶奶", "奶奶 2"]


@pytest.mark.parametrize(("button", "is_let_in"), [("admit", True), ("decline", False)])
def test_on_approval(people, button, is_let_in):
    club, steward, newcomer = found_club(people[0]), client_of(people[0]), Client()
    room = tap(club, people[0])
    steward.post(address(club, "club_settings"), {"name": "周家", "time_zone": "UTC", "on_approval": "on"})
    newcomer.post(address(club), {"nickname": "奶奶"})
    assert not is_inside(newcomer, club)
    assert newcomer.get(address(club), headers=HTMX).status_code == 204
    assert table_of(room).room.knocking == "奶奶"
    assert "1 waiting for your answer" in steward.get("/").text
    answer = {button: club.members.get(name="奶奶").pk}
    steward.post(address(club, "club_answer"), answer)
    assert "answered already" in steward.post(address(club, "club_answer"), answer, follow=True).text
    assert newcomer.get(address(club), headers=HTMX)["HX-Refresh"] == "true"
    assert is_inside(newcomer, club) == is_let_in
    assert table_of(room).room.knocking == ""


def test_whoever_was_removed_needs_approval_even_where_others_do_not(people):
    club, removed = found_club(*people[:2]), client_of(people[1])
    client_of(people[0]).post(address(club, "club_manage", club.members.last().pk), {"remove": ""})
    assert "has removed you" in removed.get(address(club)).text
    for step in ("club", "club_leave", "club"):
        removed.post(address(club, step))
        assert not is_inside(removed, club)


def test_outsiders_see_no_match_table_or_standing(people):
    club = found_club(*people[:2])
    match, room = club_match(club, people[:2]), tap(club, people[0])
    parts = ("", "record.json", "replay/", "picture/", "review/")
    pages = [f"{match.get_absolute_url()}{part}" for part in parts]
    pages += [f"{room.get_absolute_url()}{part}" for part in ("", "poll/", "club/", "last-trick/")]
    pages += [
        address(club, name) for name in ("club", "club_live", "club_matches", "club_picture", "club_members")
    ]
    pages += [address(club, "club_member", club.members.first().pk), "/", "/rooms/"]
    for outsider in (Client(), client_of(people[2])):
        for page in pages:
            text = outsider.get(page, follow=True).text
            assert not re.search("二姨|老周|4e8c", text), page
            assert page.startswith("/c/") or club.key not in text, page
        for intent in ("sit", "watch", "next", "0"):
            assert (
                outsider.post(room.get_absolute_url(), {"nickname": "外人", "intent": intent}).status_code
                == 403
            )
        assert outsider.post(f"{match.get_absolute_url()}play-on/").status_code == 403
    membership.join(club.pk, people[2])
    assert "老周" in client_of(people[2]).get(match.get_absolute_url()).text


def test_a_replaced_link_leads_only_members_on(people):
    club, steward, member = found_club(*people[:2]), client_of(people[0]), client_of(people[1])
    for _tap in range(2):
        steward.post(address(club, "club_link"), {"leaked": club.key})
    renewed = Club.objects.get()
    assert renewed.former_keys == [club.key]
    assert member.get(address(club))["Location"] == address(renewed)
    assert member.get(address(club, "club_live"), headers=HTMX)["HX-Redirect"] == address(renewed)
    assert (
        member.post(address(club, "club_play"), {"rule_set": club.rule_sets.get().pk})["Location"][:3]
        == "/r/"
    )
    for outsider in (Client(), client_of(people[2])):
        for name in ("club", "club_claim", "club_manifest"):
            assert outsider.get(address(club, name)).status_code == 404
        assert outsider.post(address(club), {"nickname": "外人"}).status_code == 404


def test_a_stewards_name_for_someone_reaches_the_table_and_outranks_a_new_nickname(people):
    club, steward = found_club(*people[:3], players=4), client_of(people[0])
    room = [tap(club, person) for person in people[1:3]][-1]
    manage = address(club, "club_manage", club.members.get(user=people[1]).pk)
    assert "Someone else in the club" in steward.post(manage, {"name": "小林"}).text
    steward.post(manage, {"name": "姨父"})
    for person in people[1:3]:
        client_of(person).post("/accounts/profile/", {"nickname": f"新{person.name}"})
    assert [seat.name for seat in table_of(room).seats] == names(club)[1:] == ["姨父", "新小林"]


def test_the_notice_and_every_name_stay_text(people):
    club, steward = found_club(people[0], create_guest("<i>人")), client_of(people[0])
    typed = {"name": '"><i>家', "notice": "<i>八点\r\n\r\n开打\u202e", "time_zone": "Asia/Tokyo"}
    steward.post(address(club, "club_settings"), typed)
    steward.post(address(club, "club_rules", club.rule_sets.get().pk), {**FOUNDING, "name": "<i>老规矩"})
    assert Club.objects.get().notice == "<i>八点\n开打"
    pages = ("club", "club_members", "club_settings", "club_claim", "club_picture", "club_matches")
    for page in ("/", *(address(club, name) for name in pages)):
        assert "<i>" not in steward.get(page).text, page
    assert "&lt;i&gt;八点<br>开打" in steward.get(address(club)).text
    assert "八点" not in Client().get(address(club)).text


@pytest.mark.parametrize("how", ["deletes the account", "leaves", "is banned"])
def test_a_club_outlives_its_founder(people, how):
    club, founder = found_club(*people[:3]), people[0]
    with refused(Code.LAST_STEWARD):
        membership.set_steward(club.members.first(), on=False)
    if how == "leaves":
        client_of(founder).post(address(club, "club_leave"))
    elif how == "is banned":
        founder.is_active = False
        founder.save()
    else:
        founder.delete()
    assert [str(each) for each in club.members.stewards()] == ["老周"]
    assert table_of([tap(club, person) for person in people[1:3]][-1]).playing


def test_a_members_guest_is_never_cleaned_away(database):
    stays, left = create_guest("奶奶"), create_guest("路人")
    club = found_club(stays, left)
    membership.leave(club.members.get(user=left))
    with later(3000 * 24 * 3600):
        delete_unused_guests()
    assert list(User.objects.all()) == [stays]


@pytest.mark.parametrize(
    ("limit", "words"),
    [
        ("MEMBERS_A_CLUB", "all the 1 members"),
        ("CLUBS_A_USER", "already in 1 clubs"),
        ("REQUESTS_A_CLUB", "Too many"),
    ],
)
def test_limits(people, monkeypatch, limit, words):
    club = found_club(people[0])
    found_club(people[1])
    if limit == "REQUESTS_A_CLUB":
        Club.objects.update(on_approval=True)
        membership.join(club.pk, people[2])
    monkeypatch.setattr(limits, limit, 1)
    assert words in client_of(people[1]).post(address(club), follow=True).text
    assert not Member.objects.filter(club=club, user=people[1]).exists()
