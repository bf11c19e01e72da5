"""Who sits where in a round. A place is counted through the tables: table 2, seat 0 of four is place 4."""

from collections.abc import Iterable

from games import chance
from games.models import Competition, Entrant
from games.refusals import Code, Refused

from .draw import Field, Lineup, draw, opposite
from .models import changing_competition
from .standings import standings


def field_of(competition: Competition, entrants: Iterable[Entrant] | None = None) -> Field:
    """Of those who have a seat in the next round, by id. One whose partner has none is drawn alone."""
    drawn = {each.pk: each for each in entrants or competition.entrants.all() if each.is_drawn}
    return Field(
        competition.players,
        sorted(drawn),
        {pk: each.partner_id for pk, each in drawn.items() if each.partner_id and each.partner_id in drawn},
        {each.picked: pk for pk, each in drawn.items() if each.picked is not None},
    )


def obstacle_to_a_round(competition: Competition, field: Field) -> Refused | None:
    if competition.duplicate_deals and len(field.order) <= field.size:
        return Refused(Code.ONE_TABLE, most=field.size)
    return None if field.order else Refused(Code.NO_ENTRANTS)


def pick(competition_id: int, user_id: int, place: int) -> None:
    """A fixed partner gets the seat opposite."""
    with changing_competition(competition_id) as competition:
        field, me = field_of(competition), competition.entrants.filter(user=user_id).first()
        if not (me and me.is_drawn and competition.pick_seats and competition.is_between_rounds):
            raise Refused(Code.PICKING_CLOSED)
        wanted = {place: me.pk}
        if me.pk in field.partners:
            wanted[opposite(place)] = field.partners[me.pk]
        taken = {at for at, entrant_id in field.picks.items() if entrant_id not in wanted.values()}
        if not 0 <= place < field.table_count * field.size or taken & wanted.keys():
            raise Refused(Code.PLACE_TAKEN)
        for picked, entrant_id in wanted.items():
            Entrant.objects.filter(pk=entrant_id).update(picked=picked)


def lineups(competition: Competition, field: Field) -> list[Lineup]:
    """In a Swiss round, those who are next to each other in the standings meet. Ties are drawn."""
    dice = chance.dice()
    order = dice.sample(field.order, len(field.order))
    if competition.swiss:
        places = {entrant.pk: row.place for row in standings(competition) for entrant in row.entrants}
        order.sort(key=lambda entrant_id: places.get(entrant_id, len(places)))
    return draw(field._replace(order=order), competition.heats.values_list("lineup", flat=True), dice)
