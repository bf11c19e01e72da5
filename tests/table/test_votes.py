import pytest

from accounts.guests import create_guest
from games.live.screen.overlays import Viewer
from games.live.screen.screens import screen_for
from games.models import Match, Player, Result
from games.refusals import Code, Refused
from games.table import changing, stand_ins, votes
from tests.support.scenes import (
    ask,
    client_of,
    make_absent,
    pass_time,
    play,
    refused,
    run_due,
    start_match,
    table_of,
)

HANDS = ["KS 5S 6S", "7D 10D 9C", "8C 8H 9H"]


@pytest.fixture
def room(people):
    return start_match(people[:3], HANDS, end_reward=500)


def vote(room, user, agree=True):
    return ask(room, user, "vote", vote=table_of(room).vote.pk, agree=agree)


def claim(room, user, index):
    with changing(room.pk) as table:
        votes.claim(table, user, index)


def test_a_vote_stops_the_clock_and_play(room, people):
    ask(room, people[1], "propose", kind="pause")
    assert pass_time(120) == []
    assert ask(room, people[0], "play", cards="5S")["code"] == Code.STOPPED


def test_all_must_agree_and_anyone_ends_a_pause(room, people):
    ask(room, people[0], "propose", kind="pause")
    vote(room, people[1])
    vote(room, people[1])
    assert not table_of(room).match.paused
    vote(room, people[2])
    assert table_of(room).match.paused
    assert pass_time(1000) == []
    ask(room, people[1], "resume")
    assert pass_time(59) == []
    assert pass_time(61) == ["time_out"]


def test_one_no_ends_a_vote_and_each_may_propose_once_a_deal(room, people):
    ask(room, people[0], "propose", kind="dissolve")
    vote(room, people[1], agree=False)
    assert table_of(room).playing
    assert ask(room, people[0], "propose", kind="dissolve")["code"] == Code.ASKED_THIS_DEAL
    assert ask(room, people[1], "propose", kind="dissolve")["done"]


def test_silence_agrees_and_dissolving_keeps_only_finished_tricks(room, people):
    play(room, "KS", "pass", "pass", "5S", "10D")
    ask(room, people[0], "propose", kind="dissolve")
    assert pass_time(179) == []
    pass_time(181)
    pass_time(182)
    assert Match.objects.get().status == "dissolved"
    assert list(Result.objects.values_list("total", flat=True)) == [10, 0, 0]


def test_bots_do_not_vote(people):
    room = start_match([people[0], None])
    ask(room, people[0], "propose", kind="pause")
    assert table_of(room).match.paused


def test_silence_does_not_dissolve_a_rated_match(people):
    room = start_match(people[:2], rated=True)
    ask(room, people[0], "propose", kind="dissolve")
    pass_time(181)
    assert table_of(room).playing
    assert table_of(room).vote is None


def test_without_a_clock_the_others_can_start_autoplay_for_someone_away(people):
    room = start_match(people[:3], HANDS, turn_seconds=0)
    assert "error" in ask(room, people[1], "propose", kind="autoplay", seat=0)
    make_absent(room, 0, 30)
    ask(room, people[1], "propose", kind="autoplay", seat=0)
    vote(room, people[2])
    assert run_due() == ["play_bot"]


def test_a_seat_can_be_asked_for_only_after_a_minute_away(room):
    newcomer = create_guest("二姨")
    with refused(Code.NOT_CLAIMABLE):
        claim(room, newcomer, 0)
    make_absent(room, 0, 50)
    with refused(Code.CLAIM_TOO_SOON):
        claim(room, newcomer, 0)


def test_an_approved_claim_is_in_the_history_and_the_owner_can_undo_it(room, people):
    newcomer = create_guest("二姨")
    play(room, "5S")
    make_absent(room, 0, 61)
    claim(room, newcomer, 0)
    vote(room, people[1])
    assert b"data-card" not in client_of(newcomer).get(room.get_absolute_url()).content
    vote(room, people[2])
    assert b'data-card="KS"' in client_of(newcomer).get(room.get_absolute_url()).content
    owner = client_of(people[0])
    assert b"data-card" not in owner.get(room.get_absolute_url()).content
    assert b'data-card="KS"' in owner.post(room.get_absolute_url(), {"intent": "return"}, follow=True).content
    assert b"data-card" not in client_of(newcomer).get(room.get_absolute_url()).content
    history = Player.objects.filter(index=0).values_list("user", "arrival", "since_move")
    assert list(history) == [
        (people[0].pk, "start", 0),
        (newcomer.pk, "approved", 1),
        (people[0].pk, "returned", 1),
    ]
    assert b"approved by the table" in owner.get(Match.objects.get().get_absolute_url()).content


def test_silence_never_hands_over_a_seat(people):
    room = start_match(people[:2], turn_seconds=0)
    make_absent(room, 0, 61)
    claim(room, people[3], 0)
    pass_time(181)
    assert table_of(room).vote is None
    assert table_of(room).seat_at(0).user_id == people[0].pk


def test_a_claim_lapses_when_the_holder_comes_back(room, people):
    make_absent(room, 0, 61)
    claim(room, people[3], 0)
    client_of(people[0]).get(room.get_absolute_url())
    assert table_of(room).vote is None


def test_no_seat_can_be_asked_for_in_a_rated_match_or_by_another_player(room, people):
    rated = start_match(people[:2], rated=True)
    for asked, claimant in ((rated, people[3]), (room, people[1])):
        make_absent(asked, 0, 600)
        with pytest.raises(Refused):
            claim(asked, claimant, 0)


def test_a_stranger_has_no_seat_to_take_back(room, people):
    with pytest.raises(Refused), changing(room.pk) as table:
        stand_ins.take_back(table, people[4])


def test_the_table_is_told_who_said_no_and_who_timed_out(room, people):
    def news():
        return screen_for(table_of(room), Viewer(people[2].pk, "en")).state["news"][1]

    ask(room, people[0], "propose", kind="pause")
    vote(room, people[1], agree=False)
    assert news() == "老周 said no"
    pass_time(61)
    assert news() == "二姨 ran out of time"
