"""Taking, lending and taking back a seat, looking at a hand, and making way."""

from collections import Counter
from itertools import pairwise
from unittest import mock

import pytest

from accounts.belongings import Merge
from accounts.guests import create_guest
from games import chance, engine
from games.clubs import membership, ringing
from games.live.screen.overlays import Viewer
from games.live.screen.screens import screen_for
from games.models import ClubResult, Member, Visitor
from games.people import places
from games.refusals import Code
from games.table import actions, changing, matches, moves, rotation
from games.table.store import loading
from tests.support.scenes import (
    ask,
    client_of,
    found_club,
    later,
    make_absent,
    play,
    play_out,
    register,
    run_due,
    start_match,
    table_of,
    tap,
)
from tests.support.sockets import cards_in

HANDS = ["5S 6S 7S", "8H 9H 10H", "JC QC KC"]


def at_a_club(people, seated, **options):
    """A table of three in play. Bots have the seats that are left over."""
    club = found_club(*people, **{"players": 3, **options})
    with mock.patch.object(matches, "shuffled_hands", return_value=HANDS):
        room = [tap(club, person) for person in people[:seated]][-1]
        ask(room, people[0], "fill-with-bots", level="normal")
    return club, room


def watch(room, *people):
    for person in people:
        actions.perform(room.pk, person.pk, actions.Watch())


def screen(room, person):
    return screen_for(table_of(room), Viewer(person.pk, "en")).parts


def hand(room, person):
    return " ".join(cards_in(str(screen(room, person)["hand"])))


def sitters(room):
    return [seat.name or seat.bot for seat in table_of(room).seats]


def lend(room, person, to):
    return ask(room, person, "lend", occupant=table_of(room).visitor(to.pk).pk)


def look(room, person, at, agree=True):
    reply = ask(room, person, "look", seat=table_of(room).seat_of(at.pk).index)
    return ask(room, at, "vote", vote=table_of(room).vote.pk, agree=agree) if "done" in reply else reply


def test_one_tap_takes_a_bots_seat_in_the_middle_of_a_trick(people):
    club, room = at_a_club(people, seated=1)
    play(room, "5S")
    assert tap(club, people[1]) == room
    assert (hand(room, people[1]), table_of(room).vote, run_due()) == (HANDS[1], None, [])
    assert ask(room, people[1], "play", cards="8H")["done"]


def test_a_seat_that_was_left_is_taken_at_once_and_a_silent_one_by_a_vote_or_after_three_minutes(people):
    _club, room = at_a_club(people, seated=3)
    ask(room, people[1], "leave")
    assert ask(room, people[3], "claim", seat=1)["done"]
    make_absent(room, 2, 25)
    assert ask(room, people[4], "claim", seat=2)["done"]
    assert "shall I play for" in screen(room, people[0])["banner"]
    ask(room, people[0], "vote", vote=table_of(room).vote.pk, agree=False)
    assert sitters(room) == ["二姨", "大伯", "小林"]
    make_absent(room, 2, 181)
    ask(room, people[4], "sit")
    assert sitters(room) == ["二姨", "大伯", "表妹"]


def test_nobody_takes_the_seat_of_someone_who_is_away_during_a_pause(people):
    _club, room = at_a_club(people, seated=3)
    with changing(room.pk) as table:
        table.match.paused = True
    make_absent(room, 1, 3600)
    assert ask(room, people[3], "sit")["code"] == Code.ALREADY_STARTED


def test_outside_a_club_a_bots_seat_is_nobodys_to_take(people):
    room = start_match([people[0], None])
    watch(room, people[1])
    assert [ask(room, people[1], action, seat=1).get("done") for action in ("sit", "claim")] == [None, None]


def test_a_bots_win_is_not_had_by_sitting_down_for_the_last_card(people):
    club, room = at_a_club(people, seated=2)
    with changing(room.pk) as table:
        for cards in ("5S", "", "JC", "", "", "QC", "", ""):
            seat = table.game.to_move
            moves.make_move(table, seat, engine.parse_cards(cards), "bot" if seat == 2 else "person")
    tap(club, people[2])
    play_out(room)
    result = table_of(room).match.results.get(index=2)
    assert (result.name, result.place, result.by_bot) == ("小林", 1, True)
    assert not ClubResult.objects.get(index=2).won
    assert (
        "小林&#x27;s seat was also played by Bot Tinny"
        in client_of(people[0]).get(result.match.get_absolute_url()).text
    )


def test_a_lent_seat_comes_back_when_the_trick_ends(people):
    _club, room = at_a_club(people, seated=3)
    watch(room, people[3])
    assert lend(room, people[0], people[3])["done"]
    assert (hand(room, people[0]), hand(room, people[3])) == ("", HANDS[0])
    play(room, "5S")
    ask(room, people[0], "take-back")
    play(room, "pass")
    assert (sitters(room)[0], "after this trick" in screen(room, people[0])["controls"]) == ("大伯", True)
    play(room, "pass")
    assert (hand(room, people[0]), hand(room, people[3])) == ("6S 7S", "")
    assert [visitor.name for visitor in table_of(room).line] == ["大伯"]
    assert lend(room, people[1], people[3])["code"] == Code.SEEN_ANOTHER_HAND


def test_a_seat_still_lent_at_the_end_gives_the_stand_in_the_result_and_goes_back_to_the_host(people):
    room = start_match(people[:2], HANDS[:2], max_deals=1)
    watch(room, people[2])
    lend(room, people[0], people[2])
    play_out(room)
    table = table_of(room)
    assert (sitters(room), table.room.host_id) == (["二姨", "老周"], people[0].pk)
    assert [result.name for result in table.match.results.all()] == ["小林", "老周"]
    assert "小林&#x27;s seat was also played by 二姨" in screen(room, people[2])["sheet"]


def test_no_seat_is_lent_to_someone_who_is_not_looking(people):
    room = start_match(people[:2])
    watch(room, people[2])
    with later(30):
        assert lend(room, people[0], people[2])["code"] == Code.NOT_LOOKING


def test_a_match_whose_seats_changed_hands_as_often_as_they_may_still_opens(people):
    room = start_match(people[:2], HANDS[:2], max_deals=1)
    watch(room, people[2])
    while "done" in (reply := lend(room, people[0], people[2])):
        ask(room, people[0], "take-back")
    play_out(room)
    assert reply["code"] == Code.CHANGED_HANDS_OFTEN
    assert client_of(people[0]).get(table_of(room).match.get_absolute_url()).status_code == 200


@pytest.mark.parametrize("kind", ["rated", "arranged"])
def test_no_hand_is_shown_or_lent_where_it_counts(people, kind):
    room = start_match(people[:2], rated=kind == "rated")
    with changing(room.pk) as table:
        table.room.arranged = kind == "arranged"
    watch(room, people[2])
    assert look(room, people[2], people[0])["code"] == Code.HANDS_STAY_HIDDEN
    assert lend(room, people[0], people[2])["code"] == Code.NOT_CLAIMABLE


def test_only_the_player_who_is_asked_can_show_her_hand_and_the_game_goes_on(people):
    _club, room = at_a_club(people, seated=2)
    watch(room, people[2])
    ask(room, people[2], "look", seat=0)
    assert [bool(screen(room, each)["banner"]) for each in people[:3]] == [True, False, True]
    assert "done" not in ask(room, people[1], "vote", vote=table_of(room).vote.pk, agree=True)
    assert ask(room, people[0], "play", cards="5S")["done"]
    assert ask(room, people[1], "propose", kind="pause")["done"]
    assert hand(room, people[2]) == ""


def test_an_onlooker_sees_one_hand_and_is_kept_from_the_rest_until_the_deal_ends(people):
    _club, room = at_a_club(people, seated=2, max_deals=2)
    onlooker, other = people[2:4]
    watch(room, onlooker, other)
    look(room, other, people[0], agree=False)
    look(room, onlooker, people[0])
    assert (hand(room, onlooker), hand(room, other)) == (HANDS[0], "")
    assert "小林</bdi> looks on" in screen(room, people[1])["badge-right"]
    assert "done" not in ask(room, onlooker, "play", cards="5S")
    assert ask(room, onlooker, "hint")["hints"] == []
    ask(room, onlooker, "leave")
    loading.forget(room.pk)
    watch(room, onlooker)
    assert look(room, onlooker, people[1])["code"] == ask(room, onlooker, "claim", seat=2)["code"]
    assert sitters(room)[2] == "normal"
    ask(room, onlooker, "say", text="她有个七")
    assert ["她有个七" in screen(room, each)["chat-log"] for each in people[:4]] == [
        False,
        False,
        True,
        False,
    ]
    with changing(room.pk) as table:
        while table.game.to_move is not None:
            moves.make_move(
                table, table.game.to_move, table.game.view(table.game.to_move).legal_moves()[0], "bot"
            )
        matches.deal(table)
    assert ("她有个七" in screen(room, people[1])["chat-log"], hand(room, onlooker)) == (True, "")
    assert ask(room, onlooker, "claim", seat=2)["done"]


def test_a_hand_is_hidden_again_by_its_holder_and_when_the_seat_changes_hands(people):
    _club, room = at_a_club(people, seated=3)
    watch(room, *people[3:])
    look(room, people[3], people[0])
    ask(room, people[0], "end-looking")
    assert hand(room, people[3]) == ""
    look(room, people[4], people[0])
    lend(room, people[0], people[3])
    assert hand(room, people[4]) == ""


def test_coming_back_to_the_club_or_merging_shows_no_second_hand(people):
    club, room = at_a_club(people, seated=2)
    membership.leave(club.members.get(user=people[1]), Member.Status.LEFT)
    membership.join(club.pk, people[1])
    assert ask(room, people[1], "claim", seat=2)["code"] == Code.SEEN_ANOTHER_HAND
    guest = create_guest("外公")
    membership.join(club.pk, guest)
    watch(room, guest)
    look(room, guest, people[0])
    assert "has seen a hand" in places.obstacle(Merge(guest, people[1]))


def test_whatever_they_try_nobody_is_shown_two_hands_of_a_deal(people):
    dice, club = chance.dice(), found_club(*people, players=4, max_deals=2)
    room = [tap(club, person) for person in people[:2]][-1]
    ask(room, people[0], "fill-with-bots", level="normal")
    seen, done = {}, Counter()
    for _step in range(500):
        table, person = table_of(room), dice.choice(people)
        action = dice.choice(
            ["sit", "claim", "lend", "take-back", "look", "vote", "vote", "ask-for-next", "leave"]
        )
        visitor = dice.choice([*table.visitors, Visitor(pk=0)])
        fields = {
            "seat": dice.randrange(4),
            "occupant": visitor.pk,
            "vote": table.vote.pk if table.vote else 0,
        }
        if person != people[0] or action != "leave":
            done[action] += "done" in ask(room, person, action, agree=True, on=True, **fields)
        with changing(room.pk) as table:
            if not table.playing:
                break
            if (seat := table.game.to_move) is None:
                matches.deal(table)
            else:
                moves.make_move(table, seat, table.game.view(seat).legal_moves()[0], "bot")
        for each in filter(lambda each: table.playing and table.member(each.pk), people):
            index = table.view_shown_to(each.pk).seat
            if index is not None and table.game.to_move is not None:
                assert seen.setdefault((each.pk, table.match.deal_number), index) == index
    assert done["lend"] + done["look"] > 0 < done["sit"] + done["claim"]


def an_evening(size, crowd, matches_played, **options):
    """Who sat out each match, and what the line was told during the first."""
    people = [register(f"第{number}位") for number in range(crowd)]
    club = found_club(*people, players=size, **options)
    with mock.patch.object(matches, "shuffled_hands", return_value=["5S", "6S", "7S", "8S"][:size]):
        room = [tap(club, person) for person in people[:size]][-1]
        for person in people[size:]:
            ask(room, person, "ask-for-next", on=True)
        told, rested = rotation.matches_to_wait(table_of(room)), []
        for _match in range(matches_played):
            rested.append([people.index(each) for each in people if not table_of(room).seat_of(each.pk)])
            play_out(room)
            losers = {result.user_id for result in table_of(room).match.results.filter(won=False)}
            if options.get("makes_way") == "losers":
                assert {each.user_id for each in table_of(room).line} <= losers
            for seat in table_of(room).holders:
                ask(room, seat.user, "ready", on=True)
    return rested, told


@pytest.mark.parametrize(
    ("size", "crowd", "options", "rested", "told"),
    [
        (4, 5, {}, [[4], [0], [1], [2], [3], [4]], [0]),
        (4, 6, {}, [[4, 5], [0, 1], [2, 3], [4, 5]], [0, 0]),
        (2, 4, {}, [[2, 3], [0, 3], [0, 1], [1, 2]], [0, 1]),
        (4, 5, {"makes_way": "nobody"}, [[4], [4]], [None]),
    ],
)
def test_everyone_gets_a_turn_when_the_line_said(database, size, crowd, options, rested, told):
    assert an_evening(size, crowd, len(rested), **options) == (rested, told)


def test_the_losers_make_way(database):
    rested, _told = an_evening(4, 6, 4, makes_way="losers")
    assert all(not set(one) & set(other) for one, other in pairwise(rested))


def test_whoever_makes_way_reads_her_result_and_nobody_does_for_someone_who_has_gone(people):
    _club, room = at_a_club(people, seated=3)
    ask(room, people[3], "ask-for-next", on=True)
    with later(60):
        play_out(room)
        assert sitters(room) == ["二姨", "老周", "小林"]
    ask(room, people[1], "say", text="你来吧")
    assert sitters(room) == ["大伯", "老周", "小林"]
    assert "match-result" in screen(room, people[0])["sheet"]
    assert "sits out 1 match" in screen(room, people[0])["sheet-footer"]


def test_with_enough_for_two_tables_one_tap_opens_another_and_calls_the_line(people):
    club = found_club(*people)
    room = [tap(club, person) for person in people[:2]][-1]
    for person, is_offered in zip(people[2:4], (False, True), strict=True):
        ask(room, person, "ask-for-next", on=True)
        assert ("second-table" in screen(room, people[2])["controls"]) == is_offered
    address = client_of(people[2]).post(f"/r/{room.number}/second-table/")["Location"]
    ring = ringing.rings_for([each.pk for each in people])
    assert list(ring) == [people[3].pk]
    assert client_of(people[3]).post(ring[people[3].pk].address)["Location"] == address
    assert ([each.status for each in club.rooms.all()], table_of(room).visitors) == (["playing"] * 2, [])
