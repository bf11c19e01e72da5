"""Entering a competition, alone or as a pair, checking in, withdrawing, and coming back."""

from collections.abc import Collection

from django.db.models import Q, QuerySet

from accounts.models import User
from dtz_site.common import names
from games.models import Competition, Entrant, Heat, Match, Player, Room
from games.refusals import Code, Refused
from games.table import changing, seats, stand_ins
from games.table.policy import let_in

from .models import changing_competition

MOST_ENTRANTS = 200


def enter(competition_id: int, user: User, partner_key: str = "") -> None:
    """Once the first round is drawn, this only asks the organiser. So it does for someone withdrawn."""
    with changing_competition(competition_id) as competition:
        let_in(user.pk, competition.club_id)
        if not competition.has_a_round_to_come:
            raise Refused(Code.ENTRIES_CLOSED)
        entrants = list(competition.entrants.all())
        entrant = next((each for each in entrants if each.user_id == user.pk), None)
        if entrant is None:
            if sum(not each.refused for each in entrants) >= MOST_ENTRANTS:
                raise Refused(Code.COMPETITION_FULL)
            entrant = competition.entrants.create(
                user=user,
                name=names.distinct(user.name, (each.name for each in entrants)),
                asking=competition.round > 0 and not competition.is_run_by(user.pk),
                joined_after=competition.round,
            )
        elif entrant.withdrawn:
            competition.entrants.filter(pk=entrant.pk).update(asking=True)
        if partner_key and partner_key != entrant.partner_key:
            _pair(competition, entrant, next((e for e in entrants if e.partner_key == partner_key), None))


def can_pair(competition: Competition, entrant: Entrant) -> bool:
    """Only before their first round, or their results would be two entries'."""
    is_new = not entrant.refused and (entrant.is_latecomer or entrant.joined_after == competition.round)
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
    """A latecomer, with any partner, from the next round on. Or someone withdrawn, with their results."""
    with changing_competition(competition_id) as competition:
        entrant = competition.entrants.filter(pk=entrant_id).first()
        if entrant is None:
            raise Refused(Code.REQUEST_GONE)
        if competition.is_over or not (competition.has_a_round_to_come or entrant.withdrawn):
            raise Refused(Code.ENTRIES_CLOSED)
        if not entrant.withdrawn:
            latecomers = _entry(competition, entrant_id).filter(asking=True, withdrawn=False)
            latecomers.update(asking=False, refused=False, joined_after=competition.round)
            return
        try:
            user = let_in(entrant.user_id or 0, competition.club_id)
        except Refused:
            raise Refused(Code.CANNOT_RETURN) from None
        back = dict.fromkeys(("withdrawn", "asking", "refused", "absent"), False)
        competition.entrants.filter(pk=entrant_id).update(**back)
        player = _put_back_in_unfinished_heat(competition, entrant)
    if player:
        with changing(player.match.room_id) as table:
            if table.playing and (seat := table.seat_at(player.index)):
                stand_ins.hand_over(table, seat, user, Player.Arrival.RETURNED)
                seat.owner_id = user.pk


def decline(competition_id: int, entrant_id: int) -> None:
    """They are told so, and the organiser may still admit them."""
    with changing_competition(competition_id) as competition:
        if not _entry(competition, entrant_id).filter(asking=True).update(refused=True):
            raise Refused(Code.REQUEST_GONE)


def knocking_at(competition: Competition, user_ids: Collection[int | None]) -> str:
    """The name of someone who waits for an answer, if one of these can give it."""
    if not (competition.has_a_round_to_come and any(map(competition.is_run_by, user_ids))):
        return ""
    return competition.entrants.waiting().values_list("name", flat=True).last() or ""


def call_organisers(competition: Competition) -> None:
    """At a table they don't see the competition's page. To be called when the waiting ones change."""
    organisers = [each for each in (competition.organiser_id, competition.deputy_id) if each]
    rooms = Room.objects.filter(Q(seats__user__in=organisers) | ~Q(knocking=""))
    rooms = rooms.filter(match__board__heat__competition=competition).exclude(status=Room.Status.CLOSED)
    for room_id in sorted(set(rooms.values_list("pk", flat=True))):
        with changing(room_id) as table:
            name = knocking_at(competition, [seat.user_id for seat in table.holders])
            if name and name != table.room.knocking:
                table.tell_everyone("latecomer", name)
            table.room.knocking = name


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
        if entrant.is_latecomer or entrant.joined_after == competition.round:
            entrant.delete()
            return
        competition.entrants.filter(pk=entrant_id).update(withdrawn=True, asking=False, picked=None)
        _strike_from_unfinished_heat(competition, entrant_id)
    if entrant.user_id:
        for match in live_matches(competition).filter(players__user=entrant.user_id):
            with changing(match.room_id) as table:
                seats.give_to_bot(table, entrant.user_id, competition.bot)


def _entry(competition: Competition, entrant_id: int) -> QuerySet[Entrant]:
    return competition.entrants.filter(pk=entrant_id) | competition.entrants.filter(partner=entrant_id)


def _strike_from_unfinished_heat(competition: Competition, entrant_id: int) -> None:
    """What the bot goes on to score there is not theirs."""
    for heat in competition.heats.filter(round=competition.round):
        if entrant_id in heat.lineup and _is_unfinished(competition, heat):
            heat.lineup = [None if seated == entrant_id else seated for seated in heat.lineup]
            heat.save(update_fields=["lineup"])


def _put_back_in_unfinished_heat(competition: Competition, entrant: Entrant) -> Player | None:
    """Unless their table has gone on to a deal without them. Returns their place in its match."""
    heats = competition.heats.filter(round=competition.round)
    player = Player.objects.of(entrant.user_id).filter(match__board__heat__in=heats).last()
    if player is None:
        return None
    heat = player.match.board.heat
    if heat.boards.last() != player.match.board or not _is_unfinished(competition, heat):
        return None
    heat.lineup[player.index] = entrant.pk
    heat.save(update_fields=["lineup"])
    return player


def _is_unfinished(competition: Competition, heat: Heat) -> bool:
    return competition.is_still_playing(heat, heat.boards.exclude(match__ending="").count())


def live_matches(competition: Competition) -> QuerySet[Match]:
    return Match.objects.in_play().filter(board__heat__competition=competition)
