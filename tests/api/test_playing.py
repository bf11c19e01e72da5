"""A bot account from its invitation to the end of its match."""

import re
from collections import Counter

import pytest

from accounts.models import SiteSettings
from dtz_site.common import limits
from games import bots, chance, engine
from games.models import Match, Move, Rating, Room
from games.refusals import Code
from games.table import actions
from tests.support.api import bot, error_of
from tests.support.scenes import (
    ask,
    client_of,
    found_club,
    make_absent,
    pass_time,
    play,
    play_out,
    refused,
    run_due,
    start_match,
    table_of,
    tap,
    waiting_room,
)

CARD = re.compile(r'(?<=[" ])(?:(?:[5-9JQKA2]|10)[DCHS]|LJ|BJ)(?=[" ])')


@pytest.fixture
def robo(people):
    return bot("robo", people[4])


def invite(room, host, name="robo"):
    return client_of(host).post(f"/r/{room.number}/invite/", {"name": name})


def seated(room, host, robo):
    assert invite(room, host).status_code == 204
    robo.do(f"rooms/{room.number}/join")
    return room


def test_only_a_hosts_invitation_seats_a_bot(people, robo):
    room = waiting_room(people[:2], players=3, public=True)
    path = f"rooms/{room.number}"
    assert [each["number"] for each in robo.read("rooms")["rooms"]] == [room.number]
    assert error_of(robo.post(f"{path}/join")) == (403, "not_invited")
    with refused(Code.NOT_INVITED):
        actions.perform(room.pk, robo.user.pk, actions.Sit())
    assert "Only the host" in invite(room, people[1]).text
    assert "No bot account has that name" in invite(room, people[0], people[2].username).text
    assert robo.read("invitations") == {"rooms": []}

    assert [invite(room, people[0], name).status_code for name in ("🤖ROBO ", "robo")] == [204, 204]
    ask(room, people[1], "ready", on=True)
    assert [each["number"] for each in robo.read("invitations")["rooms"]] == [room.number]
    assert robo.read(path)["seats"][2]["invited"]
    assert ask(room, people[0], "start")["code"] == Code.NOT_READY

    mine = robo.do(f"{path}/join")["seats"][2]
    assert (mine["kind"], mine["invited"], mine["ready"], mine["away"]) == ("bot_account", False, True, False)
    assert robo.read("invitations") == {"rooms": []}
    assert ask(room, people[0], "start")["done"]


def test_a_room_that_is_not_mine_looks_like_none_at_all(people, robo):
    room = waiting_room(people[:1])
    for ask_for in (robo.get, lambda path: robo.post(f"{path}/join")):
        real, unreal = ask_for(f"rooms/{room.number}"), ask_for("rooms/000000")
        assert (real.status_code, real.json()) == (unreal.status_code, unreal.json())
        assert real.status_code in (403, 404)
    assert robo.read("rooms") == {"rooms": []}


def test_no_bot_is_invited_to_a_clubs_table_or_while_the_api_is_off(people, robo):
    assert "Only the host" in invite(tap(found_club(people[0]), people[0]), people[0]).text
    room = waiting_room(people[:1])
    assert "invite-bot" in client_of(people[0]).get(room.get_absolute_url()).text
    SiteSettings(api_open=False).save()
    assert "switched off" in invite(room, people[0]).text
    assert "invite-bot" not in client_of(people[0]).get(room.get_absolute_url()).text
    assert error_of(robo.get("me")) == (403, "api_off")


def test_an_invitation_that_was_never_accepted_holds_up_a_rematch_too(people, robo):
    room = start_match([people[0], None], max_deals=1)
    play_out(room)
    ask(room, people[0], "remove", occupant=table_of(room).seat_at(1).pk)
    invite(room, people[0])
    assert ask(room, people[0], "start")["code"] == Code.NOT_READY
    robo.do(f"rooms/{room.number}/leave")
    assert table_of(room).free_indexes == [1]


def test_a_move_that_is_sent_twice_acts_once(people, robo):
    room = start_match([robo.user, people[0]], ["5S 5S 9D", "6H 7H"])
    path = f"rooms/{room.number}"
    turn = robo.read(path)["turn"]
    for cards, code in (
        ([], "must_lead"),
        (["KS"], "not_in_hand"),
        (["5S", "9D"], "not_a_shape"),
        (["3S"], "malformed"),
    ):
        assert error_of(robo.post(f"{path}/move", turn=turn, cards=cards)) == (422, code)
    after = robo.do(f"{path}/move", turn=turn, cards=["5S"])
    assert error_of(robo.post(f"{path}/move", turn=after["turn"], cards=["5S"])) == (409, "not_your_turn")
    play(room, "pass")
    assert error_of(robo.post(f"{path}/move", turn=turn, cards=["5S"])) == (409, "stale")
    assert robo.read(path)["view"]["hand"] == ["5S", "9D"]


def test_over_a_whole_match_each_view_is_the_engines_and_no_answer_holds_a_hidden_card(database):
    programs = [bot("one"), bot("two")]
    rules = {"mode": "three_decks", "players": 2, "max_deals": 2, "cap": None, "jokers": True}
    number = programs[0].do("rooms", rules=rules)["number"]
    room, path = Room.objects.get(), f"rooms/{number}"
    programs[0].do(f"{path}/invite", name="two")
    programs[1].do(f"{path}/join")
    key = programs[0].do(f"{path}/start")["match"]

    def check(seat, answer):
        view = table_of(room).game.view(seat)
        assert engine.read_view(answer["view"]) == view
        assert Counter(answer["view"]["hand"]) == Counter(map(str, view.hand))
        assert set(CARD.findall(str(answer).replace("'", '"'))) <= set(map(str, view.hand + view.played))

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(type(limits.API_REQUESTS), "allows", lambda *_: True)
        while (table := table_of(room)).playing:
            if (seat := table.game.to_move) is None:
                assert run_due() == ["deal_next"]
                continue
            answers = [each.read(path) for each in programs]
            for at, answer in enumerate(answers):
                check(at, answer)
                assert answer["my_turn"] == (at == seat) == bool(answer["choices"])
            if table.match.version % 10 == 0:
                ended = programs[seat].read(f"matches/{key}/record")["deals"]
                assert len(ended) == table.match.deal_number - 1
                others = ("me/matches", "me/rooms", "me/records", f"matches/{key}")
                assert not [
                    card
                    for each in others
                    for card in CARD.findall(programs[0].get(each).getvalue().decode())
                ]
            cards = bots.choose("normal", engine.read_view(answers[seat]["view"]), chance.dice())
            check(
                seat,
                programs[seat].do(f"{path}/move", turn=answers[seat]["turn"], cards=list(map(str, cards))),
            )
        assert engine.referee(programs[1].read(f"matches/{key}/record")) == table.game.report()


@pytest.mark.parametrize(("must_beat", "choices"), [(False, [["6H"], []]), (True, [["6H"]])])
def test_the_choices_end_with_a_pass_where_one_is_legal(people, robo, must_beat, choices):
    room = start_match([people[0], robo.user], ["5S 9D", "6H 5H"], must_beat=must_beat)
    play(room, "5S")
    assert robo.read(f"rooms/{room.number}")["choices"] == choices


def test_a_bots_match_is_not_rated_and_the_bot_is_marked_wherever_it_is_named(people, robo):
    room = seated(waiting_room(people[:1], rated=True, max_deals=1), people[0], robo)
    host = client_of(people[0])
    pages = [host.get(room.get_absolute_url()).text]
    ask(room, people[0], "start")
    pages.append(host.get(room.get_absolute_url()).text)
    play_out(room)
    match = Match.objects.get()
    assert not match.rated
    assert not Rating.objects.exists()
    ends = ("", "replay/", "record.json", "picture/")
    for path in (
        "/history/",
        "/history/export.csv",
        f"/players/{people[0].pk}/",
        *(match.get_absolute_url() + end for end in ends),
    ):
        pages.append(host.get(path).text)
    for page in pages:
        assert set(
            re.findall(r"(.)robo\b", page.replace("\\ud83e\\udd16", "🤖").replace("\\uD83E\\uDD16", "🤖"))
        ) == {"🤖"}


def test_a_dead_bot_times_out_like_anyone_and_plays_again_when_it_is_back(people, robo):
    room = start_match([robo.user, people[0]], ["5S 6S 7S 8S", "9H 10H"], turn_seconds=5)
    for elapsed in (6, 12):
        assert pass_time(elapsed) == ["time_out"]
        play(room, "pass")
    assert list(Move.objects.filter(seat=0).values_list("by", flat=True)) == ["timeout"] * 2
    assert robo.read(f"rooms/{room.number}")["seats"][0]["autoplay"]
    assert not robo.do(f"rooms/{room.number}/autoplay", on=False)["seats"][0]["autoplay"]


def test_a_bot_holds_up_no_vote_and_makes_no_move_in_a_pause(people, robo):
    room = start_match([robo.user, people[0]], ["5S 6S", "9H"])
    ask(room, people[0], "propose", kind="pause")
    paused = robo.read(f"rooms/{room.number}")
    assert (paused["stopped"], paused["my_turn"], paused["deadline"]) == (True, False, None)
    assert error_of(robo.post(f"rooms/{room.number}/move", turn=paused["turn"], cards=["5S"])) == (
        409,
        "stopped",
    )
    ask(room, people[0], "resume")
    assert robo.read(f"rooms/{room.number}")["my_turn"]


def test_a_bot_that_left_a_match_can_take_its_seat_back(people, robo):
    path = f"rooms/{start_match([robo.user, people[0]]).number}"
    robo.do(f"{path}/leave")
    assert error_of(robo.get(path)) == (404, "no_seat")
    assert robo.read("me/rooms") == {"rooms": []}
    assert robo.do(f"{path}/join")["my_turn"]


def test_a_bot_inherits_no_room_and_keeps_none_open(people, robo):
    room = seated(waiting_room(people[:1], players=3), people[0], robo)
    make_absent(room, 0, 600)
    assert table_of(room).room.host_id == people[0].pk
    ask(room, people[0], "leave")
    assert table_of(room).room.status == "closed"

    room = seated(waiting_room(people[:1], players=3), people[0], robo)
    actions.perform(room.pk, people[1].pk, actions.Sit())
    ask(room, people[0], "leave")
    assert table_of(room).room.host_id == people[1].pk
    make_absent(room, 2, 2 * 3600)
    assert table_of(room).room.status == "closed"


def test_a_bot_hosts_the_room_that_it_opens(people, robo):
    opened = robo.post("rooms", rules={"mode": "happy_xi", "players": 3, "max_deals": 1}, turn_seconds=0)
    path, room = f"rooms/{opened.json()['number']}", Room.objects.get()
    assert (opened.status_code, room.public, room.rated) == (201, False, False)
    assert error_of(robo.post(f"{path}/start")) == (409, "seats_free")
    robo.do(f"{path}/remove", id=robo.do(f"{path}/add-bot", level="hard")["seats"][1]["id"])
    robo.do(f"{path}/add-bot", level="beginner")
    client_of(people[0]).post(room.get_absolute_url())
    assert robo.post(f"{path}/start").json()["facts"] == {"names": ["二姨"]}
    ask(room, people[0], "ready", on=True)
    assert [seat["kind"] for seat in robo.do(f"{path}/start")["seats"]] == [
        "bot_account",
        "house_bot",
        "person",
    ]
    play_out(room)
    assert robo.read(path)["view"]["status"] == "finished"


def test_a_bot_sits_in_only_so_many_rooms(people, robo):
    rules = {"mode": "four_decks", "players": 2}
    for _room in range(limits.OPEN_ROOMS_A_USER):
        robo.do("rooms", rules=rules)
    assert error_of(robo.post("rooms", rules=rules)) == (429, "too_many_rooms")
    assert "already sits in 10 rooms" in invite(waiting_room(people[:1]), people[0]).text
