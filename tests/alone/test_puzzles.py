from collections import Counter
from functools import cache

import pytest
from django.test import Client

from accounts.guests import create_guest, merge
from games.bots import players
from games.engine import Rules, format_cards
from games.models import PuzzleTry
from games.puzzles import making, scoring
from games.puzzles.puzzle import Theme, collection, moves_in
from tests.bots.exhaustive import successors
from tests.support.scenes import client_of, register

PUZZLES = list(collection().values())


def reaches(puzzle):
    """The goal read afresh, and every selection of cards tried through the engine."""
    start, (aim, amount) = puzzle.game.current, puzzle.goal

    @cache
    def search(deal):
        order = deal.finish_order[len(start.finish_order) :]
        runner = {"out": 0, "partner_out": 2}.get(aim)
        if runner is not None and (
            decisive := [seat for seat in order if seat == runner or deal.rules.side_of(seat)]
        ):
            return decisive[0] == runner
        if runner is None and (deal.card_points if aim == "points" else deal.bonus)[0] >= amount:
            return True
        if deal.to_move is None:
            return False
        pick = all if deal.rules.side_of(deal.to_move) else any
        return pick(search(after._replace(tricks=())) for _cards, after in successors(deal))

    return search


def test_the_collection_spans_the_games_and_the_themes():
    assert len(PUZZLES) >= 1000
    assert min(Counter((each.rules.mode, each.rules.players) for each in PUZZLES).values()) * 9 == len(
        PUZZLES
    )
    assert {theme for each in PUZZLES for theme in each.themes} == set(Theme)


@pytest.mark.slow
def test_the_command_makes_the_shipped_ones():
    rules = Rules("three_decks", 2)
    assert making.puzzles_of(rules, 1, 1)[0] == next(each for each in PUZZLES if each.rules == rules)


@pytest.mark.slow
def test_each_can_be_won_and_the_obvious_move_fails():
    for puzzle in PUZZLES[::10]:
        assert puzzle.can_be_won(puzzle.game), puzzle.key
        assert not puzzle.can_be_won(puzzle.game.play(0, players.normal(puzzle.game.view(0)))), puzzle.key


@pytest.mark.slow
def test_just_the_moves_that_reach_the_goal_are_accepted():
    small = [each for each in PUZZLES if sum(each.game.view(0).hand_sizes) <= 10][:40]
    assert len(small) == 40
    for puzzle in small:
        search = reaches(puzzle)
        for cards, after in successors(puzzle.game.current):
            assert puzzle.can_be_won(puzzle.game.play(0, cards)) == search(after), (puzzle.key, cards)


def solve(client, puzzle, first=None):
    """Returns what the last frame says."""
    game, line = puzzle.game, ""
    while True:
        cards = puzzle.best_move(game) if first is None else first
        sent = {"action": "play" if cards else "pass", "cards": format_cards(cards), "line": line}
        last = client.post(f"/puzzles/{puzzle.key}/act/", sent).json()["frames"][-1]
        if "line" not in last["header"]["state"]:
            return last["html"]
        line, after = last["header"]["state"]["line"], game.play(0, cards)
        *_earlier, game = after, *puzzle.played_on(after, stops_for_me=True)


def test_only_a_first_try_moves_the_two_ratings_and_a_miss_is_refuted(database):
    client, (missed, solved) = Client(), PUZZLES[:2]
    assert "Against the best defence" in solve(client, missed, first=moves_in(missed.game)[0])
    assert ("Solved" in (said := solve(client, missed)), "My rating" in said) == (True, False)
    assert "My rating" in solve(client, solved)
    first, second = PuzzleTry.objects.order_by("id")
    assert (first.solved, second.solved, first.change < 0 < second.change) == (False, True, True)
    assert scoring.rating_of(missed) > missed.first_rating
    assert scoring.rating_of(solved) < solved.first_rating


def test_seeing_the_answer_is_a_miss_and_a_merge_keeps_one_try(database):
    guest, account, puzzle = create_guest("外公"), register("外公的账号"), PUZZLES[0]
    for each in PUZZLES[:2]:
        client_of(guest).post(f"/puzzles/{each.key}/act/", {"action": "answer"})
    solve(client_of(account), puzzle)
    merge(guest, account)
    assert dict(PuzzleTry.objects.of(account.pk).values_list("key", "solved")) == {
        puzzle.key: True,
        PUZZLES[1].key: False,
    }


@pytest.mark.parametrize("sent", [{"line": "BJ BJ BJ BJ BJ,"}, {"line": "<b>,"}, {"cards": "<b>"}])
def test_a_request_that_no_page_makes_is_refused(database, sent):
    assert Client().post(f"/puzzles/{PUZZLES[0].key}/act/", {"action": "play", **sent}).status_code == 400


def test_the_next_is_new_to_her_and_of_her_theme(people):
    wanted = [each for each in PUZZLES if Theme.KEEP_BONUS in each.themes]
    PuzzleTry.objects.bulk_create(
        PuzzleTry(user=people[0], key=each.key, solved=True, change=0) for each in wanted[1:]
    )
    assert (
        client_of(people[0]).get("/puzzles/next/?theme=keep_bonus").url
        == f"/puzzles/keep_bonus/{wanted[0].key}/"
    )
