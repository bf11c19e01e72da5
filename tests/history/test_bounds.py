import gc
import tracemalloc
from random import Random
from unittest import mock

from django.db import connection
from django.test.utils import CaptureQueriesContext

from games import bots, engine
from games.history import reviews
from games.history.replays import Replay
from games.models import Review
from games.table.opening import open_continuation
from games.table.store import loading
from tests.engine.tables import shuffled_hands
from tests.support.scenes import client_of, quick_match, run_due, table_of
from tests.support.staging import unsound_matches


def long_record(deals):
    rules, dice = engine.Rules("three_decks", 2, cap=5000), Random(1)
    game, written = engine.Match.new(rules), []
    for _deal in range(deals):
        hands, moves = shuffled_hands(rules, dice), []
        game = game.deal(hands)
        while game.to_move is not None:
            moves.append(bots.choose("easy", game.view(game.to_move), dice))
            game = game.play(game.to_move, moves[-1])
        written.append(engine.record.RecordedDeal(hands, tuple(moves)))
    return engine.Record(rules, (), 0, tuple(written), False), game


def test_a_long_replay_keeps_little_more_than_its_record_and_still_knows_every_deal():
    record, last = long_record(30)
    tracemalloc.start()
    replay = Replay(record)
    gc.collect()
    kept, _peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert kept < 30 * 2000
    assert replay.outcome == last
    assert [replay.end(deal).deal_scores for deal in (1, 17)] == [last.deal_scores[:1], last.deal_scores[:17]]


def test_playing_on_copies_a_long_log_in_one_statement(people):
    record, last = long_record(6)
    with CaptureQueriesContext(connection) as queries:
        room = open_continuation(people[0], record, 0, "beginner", origin="a" * 24)
    assert sum("INSERT INTO games_move" in query["sql"] for query in queries) == 1
    assert (table_of(room).game, loading.read(room.pk).game, unsound_matches()) == (last, last, [])


def test_a_review_that_keeps_failing_is_given_up_and_can_be_tried_again(people):
    match, client = quick_match(people[:2]), client_of(people[0])
    address = f"{match.get_absolute_url()}review/"
    client.post(address)
    with mock.patch.object(reviews._reviewer, "run", side_effect=RuntimeError):
        assert [run_due() for _sweep in range(4)] == [["review"]] * 3 + [[]]
    page = client.get(address).text
    assert ("The review failed" in page, "review-done" in page, "hx-get" in page) == (True, False, False)
    client.post(address)
    while run_due():
        pass
    assert (Review.objects.get().failures, "review-done" in client.get(address).text) == (0, True)
