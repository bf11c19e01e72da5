"""马上开打 and the rank that matches against bots move."""

from datetime import timedelta

import pytest

from accounts.guests import create_guest, merge
from games import engine
from games.models import Match, Preferences, Room
from games.ratings import ladder
from games.refusals import Code
from games.table import actions, changing, matches, moves
from tests.support.scenes import ask, client_of, later, register, run_due, start_match, table_of

WINNING, LOSING = ["2S", "5S 6S"], ["5S 6S", "2S"]


def play_now(person, **fields):
    return Room.objects.get(number=client_of(person).post("/rooms/now/", fields).url.split("/")[2])


def play(room, *made):
    """For the bots too."""
    with changing(room.pk) as table:
        for cards in made:
            moves.make_move(table, table.game.to_move, engine.parse_cards(cards), "person")
    run_due()


def against(person, level, wins, before=lambda room: None):
    room = start_match([person, level], WINNING if wins else LOSING, max_deals=1)
    before(room)
    play(room, *(("2S", "pass") if wins else ("5S", "2S", "pass")))
    return ladder.rank_of(person.pk)


def test_one_tap_plays_my_last_rules_against_my_level_and_a_second_finds_that_match(people):
    Preferences.objects.update_or_create(
        user=people[0], defaults={"last_room": {"mode": "happy_xi", "players": 3, "public": True}}
    )
    room = play_now(people[0])
    assert (room.rules["mode"], room.public, [seat.bot for seat in table_of(room).seats]) == (
        "happy_xi",
        False,
        ["", "beginner", "beginner"],
    )
    assert play_now(people[0], level="hard") == room
    assert ask(room, people[0], "coach", on=True)["code"] == Code.NO_COACH


def test_it_takes_a_fitting_public_table(people):
    actions.open_room(people[1], {"mode": "three_decks", "players": 4, "public": True})
    fitting = actions.open_room(people[2], {"mode": "four_decks", "players": 4, "public": True})
    assert play_now(people[0]) == fitting


def test_a_guests_rank_and_her_level_follow_her_results(database):
    guest = create_guest("外公")
    assert against(guest, "normal", wins=True) == (1151, 1)
    assert (rank := against(guest, "beginner", wins=False)) == (1097, 2)
    for _match in range(4):
        rank = against(guest, "hard", wins=True)
    assert (rank.level, table_of(play_now(guest)).seats[1].bot) == ("hard", "hard")
    assert f"{rank.title} · {rank.points}" in client_of(guest).get(f"/players/{guest.pk}/").text


@pytest.mark.parametrize("help_", [("advised", {}), ("coach", {"on": True})])
def test_a_match_with_help_moves_nothing(people, help_):
    assert (
        against(people[0], "hard", True, lambda room: ask(room, people[0], help_[0], **help_[1]))
        == ladder.Rank()
    )


@pytest.mark.parametrize("way_out", ["leave", "dissolve", "desert"])
def test_no_way_out_of_a_ladder_match_dodges_the_loss(people, way_out):
    room = play_now(people[0])
    if way_out == "desert":
        with changing(room.pk) as table:
            table.seats[0].attendance, table.seats[0].away_since = "silent", table.now
        with later(timedelta(days=6).total_seconds()):
            run_due()
            assert table_of(room).playing
        with later(timedelta(days=8).total_seconds()):
            run_due(), run_due()
    else:
        ask(room, people[0], "leave") if way_out == "leave" else ask(
            room, people[0], "propose", kind="dissolve"
        )
        run_due()
    assert ladder.rank_of(people[0].pk) == (1056, 1)


@pytest.mark.parametrize(
    ("hands", "made", "points"), [(LOSING, ("5S", "2S", "pass"), 1071), (WINNING, ("2S", "pass"), 1100)]
)
def test_in_any_other_room_only_a_match_that_is_being_lost_stays_on_the_ladder(people, hands, made, points):
    room = start_match([people[0], "normal"], hands)
    play(room, *made)
    with changing(room.pk) as table:
        matches.deal(table)
    ask(room, people[0], "advised")
    ask(room, people[0], "leave")
    run_due()
    assert ladder.rank_of(people[0].pk).points == points


def test_a_merge_works_the_rank_out_from_both_peoples_matches(database):
    guest, account = create_guest("外公"), register("外公的账号")
    against(guest, "normal", wins=True), against(account, "beginner", wins=False)
    merge(guest, account)
    assert ladder.rank_of(account.pk) == (1097, 2)


@pytest.mark.parametrize("kind", ["rated", "arranged", "ladder"])
def test_where_it_counts_the_hint_gives_the_legal_plays_from_the_cheapest_and_no_advice(people, kind):
    room = start_match(people[:2], ["8S 8H 8C 8D 9S 2S", "7S 5H"], first_leader=1)
    play(room, "7S")
    with changing(room.pk) as table:
        table.match.rated, table.room.arranged = kind == "rated", kind == "arranged"
        table.room.purpose = "ladder" if kind == "ladder" else ""
    hint = ask(room, people[0], "hint")
    assert [[card.rank for card in engine.parse_cards(cards)] for cards in hint["hints"]] == [
        [8],
        [9],
        [15],
        [8] * 4,
    ]
    assert (hint["reasons"], hint["passes"], Match.objects.get().ladder) == ({}, False, "")
