"""Competitions, made and run through their pages."""

from games.competitions.standings import standings
from games.models import Competition, Room

from .scenes import client_of, play_out, run_due, table_of

FORM = {
    "name": "春节杯",
    "mode": "four_decks",
    "players": 2,
    "rounds": 1,
    "seating": "draw",
    "bot": "beginner",
    "kickers": "on",
    "dizha": "on",
    "suit_order": "on",
    "max_deals": 1,
}


def organise(organiser, entrants, **options):
    organiser.post("/competitions/new/", {**FORM, **options})
    competition = Competition.objects.latest("pk")
    for person in entrants:
        client_of(person).post(competition.get_absolute_url(), {"intent": "enter"})
    return competition


def press(client, competition, **button):
    response = client.post(competition.get_absolute_url(), button)
    competition.refresh_from_db()
    return response


def live_rooms():
    return list(Room.objects.filter(status="playing").order_by("id"))


def seated(room):
    return [seat.name for seat in table_of(room).seats]


def rows(competition):
    competition.refresh_from_db()
    return {" ".join(map(str, row.entrants)): row for row in standings(competition)}


def finish_round():
    for room in live_rooms():
        play_out(room)
    run_due()
