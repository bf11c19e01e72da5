import io
import itertools

from django.core.management import call_command
from django.db import connection

from accounts.guests import create_guest
from games import tasks
from games.models import Rating, Result
from games.ratings import skill
from games.table import changing, upkeep
from tests.support.scenes import (
    ask,
    client_of,
    play,
    play_out,
    quick_match,
    run_due,
    start_match,
    table_of,
)


def points(user, players=2):
    return user.ratings.get(players=players).points


def test_a_rated_match_moves_the_ratings_once_for_its_player_count(people):
    match = quick_match(people[:2], rated=True)
    tasks.settle(match.pk)
    quick_match(people[:3], winner=1, rated=True)
    assert points(people[0]) - 1500 == 1500 - points(people[1]) > 0
    assert points(people[1], 3) > points(people[2], 3) > points(people[0], 3)
    assert set(Rating.objects.values_list("matches", flat=True)) == {1}


def test_partners_move_together(people):
    quick_match(people[:4], rated=True)
    assert points(people[0], 4) == points(people[2], 4) > points(people[1], 4) == points(people[3], 4)


def test_a_match_is_rated_only_if_asked_clocked_and_all_registered(people):
    for match in (
        quick_match(people[:2]),
        quick_match(people[:2], rated=True, turn_seconds=0),
        quick_match([people[0], None], rated=True),
        quick_match([people[0], create_guest("客")], rated=True),
    ):
        assert not match.rated
    assert not Rating.objects.exists()


def test_a_match_dissolved_by_all_or_by_an_admin_does_not_count(people):
    voted, called_off = (start_match(people[:2], rated=True) for _ in range(2))
    ask(voted, people[0], "propose", kind="dissolve")
    ask(voted, people[1], "vote", vote=table_of(voted).vote.pk, agree=True)
    ask(called_off, people[0], "leave")
    with changing(called_off.pk) as table:
        upkeep.call_off(table)
    assert run_due() == ["settle", "settle"]
    assert not Rating.objects.exists()


def test_rebuilding_gets_the_same_figures_in_the_order_of_settlement(people):
    slow = start_match(people[:2], ["2S", "5S 6S"], rated=True, max_deals=1)
    for winner, group in [
        (1, people[:2]),
        (0, people[1:3]),
        (2, people[:3]),
        (1, people[1:5]),
        (1, people[:2]),
    ]:
        quick_match(group, winner, rated=True)
    play_out(slow)
    people[2].delete()

    def figures():
        return list(Rating.objects.order_by("id").values()), list(Result.objects.order_by("id").values())

    before = figures()
    Rating.objects.update(mu=1, sigma=1, points=1)
    Result.objects.update(rating_after=1, rating_change=1)
    call_command("rebuild_ratings", stdout=io.StringIO())
    assert figures() == before


def test_a_match_that_is_settled_during_a_rebuild_counts_once(people, monkeypatch):
    for winner, pair in itertools.product((0, 0, 1), (people[:2], people[2:4])):
        quick_match(pair, winner, rated=True)
    quick_match(people[2:4], 1, rated=True)
    Rating.objects.update(mu=1, sigma=1, points=1)
    meanwhile, rate_some = [people[:2]], skill._Replay.rate_some

    def rate_some_and_play(replay):
        rated = rate_some(replay)
        if meanwhile:
            assert not connection.in_atomic_block
            quick_match(meanwhile.pop(), 1, rated=True)
        return rated

    monkeypatch.setattr(skill._Replay, "rate_some", rate_some_and_play)
    assert skill.rebuild() == 8
    assert [points(each, 2) for each in people[:2]] == [points(each, 2) for each in people[2:4]]


def test_the_leaderboard_and_a_profile(people, client):
    room = start_match(people[:4], ["8C 8C 8C 8C", "5S 6S", "7S", "9S 9D"], rated=True, max_deals=1)
    play(room, "8C 8C 8C 8C", "pass", "pass", "pass", "7S", "pass", "pass")
    run_due()
    board = client.get("/leaderboard/").context["boards"]
    assert [(count, [rating.user for rating in ratings]) for count, ratings in board] == [
        (4, [people[i] for i in (0, 2, 1, 3)])
    ]
    mine = client_of(people[0]).get(f"/players/{people[0].pk}/").context
    assert [(career.firsts, career.xi) for career in mine["careers"]] == [(1, 1)]
    assert {(each.other.name, each.as_partners, each.wins) for each in mine["pairings"]} == {
        ("小林", True, 1),
        ("老周", False, 1),
        ("大伯", False, 1),
    }
    assert [point.y for _x, _y, point in mine["chart"]["lines"][0][1]] == [1500, points(people[0], 4)]
    assert client.get(f"/players/{people[0].pk}/").context["pairings"] == []
    assert client.get(f"/players/{people[4].pk}/").status_code == 404
