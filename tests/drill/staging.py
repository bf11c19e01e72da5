"""What the drill's bystanders need from the database. Call these through `Backstage`."""

from django.db import transaction

from accounts.guests import create_guest
from accounts.models import User
from games.competitions import entries
from games.competitions.standings import standings
from games.models import Competition, Message, Room
from games.models.options import STANDARD
from games.table import changing, upkeep
from tests.support.staging import session_of


def register(username, password):
    User.objects.create_user(username, password=password)


@transaction.atomic
def competition(entrants, rounds):
    people = [create_guest(f"选手{number}") for number in range(entrants)]
    options = {**STANDARD, "mode": "three_decks", "players": 2, "max_deals": 1}
    made = Competition.objects.create(name="杯", organiser=people[0], options=options, rounds=rounds)
    for person in people:
        entries.enter(made.pk, person)
    return made.key, [session_of(person) for person in people]


def call_off_all_but(numbers):
    """The matches of visits that a fault cut short."""
    left = Room.objects.filter(status=Room.Status.PLAYING, arranged=False).exclude(number__in=numbers)
    for room_id in left.values_list("pk", flat=True):
        with changing(room_id) as table:
            upkeep.call_off(table)


def untrue(said, gone, competitions):
    """Those of the site's claims that its database does not bear out."""
    stored = set(Message.objects.values_list("text", flat=True))
    return [
        *(f"the message {text} is lost" for text in said if text not in stored),
        *(f"{user} is still there" for user in User.objects.filter(nickname__in=gone)),
        *(
            f"competition {each.key} is {each.status}, or someone missed a round"
            for each in Competition.objects.filter(key__in=competitions)
            if each.status != "finished"
            or {row.outcome.played + row.outcome.no_shows for row in standings(each)} != {each.rounds}
        ),
    ]
