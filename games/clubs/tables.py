"""A club's tables: who is at which, and the one tap that finds a seat."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress

from django.db.models import Prefetch, Q, QuerySet

from accounts.models import User
from dtz_site.common import limits
from games.models import Room, RuleSet, Seat
from games.models.options import rules_from
from games.refusals import Code, Refused, Stale
from games.table import Table, actions, calls, changing, hostless_seating, seats
from games.table.actions.door import check_may_start
from games.table.opening import new_room, room_fields
from games.table.policy import AtClub, let_in

from . import ringing
from .models import changing_club

_AT_EVERY_TABLE = {"public": False, "spectators": True, "pick_seats": True}
_JUST_MISSED = (Code.ROOM_FULL, Code.ALREADY_STARTED, Code.ROOM_CLOSED, Code.ROOM_SET_ASIDE)


def open_tables(club_id: int) -> list[Room]:
    everyone = Prefetch("seats", Seat.objects.order_by("index")), "visitors"
    rooms = _rooms(club_id).select_related("rule_set", "match").prefetch_related(*everyone).order_by("id")
    return [room for room in rooms if rules_from(room.rules)]


def match_of(rooms: Iterable[Room], user_id: int | None) -> Room | None:
    """Not a paused one, which may wait for days."""
    playing = (room for room in rooms if room.status == Room.Status.PLAYING and not room.is_paused)
    return next((room for room in playing if any(s.user_id == user_id for s in room.holders)), None)


def waiting_table(rooms: Iterable[Room], rule_set: RuleSet, user_id: int | None) -> Room | None:
    """The fullest at which someone waits to play."""

    def others_here(room: Room) -> int:
        return sum(seat.user_id != user_id for seat in room.holders.here)

    waiting = [room for room in rooms if _has_room_for(room, rule_set, user_id) and _is_keen(room)]
    return max(waiting, key=others_here, default=None)


def is_gathering(room: Room) -> bool:
    return room.status == Room.Status.WAITING and _is_keen(room) and len(room.holders) < room.rules["players"]


def wants_a_stand_in(room: Room) -> bool:
    """Whether someone is playing there beside a bot whose seat a member may take."""
    if room.status != Room.Status.PLAYING or room.match is None or room.match.paused or room.match.rated:
        return False
    return bool(room.holders.here) and len(room.holders) < room.rules["players"]


def play(user: User, rule_set: RuleSet, rather_than_new: int | None = None) -> Room:
    """Seats her, ready: at the rule set's waiting table, or else at that room, for a bot, or at a new one."""
    missed: set[int] = set()
    while True:
        room = _choose(user, rule_set, rather_than_new, missed)
        if _sit(room, user):
            _settle_at(room, user.pk)
            return room
        missed.add(room.pk)


def play_again(user: User, table: Table, rule_set_id: int) -> Room:
    """At the same table, unless it is short of people and others are waiting elsewhere."""
    room = table.room
    if not (table.free_indexes or hostless_seating.long_away(table.copy())) and _sit(room, user):
        return room
    return play(user, RuleSet.objects.get(pk=rule_set_id), rather_than_new=room.pk)


def join(user: User, room: Room) -> Room:
    """That very table: in a seat if there is one, or else in line. Her match with people comes first."""
    if seat := Seat.objects.of(user.pk).in_play().with_company().select_related("room").first():
        return seat.room
    if Seat.objects.filter(
        Q(user=user) | Q(owner=user), room=room, room__status=Room.Status.PLAYING
    ).exists():
        with suppress(Stale):
            actions.perform(room.pk, user.pk, actions.TakeBack())
    elif not _sit(room, user):
        actions.perform(room.pk, user.pk, actions.AskForNext(on=True))
    _settle_at(room, user.pk)
    return room


def play_and_call(user: User, rule_set: RuleSet, names: Mapping[int, str]) -> Room:
    """Seats her, and calls the users with those names to the same table."""
    room = play(user, rule_set)
    with changing(room.pk) as table:
        uncalled = {
            each: name for each, name in names.items() if all(each != call.user_id for call in table.calls)
        }
        if (seat := table.seat_of(user.pk)) and calls.wants_players(table) and limits.CALLS.allows(user.pk):
            calls.ring(table, seat, uncalled)
    return room


def tables_with(club_id: int, user_ids: Iterable[int | None], but_for: int = 0) -> Iterator[Table]:
    """Lends each table at which one of these sits or watches. Never under the club's lock."""
    ids = list(filter(None, user_ids))
    rooms = _rooms(club_id).filter(Q(seats__user__in=ids) | Q(visitors__user__in=ids)).exclude(pk=but_for)
    for room_id in list(rooms.order_by("pk").values_list("pk", flat=True).distinct()):
        with changing(room_id) as table:
            yield table


def renew_name(club_id: int, user_id: int | None) -> None:
    for table in tables_with(club_id, [user_id]):
        if not (table.playing or table.is_aside):
            seats.renew_names(table)


def _is_keen(room: Room) -> bool:
    """People who are looking at a result may be going to bed."""
    return any(not seat.at_result for seat in room.holders)


def _rooms(club_id: int) -> QuerySet[Room]:
    return Room.objects.filter(
        AtClub.ROOMS, club=club_id, status__in=[Room.Status.WAITING, Room.Status.PLAYING]
    )


def _has_room_for(room: Room, rule_set: RuleSet, user_id: int | None) -> bool:
    if room.status != Room.Status.WAITING or room.rule_set_id != rule_set.pk or not follows(room, rule_set):
        return False
    return sum(seat.user_id != user_id for seat in room.holders) < int(rule_set.options["players"])


def follows(room: Room, rule_set: RuleSet) -> bool:
    """A table that was playing when its rule set was changed does not."""
    return room.options == Room(**room_fields({**rule_set.options, **_AT_EVERY_TABLE})).options


def _choose(user: User, rule_set: RuleSet, rather_than_new: int | None, missed: set[int]) -> Room:
    """Under the club's lock: of two who tap at once, the second sees the table that the first opened."""
    with changing_club(rule_set.club_id) as club:
        let_in(user.pk, club.pk)
        rooms = open_tables(club.pk)
        rule_set.refresh_from_db()
        untried = [room for room in rooms if room.pk not in missed]
        waiting, mine = waiting_table(untried, rule_set, user.pk), match_of(untried, user.pk)
        if mine and (len(mine.holders) > 1 or not waiting):
            return mine
        if rule_set.retired:
            raise Refused(Code.RULE_SET_GONE)
        own = (r for r in untried if r.pk == rather_than_new and _has_room_for(r, rule_set, user.pk))
        with_bots = (room for room in untried if room.rule_set_id == rule_set.pk and wants_a_stand_in(room))
        return waiting or next(own, None) or next(with_bots, None) or _open(user, rule_set, rooms)


def _open(user: User, rule_set: RuleSet, rooms: list[Room]) -> Room:
    if len(rooms) >= limits.TABLES_A_CLUB:
        raise Refused(Code.TOO_MANY_TABLES, most=limits.TABLES_A_CLUB)
    check_may_start(user)
    with new_room({**rule_set.options, **_AT_EVERY_TABLE}) as table:
        table.room.club_id, table.room.rule_set_id = rule_set.club_id, rule_set.pk
        seats.occupy(table, 0, user)
    return table.room


def _sit(room: Room, user: User) -> bool:
    try:
        actions.perform(room.pk, user.pk, actions.SitReady())
    except Refused as refusal:
        if refusal.code in _JUST_MISSED:
            return False
        raise
    return True


def _settle_at(room: Room, user_id: int) -> None:
    """So that nobody waits, or is dealt in, at two tables. A match with bots is kept for later."""
    assert room.club_id is not None
    ringing.note_come(room.club_id, user_id)
    for table in tables_with(room.club_id, [user_id], but_for=room.pk):
        seats.end_visit(table, user_id)
        if (seat := table.seat_of(user_id)) and not table.playing:
            seats.leave(table, seat)
    with_bots = Seat.objects.of(user_id).in_play().with_company(False).exclude(room=room)
    for room_id in list(with_bots.values_list("room", flat=True)):
        with changing(room_id) as table:
            if table.playing and len(table.holders.people) == 1:
                table.live.match.paused = True
