"""叫人: who hears a call, what it says, the answers, and the link that seats her."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.guests import create_guest, delete_user, merge
from accounts.models import User
from dtz_site.common import limits
from games.clubs import membership, news, ringing
from games.models import Call, Member, Preferences
from games.refusals import Code
from tests.support.scenes import (
    ask,
    client_of,
    found_club,
    later,
    play,
    play_out,
    register,
    start_match,
    table_of,
    tap,
)


@pytest.fixture
def club(people):
    return found_club(*people, players=4)


@pytest.fixture
def room(club, people):
    return tap(club, people[0])


def called(people):
    return [person.name for person in people if person.pk in ringing.rings_for([each.pk for each in people])]


def shown_to(person, language="zh-hans"):
    return client_of(person).get("/news/call/", headers={"Accept-Language": language}).text.strip()


def answer(club, person, said):
    return client_of(person).post("/news/call/", {"club": club.key, "said": said})


def link(club, room):
    return f"/c/{club.key}/t/{room.number}/"


def waiting_room_of(room, person):
    return client_of(person).get(room.get_absolute_url()).text


def test_a_call_says_who_and_how_many_until_the_table_is_full(club, room, people):
    stranger = register("路人")
    assert ask(room, people[0], "call")["done"]
    assert called([*people, stranger]) == ["老周", "小林", "大伯", "表妹"]
    assert "二姨</bdi>叫您，一缺三" in shown_to(people[4])
    assert shown_to(stranger) == shown_to(None) == ""
    for person in people[1:3]:
        assert client_of(person).post(link(club, room))["Location"] == room.get_absolute_url()
    assert (called(people), "三缺一" in shown_to(people[4])) == (["大伯", "表妹"], True)
    tap(club, people[3])
    assert (called(people), Call.objects.count()) == ([], 0)


@pytest.mark.parametrize("how", ["bots", "everyone leaves", "time"])
def test_other_ends_of_a_call(club, room, people, how):
    ask(room, people[0], "call")
    if how != "time":
        ask(room, people[0], "leave" if "leaves" in how else "fill-with-bots", level="normal")
    with later(1801 if how == "time" else 0):
        assert called(people) == []


def test_a_call_goes_on_for_whoever_still_waits(club, room, people):
    ask(room, people[0], "call")
    tap(club, people[1])
    ask(room, people[0], "leave")
    assert "老周</bdi>叫您" in shown_to(people[2])


def test_one_member_is_called_alone_and_not_twice_in_a_minute(club, room, people):
    member = club.members.get(user=people[2]).pk
    assert ask(room, people[0], "call", member=member)["done"]
    assert called(people) == ["小林"]
    assert ask(room, people[0], "call", member=member)["code"] == Code.CALLED_JUST_NOW
    outsider = found_club(register("路人")).members.get().pk
    assert ask(room, people[0], "call", member=outsider)["code"] == Code.STALE
    with later(61):
        assert ask(room, people[0], "call", member=member)["done"]


def test_leaving_and_sitting_again_does_not_escape_the_limit(club, people, monkeypatch):
    monkeypatch.setattr(limits, "CALLS", limits.Limit("calls", most=2, seconds=10**9))
    codes = []
    for _try in range(3):
        room = tap(club, people[0])
        codes.append((ask(room, people[0], "call").get("code"), len(called(people))))
        ask(room, people[0], "leave")
    assert codes == [(None, 4), (None, 4), (Code.TOO_MANY_CALLS, 0)]


def test_the_table_shows_each_answer_and_later_rings_again(club, room, people):
    ask(room, people[0], "call")
    for person, said in zip(people[1:4], ("coming", "later", "not_today"), strict=True):
        answer(club, person, said)
    page = waiting_room_of(room, people[0])
    for words in ("老周</bdi></b>: On my way", "小林</bdi></b>: In 10 min", "大伯</bdi></b>: Not today"):
        assert words in page
    assert called(people) == ["老周", "表妹"]
    with later(601):
        assert called(people) == ["老周", "小林", "表妹"]


def test_not_today_holds_for_the_next_table_but_not_for_a_call_by_name_or_tomorrow(club, room, people):
    ask(room, people[0], "call")
    answer(club, people[1], "not_today")

    def from_a_new_table(**fields):
        ask(tap(club, people[0]), people[0], "leave")
        ask(tap(club, people[0]), people[0], "call", **fields)
        return "老周" in called(people)

    assert not from_a_new_table()
    assert "Not today" in waiting_room_of(tap(club, people[0]), people[0])
    assert from_a_new_table(member=club.members.get(user=people[1]).pk)
    with later(24 * 3600):
        assert from_a_new_table()


def test_silence_and_its_end(club, room, people):
    ask(room, people[0], "call")
    answer(club, people[1], "silence")
    assert "老周" not in called(people)
    assert "has switched calls off" in client_of(people[0]).get(f"/r/{room.number}/members/").text
    assert "hear-calls" in client_of(people[1]).get(club.get_absolute_url()).text
    client_of(people[1]).post(f"/c/{club.key}/hear-calls/")
    ask(room, people[0], "leave")
    ask(tap(club, people[0]), people[0], "call")
    assert "老周" in called(people)
    Preferences.objects.filter(user=people[1]).update(sound=False)
    assert "data-silent" in shown_to(people[1])


def test_a_match_with_people_is_left_alone_and_one_with_bots_is_kept(club, room, people):
    with_people, with_bots = start_match(people[1:3]), start_match([people[3], None])
    ask(room, people[0], "call")
    assert called(people) == [call.name for call in table_of(room).calls] == ["大伯", "表妹"]
    assert client_of(people[1]).post(link(club, room))["Location"] == with_people.get_absolute_url()
    client_of(people[3]).post(link(club, room))
    assert [table_of(each).match.paused for each in (with_people, with_bots)] == [False, True]
    assert [seat.name for seat in table_of(room).seats] == ["二姨", "大伯"]


def test_the_link_seats_nobody_who_only_fetches_it_and_leads_a_newcomer_through_joining(club, room, people):
    assert link(club, room) in waiting_room_of(room, people[0])
    assert client_of(people[1]).get(link(club, room)).status_code == 200
    assert len(table_of(room).seats) == 1
    newcomer = client_of(None)
    assert "二姨" not in newcomer.get(link(club, room)).text
    assert newcomer.post(link(club, room), {"nickname": "外公"})["Location"] == link(club, room)
    for _tap in range(2):
        newcomer.post(link(club, room))
    assert [seat.name for seat in table_of(room).seats] == ["二姨", "外公"]


def test_a_late_link_leads_to_a_bots_seat_to_the_line_or_to_the_club(club, room, people):
    for person in people[1:3]:
        tap(club, person)
    ask(room, people[0], "fill-with-bots", level="normal")
    for person in people[3:]:
        client_of(person).post(link(club, room))
    assert (table_of(room).seat_at(3).name, [each.name for each in table_of(room).line]) == ("大伯", ["表妹"])
    play_out(room)
    for person in people:
        ask(room, person, "leave")
    assert "has broken up" in client_of(people[1]).get(link(club, room), follow=True).text


def test_another_clubs_link_opens_no_table_of_this_one(club, room, people):
    outsider = register("路人")
    client_of(outsider).post(link(found_club(outsider), room))
    assert table_of(room).member(outsider.pk) is None


def test_a_removal_a_deletion_and_a_merge_follow_through(club, room, people):
    guest, account = create_guest("外公"), register("外公的账号")
    membership.join(club.pk, guest)
    ask(room, people[0], "call")
    membership.leave(club.members.get(user=people[1]), Member.Status.REMOVED)
    delete_user(User.objects.filter(pk=people[2].pk))
    merge(guest, account)
    assert [call.name for call in table_of(room).calls] == ["大伯", "表妹", "外公"]
    assert called([*people, account]) == ["大伯", "表妹", "外公的账号"]


def test_the_club_says_what_each_is_doing(club, room, people):
    start_match([people[1], None])
    for person, page in ((people[2], "lesson"), (people[2], "hidden"), (people[3], "hidden")):
        client_of(person).get(f"/news/?page={page}")
    here = client_of(people[4]).get(club.get_absolute_url()).context["here"]
    assert [doing for _member, doing in here] == ["waiting", "bots", "lesson", "hidden", "club"]
    with later(31):
        here = client_of(people[4]).get(club.get_absolute_url()).context["here"]
    assert [member.name for member, _doing in here] == ["二姨", "老周", "表妹"]


def test_only_members_listen_and_each_page_says_its_kind(club, people):
    kinds = {
        "/": "lobby",
        "/history/": "history",
        "/learn/": "lesson",
        "/rules/": "other",
        f"/c/{club.key}/": "club",
    }
    for path, kind in kinds.items():
        assert f'data-page="{kind}"' in client_of(people[0]).get(path).text
    assert "news.js" not in client_of(register("路人")).get("/").text


def test_the_lobby_says_how_many_are_missing(club, room, people):
    for person in people[1:3]:
        tap(club, person)
    assert "三缺一" in client_of(people[4]).get("/", headers={"Accept-Language": "zh-hans"}).text


def test_a_version_changes_with_the_club_and_not_with_a_move(people, monkeypatch):
    monkeypatch.setattr(news, "_REDRAWN_EVERY_SECONDS", 10**12)
    club = found_club(*people)

    def version():
        return news.clubs_versions([people[4].pk])[people[4].pk]

    seen = [version()]
    for change in (
        lambda: tap(club, people[0]),
        lambda: client_of(people[2]).get("/news/"),
        lambda: tap(club, people[1]),
    ):
        change()
        seen.append(version())
    table = table_of(club.rooms.get())
    play(table.room, str(table.game.view(table.game.to_move).hand[0]))
    assert (len(set(seen)), version()) == (4, seen[-1])


def test_many_idle_pages_cost_the_queries_of_one(club, room, people):
    def queries(pages):
        with CaptureQueriesContext(connection) as made:
            news.versions_for(pages)
        return len(made)

    other = found_club(register("路人"), *people, name="别家")
    tap(other, people[1])
    assert queries([(people[0].pk, "club")]) == queries([(each.pk, "club") for each in people] * 10)
    assert queries([(people[0].pk, "hidden")]) == 2
