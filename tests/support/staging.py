"""Setting scenes in a running site's database, and reading what it stored. Call these through `Backstage`."""

from datetime import timedelta

from django.db.models import F
from django.test import Client

from accounts.guests import create_guest
from accounts.models import User
from games.history.records import record_of
from games.models import Match, Move, Preferences, Result, Room, Seat
from games.table import changing

from . import scenes


def session_of(user):
    client = Client()
    client.force_login(user, backend="django.contrib.auth.backends.ModelBackend")
    return client.cookies["sessionid"].value


def admin_session():
    return session_of(User.objects.get_or_create(username="admin", is_staff=True, is_superuser=True)[0])


def start_match(names, hands=None, preferences=None, registered=False, **options):
    """A name of None is a bot. Returns the room's number, and a session for each person."""
    people = [name and (scenes.register(name) if registered else create_guest(name)) for name in names]
    for person in filter(None, people):
        Preferences.objects.create(user=person, **(preferences or {}))
    room = scenes.start_match(people, hands, **options)
    return room.number, [session_of(person) for person in people if person]


def _room(number):
    return Room.objects.filter(number=number).latest("id")


def stored(number):
    """The room's latest match."""
    match = Match.objects.filter(room=_room(number)).latest("id")
    return {
        "key": match.key,
        "status": match.status,
        "due_at": match.due_at,
        "record": record_of(match),
        "hands": [deal.hands for deal in match.deals.all()],
        "moves": list(Move.objects.filter(match=match).values("deal_number", "seat", "cards", "by", "at")),
        "results": list(Result.objects.filter(match=match).values("index", "name", "total", "end_reward")),
    }


def make_absent(number, index, seconds):
    """As if the seat had last been heard from that long ago."""
    room = _room(number)
    with changing(room.pk) as table:
        table.seat_at(index).away_since = table.now - timedelta(seconds=seconds)
    Seat.objects.filter(room=room, index=index).update(seen_at=F("away_since"))
