"""Entering a competition, alone or as a pair, and withdrawing from it."""

from django.db.models import QuerySet

from accounts import names
from accounts.models import User
from games.models import Competition, Entrant, Match
from games.table import Code, Refused, changing, seats

from .locking import changing_competition

MOST_ENTRANTS = 200


def enter(competition_id: int, user: User, partner_key: str = "") -> None:
    with changing_competition(competition_id) as competition:
        if competition.status != Competition.Status.ENTERING:
            raise Refused(Code.ENTRIES_CLOSED)
        entrants = list(competition.entrants.all())
        entrant = next((each for each in entrants if each.user_id == user.pk), None)
        if entrant is None:
            if len(entrants) >= MOST_ENTRANTS:
                raise Refused(Code.COMPETITION_FULL)
            name = names.distinct(user.name, (each.name for each in entrants))
            entrant = Entrant.objects.create(competition=competition, user=user, name=name)
        if partner_key and partner_key != entrant.partner_key:
            _pair(
                competition,
                entrant,
                next((each for each in entrants if each.partner_key == partner_key), None),
            )


def _pair(competition: Competition, entrant: Entrant, partner: Entrant | None) -> None:
    if partner and partner.partner_id == entrant.pk:
        return
    if competition.players != 4 or partner is None or partner.partner_id or entrant.partner_id:
        raise Refused(Code.PARTNER_GONE)
    for one, other in ((entrant, partner), (partner, entrant)):
        Entrant.objects.filter(pk=one.pk).update(partner=other, picked=None)


def withdraw(competition_id: int, entrant_id: int) -> None:
    """Results so far stay. A bot takes over a seat that is in play, and a partner goes on alone."""
    with changing_competition(competition_id) as competition:
        entrant = competition.entrants.filter(pk=entrant_id).first()
        if entrant is None:
            return
        competition.entrants.filter(partner=entrant).update(partner=None)
        if competition.status == Competition.Status.ENTERING:
            entrant.delete()
            return
        competition.entrants.filter(pk=entrant_id).update(withdrawn=True, partner=None, picked=None)
        _strike_from_unfinished_heat(competition, entrant_id)
    if entrant.user_id:
        for match in live_matches(competition).filter(players__user=entrant.user_id):
            with changing(match.room_id) as table:
                seats.give_to_bot(table, entrant.user_id, competition.bot)


def _strike_from_unfinished_heat(competition: Competition, entrant_id: int) -> None:
    """What the bot goes on to score there is not theirs."""
    for heat in competition.heats.filter(round=competition.round):
        played = heat.boards.exclude(match__status=Match.Status.IN_PROGRESS).count()
        if entrant_id in heat.lineup and played < competition.boards_a_round:
            heat.lineup = [None if seated == entrant_id else seated for seated in heat.lineup]
            heat.save(update_fields=["lineup"])


def live_matches(competition: Competition) -> QuerySet[Match]:
    return Match.objects.filter(board__heat__competition=competition, status=Match.Status.IN_PROGRESS)
