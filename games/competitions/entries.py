"""Entering a competition, alone or as a pair, checking in, and withdrawing from it."""

from django.db.models import QuerySet

from accounts.models import User
from dtz_site.common import names
from games.models import Competition, Entrant, Match
from games.refusals import Code, Refused
from games.table import changing, seats
from games.table.policy import let_in

from .models import changing_competition

MOST_ENTRANTS = 200


def enter(competition_id: int, user: User, partner_key: str = "") -> None:
    """Once the first round is drawn, this only asks the organiser."""
    with changing_competition(competition_id) as competition:
        let_in(user.pk, competition.club_id)
        if not competition.has_a_round_to_come:
            raise Refused(Code.ENTRIES_CLOSED)
        entrants = list(competition.entrants.all())
        entrant = next((each for each in entrants if each.user_id == user.pk), None)
        if entrant is None:
            if len(entrants) >= MOST_ENTRANTS:
                raise Refused(Code.COMPETITION_FULL)
            entrant = competition.entrants.create(
                user=user,
                name=names.distinct(user.name, (each.name for each in entrants)),
                asking=competition.round > 0 and not competition.is_run_by(user.pk),
                joined_after=competition.round,
            )
        if partner_key and partner_key != entrant.partner_key:
            _pair(competition, entrant, next((e for e in entrants if e.partner_key == partner_key), None))


def can_pair(competition: Competition, entrant: Entrant) -> bool:
    """Only before their first round, or their results would be two entries'."""
    is_new = entrant.asking or entrant.joined_after == competition.round
    return competition.players == 4 and competition.has_a_round_to_come and is_new and not entrant.partner_id


def _pair(competition: Competition, entrant: Entrant, partner: Entrant | None) -> None:
    if partner and partner.partner_id == entrant.pk:
        return
    if partner is None or not (can_pair(competition, entrant) and can_pair(competition, partner)):
        raise Refused(Code.PARTNER_GONE)
    for one, other in ((entrant, partner), (partner, entrant)):
        Entrant.objects.filter(pk=one.pk).update(
            partner=other, picked=None, asking=one.asking or other.asking
        )


def admit(competition_id: int, entrant_id: int) -> None:
    """A latecomer, with any partner, from the next round on and with no points."""
    with changing_competition(competition_id) as competition:
        if not competition.has_a_round_to_come:
            raise Refused(Code.ENTRIES_CLOSED)
        _entry(competition, entrant_id).filter(asking=True).update(
            asking=False, joined_after=competition.round
        )


def decline(competition_id: int, entrant_id: int) -> None:
    with changing_competition(competition_id) as competition:
        if not competition.entrants.filter(pk=entrant_id, asking=True).delete()[0]:
            raise Refused(Code.REQUEST_GONE)


def check_in(competition_id: int, user_id: int) -> None:
    with changing_competition(competition_id) as competition:
        if me := competition.entrants.filter(user=user_id, absent=True).first():
            # A partner who picked a seat alone may have had the one opposite taken since.
            _entry(competition, me.pk).update(picked=None)
            competition.entrants.filter(pk=me.pk).update(absent=False)


def withdraw(competition_id: int, entrant_id: int) -> None:
    """Results so far stay. A bot takes over a seat that is in play, and a partner carries the entry on."""
    with changing_competition(competition_id) as competition:
        entrant = competition.entrants.filter(pk=entrant_id).first()
        if entrant is None or competition.is_over:
            return
        if entrant.asking or entrant.joined_after == competition.round:
            entrant.delete()
            return
        competition.entrants.filter(pk=entrant_id).update(withdrawn=True, picked=None)
        _strike_from_unfinished_heat(competition, entrant_id)
    if entrant.user_id:
        for match in live_matches(competition).filter(players__user=entrant.user_id):
            with changing(match.room_id) as table:
                seats.give_to_bot(table, entrant.user_id, competition.bot)


def _entry(competition: Competition, entrant_id: int) -> QuerySet[Entrant]:
    return competition.entrants.filter(pk=entrant_id) | competition.entrants.filter(partner=entrant_id)


def _strike_from_unfinished_heat(competition: Competition, entrant_id: int) -> None:
    """What the bot goes on to score there is not theirs."""
    if competition.status != Competition.Status.PLAYING:
        return
    for heat in competition.heats.filter(round=competition.round):
        if entrant_id not in heat.lineup or heat.called_off:
            continue
        if heat.boards.exclude(match__ending="").count() < competition.boards_a_round:
            heat.lineup = [None if seated == entrant_id else seated for seated in heat.lineup]
            heat.save(update_fields=["lineup"])


def live_matches(competition: Competition) -> QuerySet[Match]:
    return Match.objects.in_play().filter(board__heat__competition=competition)
