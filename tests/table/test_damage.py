import logging
from unittest import mock

import pytest

from accounts.models import User
from dtz_site.health import parts
from games import tasks
from games.competitions import entries, rounds
from games.live.consumer import admit
from games.models import Competition, Deal, Match, Move, Result, Room
from games.models.options import STANDARD
from games.refusals import Busy
from games.rooms.listing import Wanted, public_rooms
from games.table import moves
from games.table.store import loading, writing
from tests.support import sabotage
from tests.support.scenes import (
    ask,
    client_of,
    later,
    pass_time,
    play,
    run_due,
    start_match,
    table_of,
    waiting_room,
)
from tests.support.staging import session_of

pytestmark = pytest.mark.slow

HANDS = ["5S 6S 9D", "7D 8D 8C"]
DAMAGE = {
    "a card that was never held": lambda match: match.moves.filter(number=1).update(cards="AS"),
    "no card at all": lambda match: match.moves.filter(number=1).update(cards="??"),
    "the wrong seat": lambda match: match.moves.filter(number=1).update(seat=9),
    "a missing move": lambda match: match.moves.filter(number=2).delete(),
    "a missing deal": lambda match: match.deals.all().delete(),
    "hands that are no list": lambda match: match.deals.update(hands=7),
    "an unknown rule": lambda match: Match.objects.filter(pk=match.pk).update(rules={**match.rules, "x": 1}),
    "no rules": lambda match: Match.objects.filter(pk=match.pk).update(rules="junk"),
    "a room with no rules": lambda match: Room.objects.filter(match=match).update(rules=[]),
}


@pytest.fixture
def admin(database):
    return client_of(User.objects.create(username="admin", is_staff=True, is_superuser=True))


@pytest.fixture
def poisoned(people):
    room = start_match(people[:2], HANDS)
    play(room, "5S")
    sabotage.poison(room.number)
    return room


def order(admin, action, room):
    return admin.post("/admin/games/room/", {"action": action, "_selected_action": room.pk}, follow=True).text


def stored():
    return list(Move.objects.order_by("id").values()), list(Deal.objects.order_by("id").values())


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_room_that_cannot_be_replayed_is_set_aside_with_its_data(people, admin, caplog, damage):
    bad, good = start_match(people[:2], HANDS), start_match(people[2:4], HANDS)
    play(bad, "5S", "7D")
    DAMAGE[damage](Match.objects.get(room=bad))
    loading._tables.clear()
    before = stored()
    assert admit(session_of(people[0]), bad.number) is None
    assert admit(session_of(people[2]), good.number)[0] == good.pk
    with caplog.at_level(logging.ERROR):
        assert pass_time(61) == ["time_out", "time_out"]
    assert f"Room {bad.number} is set aside" in caplog.text
    assert [Room.objects.get(pk=room.pk).status for room in (bad, good)] == ["aside", "playing"]
    assert (stored()[0][: len(before[0])], stored()[1]) == before
    with later(120):
        assert parts.overdue_seconds() == 0
    page = client_of(people[0]).get(bad.get_absolute_url())
    assert (page.status_code, "Nothing was deleted" in page.text) == (409, True)
    assert "has been set aside" in client_of(people[1]).get("/").text
    assert "can&#x27;t be read: 1" in admin.get("/admin/").text
    assert bad.number in admin.get("/admin/games/room/?fault__isempty=0").text


def test_nobody_can_act_in_it_and_no_page_about_it_fails(people, poisoned, admin):
    match, player = Match.objects.get(), client_of(people[0])
    assert "error" in ask(poisoned, people[1], "play", cards="7D")
    assert '"gone":true' in player.get(f"{poisoned.get_absolute_url()}poll/").text
    assert client_of(people[2]).post(poisoned.get_absolute_url(), {"intent": "watch"}).status_code == 409
    for path in ("/history/", "/accounts/export/", match.get_absolute_url()):
        assert player.get(path).status_code == 200
    for path in (f"room/{poisoned.pk}/change/", f"match/{match.pk}/change/"):
        assert admin.get(f"/admin/games/{path}").status_code == 200


def test_an_admin_brings_it_back_only_once_it_is_mended(people, poisoned, admin):
    pass_time(61)
    assert "still can" in order(admin, "bring_back", poisoned)
    sabotage.mend(poisoned.number)
    assert "is back" in order(admin, "bring_back", poisoned)
    assert "None of those" in order(admin, "bring_back", poisoned)
    assert ask(poisoned, people[1], "play", cards="7D")["done"]
    assert pass_time(61) == ["time_out"]


def test_its_player_deletes_their_account_and_a_bot_has_the_seat_when_it_is_back(people, poisoned, admin):
    people[1].is_guest = True
    people[1].save()
    assert client_of(people[1]).post("/accounts/delete/").status_code == 302
    assert not User.objects.filter(pk=people[1].pk).exists()
    sabotage.mend(poisoned.number)
    order(admin, "bring_back", poisoned)
    assert run_due() == ["play_bot"]


@pytest.mark.parametrize("was_noticed", [False, True])
def test_an_admin_dissolves_it_without_a_result_and_its_moves_stay(people, poisoned, admin, was_noticed):
    if was_noticed:
        pass_time(61)
    before = stored()
    assert "Matches dissolved: 1" in order(admin, "dissolve", poisoned)
    assert (Match.objects.get().status, Room.objects.get().status, Room.objects.get().fault) == (
        "dissolved",
        "closed",
        "",
    )
    assert (stored(), Result.objects.count(), run_due()) == (before, 0, [])
    player = client_of(people[0])
    assert player.get(poisoned.get_absolute_url()).status_code == 410
    assert player.get(Match.objects.get().get_absolute_url()).status_code == 409
    assert player.get("/history/").status_code == 200


def test_a_settlement_that_cannot_be_replayed_stops_being_tried_until_it_is_mended(people, admin):
    room = start_match(people[:2], ["5S", "7D 8D"], max_deals=1)
    play(room, "5S", "7D")
    Move.objects.filter(number=1).update(cards="AS")
    assert [run_due(), run_due()] == [["settle"], []]
    Move.objects.filter(number=1).update(cards="5S")
    order(admin, "bring_back", room)
    assert (run_due(), Result.objects.count(), table_of(room).room.status) == (["settle"], 2, "waiting")


@pytest.mark.parametrize(("failures", "status"), [(1, "playing"), (2, "aside")])
def test_work_that_fails_twice_for_any_reason_sets_its_room_aside(people, failures, status):
    room = start_match(people[:2], HANDS)
    with later(61), mock.patch.object(moves, "time_out", side_effect=[ZeroDivisionError] * failures + [None]):
        tasks.time_out(room.pk, table_of(room).turn)
    assert Room.objects.get().status == status


def test_a_competition_goes_on_when_its_organiser_ends_the_table(people):
    options = {**STANDARD, "mode": "four_decks", "players": 2}
    competition = Competition.objects.create(name="杯", options=options, rounds=1)
    for person in people[:2]:
        entries.enter(competition.pk, person)
    rounds.start_round(competition.pk, 1)
    sabotage.poison(Room.objects.get().number)
    entrant = client_of(people[0])
    assert "has stopped" not in entrant.get(competition.get_absolute_url()).text
    assert "Back to the competition" in entrant.get(Room.objects.get().get_absolute_url()).text
    assert "has stopped" in entrant.get(competition.get_absolute_url()).text
    rounds.call_off_heat(competition, competition.heats.get().pk)
    run_due()
    assert Competition.objects.get().status == "finished"
    assert client_of(people[0]).get(competition.get_absolute_url()).status_code == 200


@pytest.mark.parametrize(
    "junk", ["junk", [], {}, {"mode": "four_decks", "players": "two"}, {"mode": [], "players": 2}]
)
def test_damaged_rules_cost_one_row_of_each_list(people, admin, junk):
    bad, good = start_match(people[:2], HANDS, public=True), start_match(people[2:4], HANDS, public=True)
    waiting = waiting_room(people[:1], public=True)
    Room.objects.exclude(pk=good.pk).update(rules=junk)
    Match.objects.filter(room=bad).update(rules=junk)
    loading._tables.clear()
    player, match = client_of(people[0]), Match.objects.get(room=bad)
    assert [room.pk for room in public_rooms(Wanted())] == [good.pk]
    for path in ("/history/", "/history/export.csv"):
        assert "be read" in player.get(path).text
    for path in ("/", "/accounts/export/", f"/rules/?room={bad.number}", f"/players/{people[0].pk}/"):
        assert player.get(path).status_code == 200
    for path in ("room/", "match/", f"room/{bad.pk}/change/", f"match/{match.pk}/change/"):
        assert admin.get(f"/admin/games/{path}").status_code == 200
    for room in (bad, waiting):
        assert player.get(room.get_absolute_url()).status_code == 409
        assert "Matches dissolved: 1" in order(admin, "dissolve", room)
        assert player.get(room.get_absolute_url()).status_code in (409, 410)


def test_damage_in_an_earlier_deal_is_found_by_the_admins_actions(people, admin):
    room = start_match(people[:2], ["5S", "7D 8D"])
    play(room, "5S", "7D")
    pass_time(46)
    assert Match.objects.get().deal_number == 2
    Move.objects.filter(number=1).update(cards="AS")
    Room.objects.update(fault="found", status="aside")
    loading._tables.clear()
    assert "still can" in order(admin, "bring_back", room)
    Room.objects.update(fault="", status="playing")
    loading._tables.clear()
    order(admin, "dissolve", room)
    assert (run_due(), Room.objects.get().status, Room.objects.get().fault) == ([], "closed", "")


def test_its_page_returns_to_the_table_once_it_is_back(people, poisoned, admin):
    player, address = client_of(people[0]), poisoned.get_absolute_url()
    assert f'hx-get="{address}?aside"' in player.get(address).text
    assert player.get(f"{address}?aside", headers={"HX-Request": "true"}).status_code == 204
    sabotage.mend(poisoned.number)
    order(admin, "bring_back", poisoned)
    assert player.get(f"{address}?aside", headers={"HX-Request": "true"})["HX-Refresh"] == "true"


def test_its_page_goes_on_trying_to_store_a_fault_that_it_found_in_a_busy_room(people):
    room, player = start_match(people[:2], HANDS), client_of(people[0])
    sabotage.poison(room.number)
    with mock.patch.object(writing, "raise_revision", side_effect=Busy):
        assert player.get(room.get_absolute_url()).status_code == 409
    assert Room.objects.get().status == "playing"
    player.get(f"{room.get_absolute_url()}?aside", headers={"HX-Request": "true"})
    assert Room.objects.get().status == "aside"
