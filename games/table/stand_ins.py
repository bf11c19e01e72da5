"""A seat that changes hands during a match: taken, lent, or taken back."""

from accounts.models import User
from dtz_site.common import limits
from games.models import Player, Seat, Visitor
from games.refusals import Code, Refused, Stale, refuse_if

from . import attendance, onlookers, seats
from .state import Table

Arrival = Player.Arrival


def obstacle_to_playing(table: Table, user_id: int, seat: Seat) -> Refused | None:
    """For someone whose seat it is not, however she would come by it."""
    visitor = table.visitor(user_id)
    if not table.playing or not table.lets_others_in or (visitor and visitor.removed):
        return Refused(Code.NOT_CLAIMABLE)
    if any(other.user_id == user_id for other in table.seats):
        return Refused(Code.NOT_CLAIMABLE)
    return onlookers.obstacle_to_seeing(table, user_id, seat.index)


def unplayed_seats(table: Table) -> list[Seat]:
    """Those that a club's member may take with no vote. Any that still has cards comes first."""
    if not (table.playing and table.policy.runs_itself and table.lets_others_in):
        return []
    match, game = table.live
    out = game.current.finish_order if game.current else ()
    unplayed = [
        seat
        for seat in table.seats
        if not seat.is_held or (seats.is_long_away(table, seat) and not match.stopped_since)
    ]
    return sorted(unplayed, key=lambda seat: (seat.index in out, not seat.bot))


def seats_open_to(table: Table, user_id: int) -> list[Seat]:
    return [seat for seat in unplayed_seats(table) if not obstacle_to_playing(table, user_id, seat)]


def take(table: Table, user: User, seat: Seat) -> None:
    refuse_if(obstacle_to_playing(table, user.pk, seat) or _obstacle_to_changing(table))
    hand_over(table, seat, user, Arrival.STOOD_IN)
    seat.since, seat.owner_id = table.now, seat.owner_id or user.pk
    table.tell_everyone("stands_in", seat.name)


def lend(table: Table, seat: Seat, visitor: Visitor) -> None:
    """To its owner, this gives it back."""
    refuse_if(obstacle_to_playing(table, visitor.user_id, seat) or _obstacle_to_changing(table))
    if table.now - seats.last_seen(visitor) > seats.AWAY_AFTER:
        raise Refused(Code.NOT_LOOKING, name=visitor.name)
    arrival = Arrival.RETURNED if visitor.user_id == seat.owner_id else Arrival.LENT
    if table.visitor(seat.owner_id) is None:
        seat.owner_id = seat.user_id
    hand_over(table, seat, User.objects.get(pk=visitor.user_id), arrival)
    table.tell_everyone("stands_in", seat.name)


def take_back(table: Table, user: User) -> None:
    """From a stand-in who is in the middle of a trick, once that has ended."""
    seat = seats.seat_to_take_back(table, user.pk)
    if seat is None:
        raise Stale if table.seat_of(user.pk) else Refused(Code.NO_SEAT)
    if _may_return(table, user.pk, seat):
        hand_over(table, seat, user, Arrival.RETURNED)
    else:
        visitor = table.visitor(user.pk) or seats.add_visitor(table, user.pk, seats.name_for(table, user))
        visitor.wants_seat_back = True
        table.tell_everyone("wants_back", visitor.name)


def return_wanted_seats(table: Table) -> None:
    for visitor in [each for each in table.visitors if each.wants_seat_back]:
        seat = seats.seat_to_take_back(table, visitor.user_id)
        if seat is None:
            visitor.wants_seat_back = False
        elif _may_return(table, visitor.user_id, seat):
            hand_over(table, seat, User.objects.get(pk=visitor.user_id), Arrival.RETURNED)
            table.tell_everyone("returned", seat.name)


def end_loans(table: Table) -> None:
    """After the match, a seat is its lender's again if she still watches. Its result stays the stand-in's."""
    for seat in table.seats:
        lender = table.visitor(seat.owner_id)
        if lender and table.players[seat.index].arrival == Arrival.LENT:
            seen_at = seats.last_seen(lender)
            _change_holder(table, seat, User.objects.get(pk=lender.user_id))
            seats.note_silence(table, seat, seen_at)


def hand_over(table: Table, seat: Seat, user: User, arrival: Player.Arrival) -> None:
    """Gives a seat in a live match to `user`, and writes that into the match's history."""
    match, game = table.live
    if seat.user_id == user.pk:
        seats.end_visit(table, user.pk)
        attendance.come(table, seat)
    else:
        if before := table.players[seat.index].user_id:
            onlookers.note_glimpse(table, before, seat.index, as_onlooker=False)
        onlookers.send_away(table, seat.index)
        _change_holder(table, seat, user)
        player = seats.player_in(seat, match)
        player.arrival, player.since_move = arrival.value, match.version
        player.save()
        table.players = (*table.players[: seat.index], player, *table.players[seat.index + 1 :])
        if game.to_move == seat.index:
            match.waiting_since = None
        if table.vote:
            table.vote.agreed = [index for index in table.vote.agreed if index != seat.index]
    attendance.set_autoplay(seat, False)


def _obstacle_to_changing(table: Table) -> Refused | None:
    is_too_often = table.live.match.players.count() >= limits.OCCUPANCIES_A_MATCH
    return Refused(Code.CHANGED_HANDS_OFTEN) if is_too_often else None


def _change_holder(table: Table, seat: Seat, user: User) -> None:
    """Someone who was there stays, to watch. A stand-in who makes way for the owner goes in line."""
    before, name = (seat.user_id if seat in table.holders.here.people else None), seat.name
    for other in table.seats:
        if other is not seat and other.owner_id == user.pk:
            other.owner_id = None
    seats.end_visit(table, user.pk)
    is_a_stranger = table.players[seat.index].arrival == Arrival.APPROVED and table.room.club_id is None
    if before and table.room.spectators and not is_a_stranger:
        is_in_line = table.policy.runs_itself and user.pk == seat.owner_id
        seats.add_visitor(table, before, name).in_line_since = table.now if is_in_line else None
    seats.seat_user(table, seat, user)
    attendance.come(table, seat)
    # Any absence was the last holder's.
    seat.abandoned_at = None


def _may_return(table: Table, user_id: int, seat: Seat) -> bool:
    match, game = table.live
    if onlookers.obstacle_to_seeing(table, user_id, seat.index):
        return False
    # Whoever came by a vote may be a stranger, and is not waited for.
    is_waited_for = table.players[seat.index].arrival in (Arrival.LENT, Arrival.STOOD_IN)
    is_in_a_trick = game.to_move is not None and bool(game.current and game.current.trick)
    return not (is_waited_for and is_in_a_trick and seat in table.holders.here and not match.paused)
