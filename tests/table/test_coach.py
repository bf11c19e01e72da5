from datetime import timedelta
from unittest import mock

import pytest

from dtz_site.common.child_process import ChildFailed
from games import bots, chance, engine, tasks
from games.history.records import record_of
from games.history.replays import replay_of
from games.live.screen.frames import notice_for
from games.live.screen.overlays import Viewer
from games.live.screen.screens import screen_for
from games.models import Career, Match, Room
from games.refusals import Code
from games.table import actions, changing, coaching, matches, moves, seats
from games.table.clock import work
from games.table.store import loading, notify
from games.teacher.opinions import Counsel
from tests.support import staging
from tests.support.scenes import (
    ask,
    client_of,
    found_club,
    later,
    make_absent,
    pass_time,
    play,
    play_out,
    run_due,
    start_match,
    table_of,
    tap,
)

HANDS = ["5S 6S 9D KD", "7D 8D 8C JC"]
SHORT = ["AS", "7D 8D"]
HOUR = 3600


@pytest.fixture
def me(people):
    return people[0]


def coached(me, hands=HANDS, **options):
    room = start_match([me, *[None] * (len(hands) - 1)], hands, **options)
    assert ask(room, me, "coach", on=True)["done"]
    return room


def screen(room, user):
    return screen_for(table_of(room), Viewer(user.pk, "en"))


def undo_target(room, me):
    return screen(room, me).state["coach"]["undo"]


def undo(room, me):
    return ask(room, me, "undo", to=undo_target(room, me))


def move(room, *texts):
    """For whoever is to move, a bot too."""
    for text in texts:
        with changing(room.pk) as table:
            moves.make_move(table, table.game.to_move, engine.parse_cards(text), "person")


def test_a_table_is_said_to_stand_still_for_a_late_bot_but_not_for_late_advice_or_rewards(me):
    room = coached(me, SHORT[::-1], max_deals=1)

    def late():
        table = table_of(room)
        with later(6):
            return table.match.due, "waiting" in notice_for(table, "en", "")

    assert late() == (Match.Due.COUNSEL, False)
    move(room, "7D")
    assert late() == (Match.Due.BOT, True)
    move(room, "AS", "")
    assert late() == (Match.Due.SETTLE, False)


def test_practice_starts_with_the_coach_only_when_asked(me):
    client = client_of(me)
    plain = client.post("/rooms/practice/")["Location"]
    with_coach = client.post("/rooms/practice/", {"coach": "on"})["Location"]
    assert with_coach != plain
    assert client.post("/rooms/practice/", {"coach": "on"})["Location"] == with_coach
    assert list(Match.objects.order_by("id").values_list("coached", flat=True)) == [False, True]
    assert "coach-on" in client.get(plain).content.decode()
    assert "coach-off" in client.get(with_coach).content.decode()


def _with_a_friend(people):
    return start_match([people[0], people[1], None])


def _after_a_friend_has_gone(people):
    room = _with_a_friend(people)
    with changing(room.pk) as table:
        seats.give_to_bot(table, people[1].pk, "normal")
    return room


def _rated(people):
    room = start_match(people[:2], rated=True)
    assert table_of(room).match.rated
    return room


def _in_a_competition(people):
    room = start_match([people[0], None])
    with changing(room.pk) as table:
        table.room.arranged = True
    return room


def _at_a_club(people):
    room = tap(found_club(people[0]), people[0])
    ask(room, people[0], "fill-with-bots", level="normal")
    return room


@pytest.mark.parametrize(
    "scene", [_with_a_friend, _after_a_friend_has_gone, _rated, _in_a_competition, _at_a_club]
)
def test_there_is_no_coach_where_it_matters_to_anyone_else(people, me, scene):
    room = scene(people)
    turn = table_of(room).turn
    assert "coach" not in screen(room, me).parts["menu-actions"]
    assert ask(room, me, "coach", on=True)["code"] == Code.NO_COACH
    assert ask(room, me, "undo", to=turn)["code"] == Code.NO_COACH
    assert (table_of(room).match.coached, screen(room, me).state["coach"]) == (False, None)


def test_a_spectator_neither_works_the_coach_nor_sees_its_advice(people, me):
    room, watcher = coached(me), people[1]
    actions.perform(room.pk, watcher.pk, actions.Watch())
    assert screen(room, watcher).state["coach"] is None
    play(room, "5S")
    assert ask(room, watcher, "undo", to=undo_target(room, me))["code"] == Code.NO_SEAT
    assert ask(room, watcher, "coach", on=False)["code"] == Code.NO_SEAT


def test_the_coach_stays_for_a_rematch_until_a_friend_sits_down(people, me):
    room = coached(me, SHORT, max_deals=1)
    play_out(room)
    ask(room, me, "ready", on=True)
    assert table_of(room).playing
    assert table_of(room).match.coached
    play_out(room)
    ask(room, me, "remove", occupant=table_of(room).seat_at(1).pk)
    actions.perform(room.pk, people[1].pk, actions.SitReady())
    ask(room, me, "start")
    table = table_of(room)
    assert (table.playing, table.room.coach, table.match.coached) == (True, "", False)


def test_a_match_that_was_ever_coached_counts_toward_nothing(me):
    room, client = coached(me, SHORT, max_deals=1), client_of(me)
    ask(room, me, "coach", on=False)
    play_out(room)
    match = table_of(room).match
    assert match.is_decided
    assert (Career.objects.count(), table_of(room).tally) == (0, ())
    assert "counts toward nothing" in screen(room, me).parts["sheet"]
    for address in ("/history/", "/history/export.csv", match.get_absolute_url()):
        assert b"with the coach" in client.get(address).getvalue()
    ask(room, me, "ready", on=True)
    play_out(room)
    assert (Career.objects.get().matches, table_of(room).tally[0].matches) == (1, 1)


def test_the_advice_comes_with_my_turn_unless_it_is_hidden(me):
    room = coached(me, ["9S 9H", "7D 8D 8C"])
    assert (screen(room, me).state["coach"]["words"], run_due()) == ("The coach is thinking…", ["counsel"])
    advice = screen(room, me).state["coach"]
    assert ask(room, me, "hint")["hints"] == [advice["cards"]]
    assert (sorted(advice["cards"].split()), advice["undo"]) == (["9H", "9S"], "")
    assert advice["words"] == "Pair of 9. Go out: these are your last cards"
    ask(room, me, "coach", on=True, quiet=True)
    assert screen(room, me).state["coach"] == {"undo": ""}


def test_an_exception_says_that_it_is_one_and_why(me):
    room = coached(me, ["8S 8H 8C 8D 9S 9H 9C 9D 5H", "7S 5D 6D 6C JD JC QD QC AD AC"], first_leader=1)
    with changing(room.pk) as table:
        moves.make_move(table, 1, engine.parse_cards("7S"), "bot")
        coaching.keep(table, Counsel(engine.parse_cards("8S 8H 8C 8D"), (), 31))
    words = "An exception, about 31 points better than “Pass”. You hold 2 bombs or better"
    assert screen(room, me).state["coach"]["words"].endswith(words)
    assert "holds 0 points" in ask(room, me, "play", cards="9S 9H 9C 9D", coached=True)["confirm"]
    assert ask(room, me, "play", cards="8S 8H 8C 8D", coached=True)["done"]


def test_a_coach_that_fails_says_so_and_the_game_goes_on(me):
    room = coached(me)
    with mock.patch.object(work._coach, "run", side_effect=ChildFailed):
        assert (run_due(), run_due()) == (["counsel"], [])
    assert screen(room, me).state["coach"]["words"] == "The coach has no advice this turn"
    assert ask(room, me, "play", cards="5S", coached=True)["done"]


def test_a_blunder_is_held_back_until_i_insist(me):
    room = coached(me, ["9S 9H", "7D 8D 8C"])
    assert "You can go out" in ask(room, me, "play", cards="9S", coached=True)["confirm"]
    assert ask(room, me, "play", cards="AS", coached=True)["code"] == Code.NOT_IN_HAND
    assert table_of(room).match.version == 0
    assert ask(room, me, "play", cards="9S")["done"]


def test_a_pass_can_be_a_blunder_but_only_the_coach_says_so(me):
    room = coached(me, ["9S", "7D 8D 8C"], first_leader=1)
    move(room, "7D")
    assert "You can go out" in ask(room, me, "pass", coached=True)["confirm"]
    ask(room, me, "coach", on=False)
    assert ask(room, me, "pass", coached=True)["done"]


def test_undoing_goes_back_choice_by_choice_past_forced_passes(me):
    room = coached(me, ["5S 6S 9D", "7D 8D AC AD JC"])
    start = table_of(room).game
    move(room, "5S", "7D")
    second = table_of(room).game
    move(room, "pass", "AC AD", "pass", "JC", "pass")
    assert undo(room, me)["done"]
    assert table_of(room).game == second
    assert undo(room, me)["done"]
    assert table_of(room).game == start
    assert undo(room, me)["code"] == Code.STALE


def test_a_tap_outlasts_the_bots_replies_and_a_second_one_does_nothing(me):
    room = coached(me)
    move(room, "5S", "7D", "9D")
    target = undo_target(room, me)
    move(room, "JC")
    assert ask(room, me, "undo", to=target)["done"]
    assert ask(room, me, "undo", to=target)["code"] == Code.STALE
    move(room, "KD")
    assert ask(room, me, "undo", to=target)["code"] == Code.STALE
    assert table_of(room).match.version == 3


def test_a_late_move_for_a_position_that_was_undone_does_not_land(me):
    room = coached(me)
    move(room, "5S", "7D")
    old = table_of(room).turn
    undo(room, me)
    move(room, "6S", "8D")
    assert ask(room, me, "play", cards="9D", version=old)["code"] == Code.STALE


def test_a_bot_that_was_thinking_about_the_undone_move_does_not_land(me):
    room = coached(me)
    play(room, "5S")

    def think_while_i_change_my_mind(*_arguments, **_options):
        undo(room, me)
        play(room, "6S")
        return engine.parse_cards("JC")

    with mock.patch.object(bots, "choose", think_while_i_change_my_mind):
        assert run_due() == ["play_bot"]
    assert table_of(room).match.version == 1
    assert run_due() == ["play_bot"]
    assert table_of(room).match.version == 2


def test_another_process_does_not_build_on_the_log_that_it_remembers(me, settings):
    settings.REDIS_URL = "redis://elsewhere"
    with mock.patch.object(notify, "room_changed") as announce:
        room = coached(me)
        move(room, "5S", "7D")
        remembered = table_of(room)
        undo(room, me)
        assert announce.call_args.args[2] is None
        move(room, "6S", "8D", "9D")
    truth = table_of(room).game
    loading._tables[room.pk] = remembered
    assert table_of(room).game == truth


def test_the_last_move_of_a_deal_is_undone_from_its_sheet_but_not_from_the_next_deal(me):
    room = coached(me, ["AS", "7D 2D"])
    move(room, "AS", "pass")
    first_replay = replay_of(Match.objects.get())
    ask(room, me, "continue")
    sheets_turn = table_of(room).turn
    assert undo(room, me)["done"]
    assert record_of(Match.objects.get())["deals"] == []
    move(room, "AS", "2D")
    tasks.deal_next(room.pk, sheets_turn)
    assert (run_due(), table_of(room).match.deal_number) == ([], 1)
    assert replay_of(Match.objects.get()).record != first_replay.record
    target = undo_target(room, me)
    ask(room, me, "continue")
    assert run_due() == ["deal_next"]
    assert (undo_target(room, me), ask(room, me, "undo", to=target)["code"]) == ("", Code.STALE)


def test_undoing_waits_for_the_end_of_a_pause_and_ends_autoplay(me):
    room = coached(me)
    move(room, "5S")
    ask(room, me, "autoplay", on=True)
    ask(room, me, "propose", kind="pause")
    assert undo(room, me)["code"] == Code.STOPPED
    ask(room, me, "resume")
    assert undo(room, me)["done"]
    assert screen(room, me).state["mine"]


def test_a_match_full_of_undoing_stays_sound_through_restarts(me):
    room, dice = start_match([me, None, None, None], max_deals=2), chance.dice()
    ask(room, me, "coach", on=True, quiet=True)
    while table_of(room).playing:
        with changing(room.pk) as table:
            if table.game.to_move is None:
                matches.deal(table)
            for _move in range(12):
                if (seat := table.game.to_move) is not None:
                    moves.make_move(table, seat, bots.choose("easy", table.game.view(seat), dice), "person")
        if table_of(room).playing and dice.random() < 0.4 and undo(room, me).get("done"):
            game = table_of(room).game
            loading._tables.clear()
            assert (table_of(room).game, game.to_move) == (game, 0)
    run_due()
    match = Match.objects.get()
    assert match.undos > 3
    assert match.settled_at
    assert staging.unsound_matches() == []
    assert replay_of(match).outcome.report() == table_of(room).game.report()


def test_the_coach_stops_the_turn_clock_which_starts_afresh_without_it(me):
    room = coached(me, turn_seconds=15)
    assert (pass_time(HOUR), pass_time(HOUR), screen(room, me).state["seconds"]) == (["counsel"], [], 0)
    with changing(room.pk) as table:
        table.match.waiting_since -= timedelta(hours=1)
    ask(room, me, "coach", on=False)
    assert (pass_time(10), pass_time(16)) == ([], ["time_out"])


@pytest.mark.parametrize("autoplay", [False, True])
def test_the_sheet_waits_for_someone_who_is_alone_with_bots(me, autoplay):
    room = start_match([me, None], SHORT)
    ask(room, me, "autoplay", on=autoplay)
    move(room, "AS", "pass")
    assert pass_time(HOUR) == []
    assert "data-until" not in screen(room, me).parts["sheet-footer"]
    ask(room, me, "continue")
    assert run_due() == ["deal_next"]


def test_the_sheet_does_not_wait_long_where_others_do(me):
    room = start_match([me, None], SHORT)
    with changing(room.pk) as table:
        table.room.arranged = True
    move(room, "AS", "pass")
    assert pass_time(46) == ["deal_next"]


def test_a_sheet_that_is_left_waiting_is_cleaned_up(people):
    put_down, left_open = (start_match([person, None], SHORT) for person in people[:2])
    for room in (put_down, left_open):
        move(room, "AS", "pass")
    make_absent(put_down, 0, 31 * 60)
    assert not table_of(put_down).playing
    pass_time(11 * HOUR)
    assert table_of(left_open).playing
    for hours in (12.1, 12.2, 12.3, 25):
        pass_time(hours * HOUR)
    assert set(Room.objects.values_list("status", flat=True)) == {"closed"}
