"""What comes with a turn, and the groups that a player keeps in her hand."""

from collections import Counter

import pytest

from games import bots, chance, engine
from games.engine import parse_cards
from games.live.screen.overlays import Viewer
from games.live.screen.screens import screen_for
from games.table import changing, matches, moves
from games.table.store import loading
from tests.support.scenes import ask, play, start_match, table_of

pytestmark = pytest.mark.any_database


def screen(room, person):
    return screen_for(table_of(room), Viewer(person.pk, "en"))


def arrange(room, person, groups):
    return ask(room, person, "arrange", deal=table_of(room).deal, groups=groups)


def test_every_name_that_comes_with_a_turn_is_what_the_server_would_say_if_asked(people):
    dice, room, checked = chance.dice(), start_match(people[:4]), Counter()
    for _move in range(30):
        game = table_of(room).game
        view, person = game.view(game.to_move), people[game.to_move]
        state = screen(room, person).state
        readings = state["readings"] or {}
        assert {
            *(state["hint"] or {"hints": ()})["hints"],
            *(
                engine.format_cards(sorted(parse_cards(answer)))
                for answer in (state["picks"] or {"answers": {}})["answers"].values()
            ),
        } <= readings.keys()
        for key, reading in readings.items():
            free = [str(card) for card in dice.sample(view.hand, len(view.hand))]
            taken = [
                free.pop(next(at for at, face in enumerate(free) if name in (face, face.rstrip("DCHS"))))
                for name in key.split()
            ]
            cards = engine.format_cards(sorted(parse_cards(" ".join(taken))))
            if reading and readings.get(cards, reading) is reading:
                assert ask(room, person, "preview", cards=cards)["label"] == reading[0]
                checked[len(reading)] += 1
        assert all(screen(room, other).state["hint"] is None for other in people[:4] if other != person)
        with changing(room.pk) as table:
            moves.make_move(table, view.seat, bots.choose("normal", view, dice), "person")
    assert min(checked[1], checked[3]) > 3


def test_advice_and_taps_keep_a_group_whole(people):
    room = start_match(people[:2], ["6S 6H 7S 7H 7D 8S 8H 8D KS", "5S 5H 9S"], first_leader=1)
    assert arrange(room, people[0], "6S 6H 7S 7H 8S 8H")["done"]
    play(room, "5S")
    loading.forget(room.pk)
    state = screen(room, people[0]).state
    assert state["groups"] == ["6H 6S 7H 7S 8H 8S"]
    assert set(state["picks"]["answers"]) == {"7D", "8D", "KS"}
    assert state["hint"]["hints"][0] in ("7D", "8D", "KS")
    assert screen(room, people[1]).state["groups"] == []


def test_a_group_that_is_a_play_is_offered_and_what_breaks_one_comes_last(people):
    room = start_match(people[:2], ["5S 5H 9S 9H 9D KS AS", "6S"])
    arrange(room, people[0], "5S 9S 9H 9D")
    hints = screen(room, people[0]).state["hint"]["hints"]
    is_whole = [len({"5S", "9S", "9H", "9D"} & set(cards.split())) in (0, 4) for cards in hints]
    assert ("5S 9D 9H 9S" in hints, is_whole[0], is_whole) == (True, True, sorted(is_whole, reverse=True))


def test_a_group_goes_when_it_is_played_or_broken_and_with_the_deal(people):
    room = start_match(people[:2], ["5S 5S 5H 5H 9S 9H KS KH AS", "6S"])
    arrange(room, people[0], "5S 5H,9S 9H,KS KH,AS 2S,AS")
    play(room, "5S 5H", "pass", "9S", "pass")
    assert table_of(room).seats[0].groups == ["KH KS"]
    old_deal = table_of(room).deal
    play(room, "5S", "6S", "AS")
    with changing(room.pk) as table:
        matches.deal(table)
    assert table_of(room).seats[0].groups == []
    assert "done" not in ask(room, people[0], "arrange", deal=old_deal, groups="KS KH")


def test_a_bomb_is_marked_with_its_size_and_the_counter_counts_the_rest(people):
    hand = "10S 10S 10H 10H 10C 10D 9S 9S 9S 9H 8S 8H 8C LJ LJ"
    room = start_match([people[0], None], [hand, "6S"], card_counter=True)
    parts = screen(room, people[0]).parts
    assert [str(parts["hand"]).count(f">{mark}</i>") for mark in ("6炸", "4炸", "筒", "3炸")] == [6, 0, 3, 0]
    assert ("<b>10</b>10<" in parts["counter"], "</b>340<" in parts["counter"]) == (True, True)
    assert screen(start_match([people[1], None]), people[1]).parts["counter"] == ""


def test_each_bot_is_someone_and_shows_its_level(people):
    parts = screen(start_match([people[0], "beginner", "normal", "hard"]), people[0]).parts
    for at, words in {
        "left": ("Tinny", "bot-tinny.svg", "Beginner"),
        "top": ("Rusty", "bot-copper.svg", "Normal"),
        "right": ("Zippy", "bot-sparky.svg", "Hard"),
    }.items():
        assert all(each in parts[f"badge-{at}"] for each in words)
