import os
import random
import threading
from unittest import mock

import pytest
from django.db import OperationalError, connection

from games import bots, chance, engine, tasks
from games.history.records import record_of
from games.models import Match, Move, Result
from games.refusals import Code
from games.table import matches
from games.table.clock import work
from games.table.store import reading, writing
from tests.support import seeding
from tests.support.scenes import ask, later, pass_time, play, play_out, run_due, start_match, table_of

HANDS = ["5S 6S 6H 9D", "7D 8D 8C"]
COMBINATIONS = [(mode, players) for mode in engine.MODES for players in (2, 3, 4)]


def log(room):
    return list(Move.objects.filter(match__room=room).values_list("seat", "cards", "by"))


def test_a_move_is_stored_with_who_made_it(people):
    room = start_match(people[:2], HANDS)
    assert ask(room, people[0], "play", cards="5S")["done"]
    assert log(room) == [(0, "5S", "person")]
    assert Match.objects.get().version == 1


@pytest.mark.parametrize(
    ("before", "seat", "action", "cards", "reason"),
    [
        ([], 1, "play", "7D", Code.NOT_YOUR_TURN),
        ([], 0, "play", "AS", Code.NOT_IN_HAND),
        ([], 0, "play", "5S 9D", Code.NOT_A_SHAPE),
        ([], 0, "play", "", Code.NO_CARDS),
        ([], 0, "pass", "", Code.MUST_LEAD),
        (["9D"], 1, "play", "7D", Code.DOES_NOT_BEAT),
        (["5S"], 1, "play", "8D 8C", Code.DOES_NOT_BEAT),
    ],
)
def test_an_illegal_move_says_why_and_changes_nothing(people, before, seat, action, cards, reason):
    room = start_match(people[:2], HANDS)
    play(room, *before)
    revision = table_of(room).room.revision
    assert ask(room, people[seat], action, cards=cards)["code"] == reason
    assert table_of(room).room.revision == revision
    assert len(log(room)) == len(before)


def test_a_move_for_an_earlier_version_is_dropped(people):
    room = start_match(people[:2], HANDS)
    old = table_of(room).turn
    play(room, "9D", "pass")
    assert ask(room, people[0], "play", cards="5S", version=old)["code"] == Code.STALE


def test_chat_does_not_make_a_move_stale(people):
    room = start_match(people[:2], HANDS)
    seen = table_of(room).turn
    ask(room, people[1], "say", text="快点")
    assert ask(room, people[0], "play", cards="5S", version=seen)["done"]


def test_a_tap_that_sat_in_a_dead_connection_is_dropped(people):
    room = start_match(people[:2], HANDS)
    long_ago = int(table_of(room).now.timestamp() * 1000) - 15_000
    assert ask(room, people[0], "play", cards="5S", heard=long_ago)["code"] == Code.STALE


def test_breaking_up_a_tongzi_asks_first(people):
    room = start_match(people[:2], ["KH KH KH 5S", "7D"])
    assert ask(room, people[0], "play", cards="KH", careful=True)["code"] == Code.BREAKS_SHAPE
    assert log(room) == []
    assert ask(room, people[0], "play", cards="KH")["done"]


def test_a_timeout_leads_the_cheapest_card_and_otherwise_passes(people):
    room = start_match(people[:2], HANDS, turn_seconds=30)
    assert pass_time(29) == []
    assert pass_time(31) == ["time_out"]
    assert pass_time(62) == ["time_out"]
    assert log(room) == [(0, "5S", "timeout"), (1, "", "timeout")]


def test_a_timeout_beats_where_it_must(people):
    room = start_match(people[:2], HANDS, must_beat=True)
    play(room, "5S")
    pass_time(61)
    assert log(room)[-1] == (1, "7D", "timeout")


def test_an_early_or_repeated_timeout_does_nothing(people):
    room = start_match(people[:2], HANDS)
    turn = table_of(room).turn
    tasks.time_out(room.pk, turn)
    assert log(room) == []
    with later(500):
        tasks.time_out(room.pk, turn)
        tasks.time_out(room.pk, turn)
    assert len(log(room)) == 1


def race(*calls):
    barrier = threading.Barrier(len(calls))

    def run(call):
        barrier.wait()
        call()
        connection.close()

    threads = [threading.Thread(target=run, args=[call]) for call in calls]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()


@pytest.mark.parametrize("attempt", range(5))
def test_a_timeout_that_races_the_player_makes_one_move(people, attempt):
    room = start_match(people[:2], HANDS)
    turn = table_of(room).turn
    with later(61):
        race(
            *[
                lambda: tasks.time_out(room.pk, turn),
                lambda: ask(room, people[0], "play", cards="9D", version=turn),
            ]
            * 2
        )
    assert log(room) in ([(0, "5S", "timeout")], [(0, "9D", "person")])


def test_a_room_without_a_clock_never_times_out(people):
    start_match(people[:2], HANDS, turn_seconds=0)
    assert pass_time(3000) == []


def test_two_timeouts_in_a_row_start_autoplay_until_one_tap(people):
    room = start_match(people[:2], ["5S 6S 7S 9S JS", "5D 5C"])
    pass_time(61)
    play(room, "pass")
    assert not table_of(room).seat_at(0).autoplay
    pass_time(61)
    play(room, "pass")
    assert pass_time(1) == ["play_bot"]
    assert log(room)[-1][2] == "autoplay"
    ask(room, people[0], "autoplay", on=False)
    play(room, "pass")
    assert pass_time(1) == []


def test_a_move_between_two_timeouts_keeps_autoplay_off(people):
    room = start_match(people[:2], ["5S 6S 7S 9S JS", "5D 5C"])
    pass_time(61)
    play(room, "pass", "6S", "pass")
    pass_time(61)
    assert not table_of(room).seat_at(0).autoplay


@pytest.mark.parametrize("fault", [lambda *_: 1 / 0, lambda *_: engine.parse_cards("BJ")])
def test_a_bot_that_fails_makes_the_cheapest_legal_move(people, monkeypatch, caplog, fault):
    room = start_match([None, people[0]], HANDS)
    monkeypatch.setattr(bots, "choose", fault)
    run_due()
    assert log(room) == [(0, "5S", "bot")]
    assert "bot failed" in caplog.text


def test_bots_move_at_the_set_pace(people, settings):
    settings.BOT_DELAY = 5
    room = start_match([people[0], None], HANDS)
    play(room, "5S")
    assert pass_time(4) == []
    assert pass_time(6) == ["play_bot"]


def test_a_hard_bot_thinks_in_another_process(people, caplog):
    room = start_match([people[0], "hard"], HANDS)
    play(room, "5S")
    run_due()
    assert work._thinker.run(os.getpid) != os.getpid()
    assert log(room)[-1][2] == "bot"
    assert "bot failed" not in caplog.text


def test_a_move_that_falls_to_a_weaker_bot_is_announced(people):
    room = start_match([people[0], "hard"], HANDS)
    play(room, "5S")
    with mock.patch.object(work._thinker, "run", side_effect=work.ChildFailed):
        run_due()
    assert (log(room)[-1][2], table_of(room).room.news[1]) == ("bot", "weaker_bot")


def test_the_sheet_waits_for_everyone_up_to_a_limit(people):
    rooms = [start_match(people[:2], ["5S", "6S 7S"]) for _ in range(2)]
    for room in rooms:
        play(room, "5S", "pass")
        assert ask(room, people[0], "continue")["done"]
        assert ask(room, people[0], "continue")["done"]
    assert run_due() == []
    ask(rooms[0], people[1], "continue")
    assert run_due() == ["deal_next"]
    assert pass_time(46) == ["deal_next"]
    assert [len(table_of(room).game.view(0).hand) for room in rooms] == [44, 44]


def test_the_end_reward_and_results_are_recorded_once(people):
    room = start_match(people[:2], ["KS", "6S 7S"], max_deals=1, end_reward=200)
    play(room, "KS", "pass")
    match = Match.objects.get()
    race(*[lambda: tasks.settle(match.pk)] * 3)
    tasks.settle(match.pk)
    assert list(Result.objects.values_list("name", "place", "end_reward", "total")) == [
        ("二姨", 1, 200, 270),
        ("老周", 2, 0, -60),
    ]
    assert people[0].careers.get().matches == 1
    assert run_due() == []


def test_a_match_is_settled_even_after_a_rematch_has_begun(people):
    room = start_match([people[0], None], ["KS", "6S 7S"], max_deals=1)
    play(room, "KS")
    run_due()
    ask(room, people[0], "ready", on=True)
    assert table_of(room).playing
    assert run_due() == ["settle"]
    assert Result.objects.count() == 2


@pytest.mark.parametrize(("mode", "players"), COMBINATIONS)
def test_a_stored_match_replays_to_the_same_result(people, mode, players):
    room = start_match([people[0]] + [None] * (players - 1), mode=mode, cap=300)
    play_out(room)
    match, live = Match.objects.get(), table_of(room).game
    report = engine.referee(record_of(match))
    assert report["status"] == "finished"
    assert max(report["score"]) >= 300
    assert report == live.report() == reading.read_games([match], {})[match.pk].report()
    assert [result.total for result in match.results.all()][: len(report["total"])] == report["total"]


def test_a_move_that_cannot_be_stored_is_refused_and_forgotten(people, monkeypatch):
    room = start_match(people[:2], HANDS)
    with monkeypatch.context() as patch:
        patch.setattr(writing, "save_changes", mock.Mock(side_effect=OperationalError("disk is full")))
        assert ask(room, people[0], "play", cards="5S")["code"] == Code.NOT_SAVED
    assert log(room) == []
    assert ask(room, people[0], "play", cards="5S")["done"]


def test_the_shuffle_does_not_follow_pythons_seed(monkeypatch):
    monkeypatch.setattr(chance, "dice", seeding.system_dice)

    def shuffle():
        random.seed(1)
        return matches.shuffled_hands(engine.Rules("four_decks", 4))

    assert isinstance(chance.dice(), random.SystemRandom)
    assert shuffle() != shuffle()
