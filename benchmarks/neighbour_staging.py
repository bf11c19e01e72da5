"""The scenes of `neighbours`. Call these through `Backstage`."""

import json
from dataclasses import asdict
from datetime import timedelta
from random import Random
from typing import Any

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from accounts.guests import create_guest
from accounts.models import User
from games import engine, tasks
from games.models import Board, Competition, Entrant, Heat, Match, Player, Result
from games.models.match import unguessable_key
from games.models.options import STANDARD
from tests.support import scenes
from tests.support.staging import session_of

_OPTIONS = {**STANDARD, "mode": "four_decks", "players": 4}


def _copies(rows: Any, **changes: Any) -> list[Any]:
    return [
        type(row)(
            **{
                **{field.attname: getattr(row, field.attname) for field in row._meta.fields},
                "id": None,
                **changes,
            }
        )
        for row in rows
    ]


def _repeated(match: Match, times: int) -> list[Match]:
    match.refresh_from_db()
    players, results = list(match.players.all()), list(match.results.all())
    made = Match.objects.bulk_create(_copies([match], key=unguessable_key())[0] for _time in range(times))
    Player.objects.bulk_create(row for each in made for row in _copies(players, match_id=each.pk))
    Result.objects.bulk_create(row for each in made for row in _copies(results, match_id=each.pk))
    return made


def long_histories(matches: int, password: str) -> tuple[str, str]:
    """An account's name, and a guest's session."""
    account, guest = scenes.register("常客", password), create_guest("老客")
    for person in (account, guest):
        _repeated(scenes.quick_match([person, *map(scenes.register, "乙丙丁")]), matches - 1)
    return account.username, session_of(guest)


def unused_guests(count: int) -> None:
    long_ago = timezone.now() - timedelta(days=8)
    User.objects.bulk_create(
        User(username=f"unused-{at}", is_guest=True, last_seen=long_ago) for at in range(count)
    )


def clean_up() -> None:
    """Beside the site, since its own comes on the hour. The database's locks are the same."""
    tasks.clean_up()


def competition() -> tuple[str, str]:
    organiser = create_guest("组织者")
    made = Competition.objects.create(name="杯", organiser=organiser, options=_OPTIONS, rounds=1)
    return made.key, session_of(organiser)


@transaction.atomic
def competition_under_way(entrants: int, rounds: int = 3, deals: int = 4) -> tuple[str, list[str]]:
    made = Competition.objects.create(
        name="杯", options=_OPTIONS, rounds=rounds + 1, round=rounds, status="resting", duplicate_deals=deals
    )
    people = [create_guest(f"老选手{at}") for at in range(entrants)]
    ids = [Entrant.objects.create(competition=made, user=person, name=person.name).pk for person in people]
    matches = iter(_repeated(scenes.quick_match(people[:4]), rounds * deals * entrants // 4))
    for number in range(rounds):
        for table in range(entrants // 4):
            lineup = ids[4 * table : 4 * table + 4]
            heat = Heat.objects.create(competition=made, round=number + 1, number=table + 1, lineup=lineup)
            Board.objects.bulk_create(
                Board(heat=heat, number=at + 1, match=next(matches)) for at in range(deals)
            )
    return made.key, [session_of(person) for person in people]


def change_competition(key: str) -> None:
    Competition.objects.filter(key=key).update(revision=F("revision") + 1)


def long_record_as_a_form() -> bytes:
    """As many deals as a record may have. They hold no scoring card, so the cap stays far off."""
    rules, dice = engine.Rules("four_decks", 4, cap=5000), Random(1)
    cards = [card for card in rules.deck if not card.points]
    game = engine.Match.new(rules)
    deals: list[dict[str, list[str]]] = []
    while len(deals) < engine.record.MAX_DEALS:
        dice.shuffle(cards)
        hands, moves = [sorted(cards[seat::4]) for seat in range(4)], []
        after = game.deal(hands)
        while after.to_move is not None:
            view = after.view(after.to_move)
            passes = view.to_beat is not None and dice.random() < 0.8
            moves.append(() if passes else next(engine.playable(rules, view.hand, view.to_beat), ()))
            after = after.play(after.to_move, moves[-1])
        if after.status == "in_progress":
            game = after
            written = [engine.format_cards(move) or "pass" for move in moves]
            deals.append({"hands": list(map(engine.format_cards, hands)), "moves": written})
    record = json.dumps(
        {"format": engine.RECORD_FORMAT, "rules": asdict(rules), "deals": deals}, separators=(",", ":")
    )
    heading = 'Content-Disposition: form-data; name="record"; filename="r"'
    return f"--B\r\n{heading}\r\n\r\n{record}\r\n--B--\r\n".encode()
