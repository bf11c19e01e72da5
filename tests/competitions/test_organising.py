"""What an organiser decides, and what a competition keeps from its players."""

import re
from datetime import timedelta

import pytest
from django.test import Client
from django.urls import get_resolver
from django.utils import timezone

from games.clubs import membership
from games.competitions import entries
from games.models import Competition, Entrant, Heat, Match, Member, Review
from games.refusals import Code
from tests.support.cups import FORM, finish_round, live_rooms, organise, press, rows, seated
from tests.support.scenes import (
    ask,
    client_of,
    found_club,
    pass_time,
    play,
    play_out,
    run_due,
    table_of,
)
from tests.support.sockets import cards_in

pytestmark = pytest.mark.slow

MINUTE = 60


def test_a_start_time_is_the_readers_and_is_kept(organiser, people):
    organiser.cookies["zone"] = "Europe/Berlin"
    assert (
        "still to come"
        in organiser.post("/competitions/new/", {**FORM, "starts_at": "2020-01-01T20:00"}).text
    )
    start = (timezone.now() + timedelta(hours=3)).replace(second=0, microsecond=0)
    with timezone.override("Europe/Berlin"):
        competition = organise(organiser, people[:2], starts_at=f"{timezone.localtime(start):%Y-%m-%dT%H:%M}")
    assert competition.starts_at == start
    pass_time(179 * MINUTE - 1)
    assert live_rooms() == []
    pass_time(180 * MINUTE)
    assert len(live_rooms()) == 1


def test_a_duplicate_round_with_one_table_is_refused_and_then_put_off_once(
    organiser, people, first_seat_wins
):
    competition = organise(organiser, people[:2], rounds=2, duplicate="on", duplicate_deals=1)
    refusal = organiser.post(competition.get_absolute_url(), {"start": 1}, follow=True)
    assert "needs more than 2 entrants" in str(*refusal.context["messages"])
    entries.enter(competition.pk, people[2])
    press(organiser, competition, start=1)
    finish_round()
    press(client_of(people[2]), competition, withdraw=competition.entrants.get(user=people[2]).pk)
    pass_time(4 * MINUTE)
    assert "needs more than 2 entrants" in Client().get(competition.get_absolute_url()).text
    pass_time(15 * MINUTE)
    assert "It ended early" in Client().get(competition.get_absolute_url()).text


def test_a_swiss_round_seats_the_winners_together(organiser, people, first_seat_wins):
    competition = organise(organiser, people[:4], rounds=2, seating="swiss")
    press(organiser, competition, start=1)
    finish_round()
    winners = {name for name, row in rows(competition).items() if row.outcome.points}
    press(organiser, competition, start=2)
    assert set(seated(live_rooms()[0])) == winners


def test_a_deputy_runs_it_but_names_no_deputy(organiser, people):
    competition, deputy = organise(organiser, people[:2]), client_of(people[0])
    manage = f"{competition.get_absolute_url()}manage/"
    assert deputy.post(manage, {"cancel": ""}).status_code == 403
    organiser.post(manage, {"deputy": people[0].pk})
    deputy.post(manage, {"deputy": people[1].pk, "listed": "on"})
    press(deputy, competition, start=1)
    assert (competition.deputy, competition.status) == (people[0], "playing")
    assert "春节杯" in Client().get("/").text


def test_cancelling_ends_the_tables_and_keeps_the_completed_rounds(organiser, people, first_seat_wins):
    competition = organise(organiser, people[:4], rounds=3, duplicate="on", duplicate_deals=1, listed="on")
    press(organiser, competition, start=1)
    finish_round()
    press(organiser, competition, start=2)
    play_out(live_rooms()[0])
    for _tap in range(2):
        organiser.post(f"{competition.get_absolute_url()}manage/", {"cancel": ""})
    assert live_rooms() == []
    run_due()
    run_due()
    assert pass_time(60 * MINUTE) == []
    assert {row.outcome.played for row in rows(competition).values()} == {1}
    assert not Match.objects.filter(sealed=True).exists()
    assert "has been cancelled" in Client().get(competition.get_absolute_url()).text
    assert "春节杯" not in Client().get("/").text


def test_one_kept_to_a_club_shuts_others_out_and_stays_out_of_its_standings(
    organiser, people, first_seat_wins
):
    club = found_club(organiser.user, *people[:3])
    assert client_of(people[4]).post("/competitions/new/", {**FORM, "club": club.pk}).status_code == 200
    competition = organise(organiser, people, club=club.pk)
    assert "春节杯" in organiser.get(club.get_absolute_url()).text
    membership.leave(club.members.get(user=people[2]), Member.Status.REMOVED)
    press(organiser, competition, start=1)
    (room,) = live_rooms()
    finish_round()
    link = competition.get_absolute_url()
    for page in (
        link,
        f"{link}standings.csv",
        f"{link}screen/",
        room.get_absolute_url(),
        Match.objects.get().get_absolute_url(),
    ):
        assert (organiser.get(page).status_code, client_of(people[4]).get(page).status_code) == (200, 403)
    assert not club.results.exists()


def test_no_player_can_end_a_competitions_match_and_a_leaver_finds_the_way_back(organiser, people):
    competition = organise(organiser, people[:2])
    press(organiser, competition, start=1)
    (room,), client = live_rooms(), client_of(people[0])
    assert "propose-dissolve" not in client.get(room.get_absolute_url()).text
    assert ask(room, people[0], "propose", kind="dissolve")["code"] == Code.ORGANISER_ENDS
    ask(room, people[0], "propose", kind="pause")
    for person in reversed(people[:2]):
        ask(room, person, "leave")
    assert table_of(room).match.paused
    pass_time(11 * MINUTE)
    assert (table_of(room).playing, table_of(room).match.paused) == (True, False)
    assert "Back to the table that I left" in client.get(competition.get_absolute_url()).text
    client.post(room.get_absolute_url(), {"intent": "return"})
    assert table_of(room).seat_of(people[0].pk)


def test_the_organiser_ends_a_table_between_duplicate_deals(organiser, people, first_seat_wins):
    competition = organise(organiser, people[:4], duplicate="on", duplicate_deals=2)
    press(organiser, competition, start=1)
    finish_round()
    assert organiser.get(competition.get_absolute_url()).text.count("end-table") == 2
    press(organiser, competition, end=Heat.objects.first().pk)
    run_due()
    assert Heat.objects.first().boards.get().match.room.status == "closed"
    pass_time(16)
    assert len(live_rooms()) == 1
    press(organiser, competition, end=Heat.objects.last().pk)
    pass_time(17)
    pass_time(18)
    assert {(row.outcome.played, row.outcome.no_shows) for row in rows(competition).values()} == {(2, 0)}


def test_a_duplicate_deal_leaves_the_site_by_no_route_until_its_round_ends(organiser, people, monkeypatch):
    monkeypatch.setattr("games.table.matches.shuffled_hands", lambda rules: ["JS JS JH", "9D 9C 9C QH"])
    competition = organise(organiser, people[:4], duplicate="on", duplicate_deals=1)
    press(organiser, competition, start=1)
    fast, slow = live_rooms()
    play_out(fast)
    run_due()
    insider, rival = (table_of(room).seat_at(0).user for room in (fast, slow))
    admin = people[4]
    admin.is_staff = admin.is_superuser = True
    admin.save()
    match = Match.objects.get(room=fast)
    values = {"number": [fast.number], "key": [match.key, competition.key], "user_id": [insider.pk]}
    addresses = [
        f"/admin/games/{model}/{pk}/change/"
        for model, pk in (("match", match.pk), ("room", fast.pk), ("competition", competition.pk))
    ]
    for name, ([(pattern, parameters)], *_rest) in get_resolver().reverse_dict.items():
        if isinstance(name, str) and name not in (
            "logout",
            "lend",
            "delete_account",
            "practice",
            "play_now",
            "daily",
            "daily_of",
            "rules",
            "rules_card",
        ):
            for turn in (0, -1):
                addresses.append("/" + pattern % {each: values.get(each, [1])[turn] for each in parameters})

    def leaks(user):
        client, found = client_of(user), set()
        # Their own table shows its players what they have just played.
        for address in {each for each in addresses if not (user == insider and each.startswith("/r/"))}:
            for response in (client.get(address), client.post(address)):
                text = response.getvalue().decode()
                if "9C" in cards_in(text) or "9C 9C" in text:
                    found.add(address)
        return found

    assert len(set(addresses)) > 50
    assert [leaks(user) for user in (insider, rival, organiser.user, admin, None)] == [set()] * 5
    assert not Review.objects.exists()
    unplayed = table_of(fast).game.sheet().aside
    assert "AS" in map(str, unplayed)
    assert "AS" not in cards_in(client_of(insider).get(fast.get_absolute_url()).text)
    finish_round()
    assert {"/accounts/export/", f"{match.get_absolute_url()}record.json"} <= leaks(insider)


def test_the_big_screen_turns_through_everyone(organiser):
    competition = Competition.objects.create(name="杯", options={"players": 2}, rounds=1)
    Entrant.objects.bulk_create(
        Entrant(competition=competition, name=f"选手{number}") for number in range(45)
    )
    seen, page = [], 1
    for _turn in range(3):
        screen = Client().get(f"{competition.get_absolute_url()}screen/", {"page": page}).context
        seen, page = seen + [row for column in screen["columns"] for row in column], screen["next_page"]
    assert (len({row.entrants[0].pk for row in seen}), page) == (45, 1)


def test_at_two_tables_the_cards_do_not_pick_the_duplicate_champion(organiser, people, monkeypatch):
    monkeypatch.setattr("games.table.matches.shuffled_hands", lambda rules: ["KS 2S 2H", "5D AD AC"])
    competition = organise(organiser, people[:4], duplicate="on", duplicate_deals=1)
    press(organiser, competition, start=1)
    careful, careless = live_rooms()
    names = seated(careful) + seated(careless)
    play(careful, "2S", "pass", "2H", "pass", "KS", "AD")
    run_due()
    assert "compared" not in organiser.get(competition.get_absolute_url()).text.split('id="tables"')[1]
    play(careless, "2S 2H", "pass", "KS", "pass")
    run_due()
    run_due()
    assert [rows(competition)[name].place for name in names] == [3, 1, 1, 3]
    lists = organiser.get(competition.get_absolute_url()).text.split('data-testid="compared"')[1:]
    assert [re.findall('translate="no">([^<]+)', each.split("</table>")[0]) for each in lists] == [
        [names[2], names[0]],
        [names[1], names[3]],
    ]


def test_duplicate_says_early_that_it_needs_more_and_the_rules_can_change_until_it_starts(organiser, people):
    competition = organise(organiser, people[:1], players=4, duplicate="on")
    entries.enter(competition.pk, people[1], Entrant.objects.get().partner_key)
    link = competition.get_absolute_url()
    assert "needs more than 4 entrants" in client_of(people[0]).get(link).text
    assert client_of(people[0]).post(f"{link}rules/", FORM).status_code == 403
    assert organiser.get(f"{link}rules/").context["form"]["duplicate"].value()
    organiser.post(f"{link}rules/", FORM)
    press(organiser, competition, start=1)
    assert set(seated(live_rooms()[0])) == {"二姨", "老周"}
    assert "can no longer change" in organiser.post(f"{link}rules/", FORM | {"players": 3}).text
