import pytest
from django.test import Client

from games import tasks
from games.daily import tries
from games.engine import format_cards, parse_cards
from games.models import DailyDeal, Match, Room
from games.table import changing, moves
from games.table.clock import work
from tests.support.scenes import ask, client_of, found_club, later, play_out, run_due, table_of

HANDS = ["5S 9S KS 2S", "6S 7S 10S", "8S JS QS", "6H 7H AH"]


@pytest.fixture
def deal(database):
    return DailyDeal.objects.create(day=DailyDeal.today(), hands=HANDS)


def begin(person):
    return Room.objects.get(number=client_of(person).post("/daily/").url.split("/")[2])


def played(person, first):
    """Against the real bots, and after her first move as the clock would."""
    room = begin(person)
    ask(room, person, "play", cards=first, version=table_of(room).turn)
    while (table := table_of(room)).playing:
        if table.game.to_move:
            with later(60):
                work.play_bot(room.pk, table.turn)
        with changing(room.pk) as table:
            if table.playing:
                table.match.waiting_since = None
                if table.game.to_move == 0:
                    moves.make_move(table, 0, moves.least_move(table.game.view(0)), "person")
    tasks.settle(table.match.pk)
    return Match.objects.get(pk=table.match.pk)


def test_everyone_has_the_same_whole_deal_and_one_try(people):
    first, second = begin(people[0]), begin(people[1])
    assert table_of(first).game.current.hands == table_of(second).game.current.hands
    assert ([seat.bot for seat in table_of(first).seats], begin(people[0])) == (["", *["hard"] * 3], first)
    assert len(table_of(first).game.view(0).hand) == 46
    ask(first, people[0], "leave")
    run_due()
    assert (client_of(people[0]).post("/daily/").url, Match.objects.count()) == ("/daily/", 2)
    assert "Gave up" in client_of(people[0]).get("/daily/").text


def test_the_same_moves_get_the_same_answers_and_clubmates_see_where_they_parted(deal, people):
    found_club(*people[:3])
    mine, same, other, stranger = (
        played(person, first) for person, first in zip(people, ("5S", "5S", "2S", "9S"), strict=False)
    )
    assert list(mine.moves.values_list("cards")) == list(same.moves.values_list("cards"))
    page = client_of(people[0]).get("/daily/").text
    assert [match.key in page for match in (mine, same, other, stranger)] == [True, True, True, False]
    assert page.count("We parted at move 1:") == 1
    assert "The hard bot, in my seat" in client_of(people[0]).get(f"/daily/{deal.pk}/hard/").text
    deal.refresh_from_db()
    assert tries.dealt(deal).play(0, parse_cards(deal.hards_moves[0])).to_move == 1


def test_nobody_sees_the_cards_before_playing_them_or_before_the_day_is_over(deal, people):
    room = begin(people[0])
    play_out(room)
    address, theirs = Match.objects.get().get_absolute_url(), begin(people[1])

    def opens(client):
        return {
            client.get(address + part).status_code
            for part in ("", "replay/", "record.json", "expert/", "picture/")
        }

    assert [opens(client) for client in (client_of(people[0]), client_of(people[1]), Client())] == [
        {200},
        {403},
        {403},
    ]
    assert client_of(people[1]).get(f"/daily/{deal.pk}/hard/").status_code == 403
    assert "data-card" not in client_of(people[2]).get(room.get_absolute_url()).text
    client_of(people[0]).post(f"{address}play-on/")
    assert Match.objects.count() == 2
    with later(24 * 3600):
        assert [opens(client) for client in (client_of(people[1]), Client())] == [{403}, {200}]
        assert format_cards(table_of(begin(people[2])).game.view(0).hand) != format_cards(
            table_of(theirs).game.view(0).hand
        )
