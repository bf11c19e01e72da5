"""What a person's token reads."""

from games import engine
from games.models import Competition, Match, Rating
from tests.support.api import Program, error_of
from tests.support.cups import live_rooms, organise, press
from tests.support.scenes import (
    client_of,
    club_match,
    found_club,
    pass_time,
    play_out,
    quick_match,
    run_due,
    start_match,
    table_of,
    waiting_room,
)


def test_my_matches_come_in_pages_and_my_records_in_a_stream(people):
    keys = [quick_match(people[:2], winner=number % 2).key for number in range(7)][::-1]
    quick_match(people[2:4])
    me = Program(people[0])
    first = me.read("me/matches", limit=4)
    rest = me.read("me/matches", limit=4, before=first["next"])
    assert ([each["key"] for each in first["matches"] + rest["matches"]], rest["next"]) == (keys, None)
    assert [player["result"]["place"] for player in first["matches"][0]["players"]] == [1, 2]
    records = me.records()
    assert [each["key"] for each in records] == keys
    assert [each["key"] for each in me.records(before=keys[4])] == keys[5:]
    assert records[0] == me.read(f"matches/{keys[0]}/record")
    assert engine.referee(records[0])["status"] == "finished"


def test_a_deal_in_play_is_in_no_record(people):
    key = table_of(start_match(people[:2])).match.key
    me = Program(people[0])
    assert (me.read(f"matches/{key}/record")["deals"], me.records()) == ([], [])


def test_a_sealed_round_shows_no_card_until_it_has_ended(people):
    organiser = client_of(people[4])
    press(organiser, organise(organiser, people[:4], duplicate="on", duplicate_deals=1), start=1)
    fast, slow = live_rooms()
    play_out(fast)
    run_due()
    key, cup, readers = (
        Match.objects.get(room=fast).key,
        Competition.objects.get().key,
        list(map(Program, people)),
    )
    for reader in readers:
        assert error_of(reader.get(f"matches/{key}/record")) == (403, "sealed")
        assert reader.records() == []
        for path in ("me/matches", "competitions", f"competitions/{cup}", "rooms"):
            assert "hand" not in reader.get(path).text
    play_out(slow)
    pass_time(16)
    assert [len(reader.records()) for reader in readers] == [1, 1, 1, 1, 0]
    standings = readers[4].read(f"competitions/{cup}")["standings"]
    assert [row["played"] for row in standings] == [1] * 4


def test_a_clubs_standings_are_for_its_members(people):
    club = found_club(*people[:2])
    match, me = club_match(club, people[:2]), Program(people[0])
    assert [each["key"] for each in me.read("me/clubs")["clubs"]] == [club.key]
    for span in ("evening", "week", "month", "all"):
        rows = me.read(f"clubs/{club.key}/standings", span=span)["standings"]
        assert {row["name"]: row["total"] for row in rows} == dict(match.results.values_list("name", "total"))
    assert me.read(f"clubs/{club.key}/standings", span="week", evening="2020-01-01")["standings"] == []
    assert error_of(Program(people[2]).get(f"clubs/{club.key}/standings")) == (403, "members_only")


def test_myself_the_leaderboard_and_the_public_rooms(people):
    quick_match(people[:2], rated=True)
    listed, _private = waiting_room(people[2:3], players=2, public=True), waiting_room(people[3:4], players=2)
    me, points = Program(people[0]), Rating.objects.get(user=people[0]).points
    assert [each["points"] for each in me.read("me")["ratings"]] == [points]
    assert [each["name"] for each in me.read("leaderboard", players=2)["leaders"]] == ["二姨", "老周"]
    assert [each["number"] for each in me.read("rooms")["rooms"]] == [listed.number]
