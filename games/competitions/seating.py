"""Who sits where in a round. A place is counted through the tables: table 2, seat 0 of four is place 4."""

import math
import random

from games.models import Competition, Entrant
from games.table import Code, Refused

from .locking import changing_competition


def active_entrants(competition: Competition) -> list[Entrant]:
    return list(competition.entrants.filter(withdrawn=False, user__isnull=False))


def table_count(competition: Competition, entrants: list[Entrant]) -> int:
    highest_pick = max((entrant.picked or 0 for entrant in entrants), default=0)
    return math.ceil(max(len(entrants), highest_pick + 1) / competition.players)


def _opposite(place: int) -> int:
    return place ^ 2


def pick(competition_id: int, user_id: int, place: int) -> None:
    """A fixed partner gets the seat opposite."""
    with changing_competition(competition_id) as competition:
        entrants = active_entrants(competition)
        me = next((entrant for entrant in entrants if entrant.user_id == user_id), None)
        between_rounds = competition.status in (Competition.Status.ENTERING, Competition.Status.RESTING)
        if me is None or not competition.pick_seats or not between_rounds:
            raise Refused(Code.PICKING_CLOSED)
        wanted = {me.pk: place, **({me.partner_id: _opposite(place)} if me.partner_id else {})}
        taken = {entrant.picked for entrant in entrants if entrant.pk not in wanted}
        if not 0 <= place < table_count(competition, entrants) * competition.players or taken & {
            *wanted.values()
        }:
            raise Refused(Code.PLACE_TAKEN)
        for entrant_id, picked in wanted.items():
            Entrant.objects.filter(pk=entrant_id).update(picked=picked)


def lineups(competition: Competition, entrants: list[Entrant], dice: random.Random) -> list[list[int | None]]:
    """Picked seats stand; everyone else is drawn into the gaps, pairs first. Bots get what is left."""
    size, active = competition.players, {entrant.pk for entrant in entrants}
    places = {entrant.picked: entrant.pk for entrant in entrants if entrant.picked is not None}
    waiting = [entrant for entrant in entrants if entrant.picked is None]
    dice.shuffle(waiting)
    tables = table_count(competition, entrants)
    for entrant in sorted(waiting, key=lambda each: each.partner_id not in active):
        if entrant.pk in places.values():
            continue
        partner = entrant.partner_id if entrant.partner_id in active else None
        while not (free := _free_places(places, tables, size, for_pair=partner is not None)):
            tables += 1
        places[free[0]] = entrant.pk
        if partner:
            places[_opposite(free[0])] = partner
    seated = [[places.get(table * size + seat) for seat in range(size)] for table in range(tables)]
    return [lineup for lineup in seated if any(lineup)]


def _free_places(places: dict[int, int], tables: int, size: int, for_pair: bool) -> list[int]:
    """First seats first, so that the bots are spread over the tables."""
    in_order = (table * size + seat for seat in range(size) for table in range(tables))
    return [
        place for place in in_order if place not in places and not (for_pair and _opposite(place) in places)
    ]
