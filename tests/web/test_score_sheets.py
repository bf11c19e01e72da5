import re

import pytest

from games import engine
from games.live.screen.sheets import deal_sheet
from games.table import actions, changing, matches
from tests.support.scenes import client_of, play, start_match
from tests.support.sockets import cards_in


def deal_again(room, *hands):
    with changing(room.pk) as table:
        table.match.deals.create(number=table.match.deal_number + 1, hands=hands)
        matches.deal(table)


def sheet(room, user, query=""):
    return client_of(user).get(f"/r/{room.number}/sheets/{query}").content.decode()


def number_of(html):
    return int(re.search(r"Score sheet of deal (\d+)", html)[1])


def test_players_and_spectators_open_each_ended_deal_and_never_the_one_in_play(people):
    room = start_match(people[:2], ["AS", "7D 8D"])
    actions.perform(room.pk, people[2].pk, actions.Watch())
    assert "No deal of this match has ended yet" in sheet(room, people[0], "?deal=1")
    play(room, "AS", "pass")
    assert number_of(sheet(room, people[0])) == 1
    deal_again(room, "KS", "6C 9C")
    play(room, "KS", "pass")
    deal_again(room, "QH", "JH JH")
    for person in people[:3]:
        assert {"7D", "8D"} <= set(cards_in(sheet(room, person, "?deal=1")))
        assert [number_of(sheet(room, person, f"?deal={asked}")) for asked in (1, 2, 3, 0, "x")] == [
            1,
            2,
            2,
            2,
            1,
        ]
        assert sheet(room, person, "?deal=3") == sheet(room, person)


def test_a_sealed_match_shows_no_card(people):
    room = start_match(people[:2], ["AS", "7D 8D"], max_deals=1)
    with changing(room.pk) as table:
        table.match.sealed = True
    play(room, "AS", "pass")
    html = sheet(room, people[0], "?deal=1")
    assert "Other tables are still playing" in html
    assert not cards_in(html)


@pytest.mark.parametrize(
    ("hands", "moves", "places"),
    [
        (["AS", "7D 8D"], "AS pass", "1st out A, Last B"),
        (["9S", "7D 8D", "AS"], "9S pass AS pass", "1st out A, 2nd out C, Last B"),
        (["9S", "JS", "7D 8D", "AS"], "9S JS pass AS pass", "1st out A, 2nd out B, 3rd out D, Last C"),
        (["9S", "6D 8D", "JS", "7D 8D"], "9S pass JS pass pass", "1st out A, 2nd out C, Last B, Last D"),
        (["9S", "7D 8D", "AS"], "9S", "1st out A, Not out B, Not out C"),
    ],
)
def test_the_finishing_order_names_everyone(database, hands, moves, places):
    game = engine.Match.new(engine.Rules("four_decks", len(hands))).deal(map(engine.parse_cards, hands))
    for text in moves.split():
        game = game.play(game.to_move, engine.parse_cards(text))
    finishers = deal_sheet(game.dissolve(), tuple("ABCD"[: len(hands)]), None)["finishers"]
    assert ", ".join(map(" ".join, finishers)) == places
