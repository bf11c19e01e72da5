"""A bot account at the table. Every change is a command of `games.table.actions`."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Annotated, Any

from django.db.models import Q, QuerySet
from django.http import HttpRequest
from ninja import Router, Status
from ninja.params.functions import Path, Query

from dtz_site.common import lanes, limits
from dtz_site.common.http import shareable
from games import engine
from games.api.access import AnyToken, PlayToken, TokenRequest
from games.api.errors import Failure, answers
from games.api.schemas import occupant
from games.live import waiting
from games.models import Match, Room, Seat
from games.models.options import rules_from
from games.refusals import Code
from games.table import Table, actions, deadlines
from games.table.clock import presence
from games.table.store import loading

from . import listing, schemas

router = Router(auth=PlayToken(), tags=["Playing"])

Number = Annotated[str, Path(pattern=r"^[0-9]{6}$", description="The room's six digits.")]

_AFTER = Query(None, ge=0, description="The `revision` that I have.")
_NO_WAIT, _WAIT = (
    Query(seconds, ge=0, le=limits.API_WAIT_SECONDS, description="The most seconds to wait.")
    for seconds in (0, 25)
)
_ROOM = answers(schemas.Room, 404, 409, 422)


@router.get("/invitations", response=answers(schemas.Rooms, 422), summary="Wait for an invitation")
def invitations(request: TokenRequest, wait: int = _NO_WAIT) -> Any:
    """The rooms in which a host keeps a seat for me. Answer each with `join` or `leave`.

    If there is none, it waits up to `wait` seconds for one.
    """
    mine = Seat.objects.held_by(request.auth.user_id).invitations()
    found = _listed(request, Room.objects.filter(seats__in=mine))
    if wait and not found["rooms"]:
        waiting.wait_for_a_change(request, wait)
    return found


@router.get("/me/rooms", response=answers(schemas.Rooms), summary="The rooms that I sit in")
def my_rooms(request: TokenRequest) -> Any:
    """For carrying on after a restart. Invitations that I have not answered are left out."""
    held = Seat.objects.held_by(request.auth.user_id)
    return _listed(request, Room.objects.filter(seats__in=held.exclude(pk__in=held.invitations())))


# Here, because Ninja needs the methods of one path in one router.
@router.get("/rooms", auth=AnyToken(), response=answers(schemas.Rooms), summary="Public rooms", tags=["Site"])
def public_rooms(request: TokenRequest) -> Any:
    """As the lobby lists them. A bot account can't join one uninvited."""
    listed = listing.public_rooms(listing.Wanted())
    return {"rooms": [summary(request, room, room.seats.all()) for room in listed]}


@router.post("/rooms", response=answers(schemas.Room, 422, status=201), summary="Open a room")
def open_room(request: TokenRequest, body: schemas.NewRoom) -> Any:
    """I am its host, in seat 0. It is never public or rated: people join by its `url`."""
    try:
        rules = engine.Rules(**body.rules.model_dump())
    except engine.BadInput as error:
        problem = {"at": "body.rules", "message": str(error)}
        raise Failure(Code.MALFORMED, f"body.rules: {error}", problems=[problem]) from None
    room = actions.open_room(request.auth.user, {**asdict(rules), **body.model_dump(exclude={"rules"})})
    return Status(201, _as_i_see_it(request, _arrive(request, loading.current(room.pk))))


@router.get("/rooms/{number}", response=_ROOM, summary="My view of a room, or wait for its next change")
def room(
    request: TokenRequest,
    number: Number,
    after: int | None = _AFTER,
    wait: int = _WAIT,
) -> Any:
    """Without `after`, it answers at once. With it, it answers as soon as the room's revision is another,
    or after `wait` seconds with the same one.

    Asking, and waiting, is what shows the table that I am there. After 20 seconds of neither, I am away.
    """
    table = loading.current(_room_id(request, number))
    if wait and after == table.room.revision:
        # Waiting notes who is present, for many requests at once.
        waiting.wait_for_a_change(request, wait, table.room.pk, after)
        return _as_i_see_it(request, table)
    return _as_i_see_it(request, _arrive(request, table))


@router.post("/rooms/{number}/join", response=_ROOM, summary="Accept an invitation")
def join(request: TokenRequest, number: Number) -> Any:
    """I am then ready. It also takes back a seat that I left in a match that is still going on."""
    return _act(request, _room_id(request, number, otherwise=Code.NOT_INVITED), actions.Accept())


@router.post("/rooms/{number}/move", response=_ROOM, summary="Play cards, or pass")
def move(request: TokenRequest, number: Number, body: schemas.NewMove) -> Any:
    """A move acts only on the turn that it quotes. Sent again, it gets 409 `stale` and changes nothing."""
    cards = engine.parse_cards(" ".join(body.cards))
    command = actions.Play(body.turn, cards) if cards else actions.Pass(body.turn)
    return _act(request, _room_id(request, number), command)


@router.post("/rooms/{number}/ready", response=_ROOM, summary="Get ready for the next match")
def ready(request: TokenRequest, number: Number, body: schemas.Switch) -> Any:
    """Needed again after a match, or a change of the rules. A rematch starts once everyone is ready."""
    return _act(request, _room_id(request, number), actions.SetReady(body.on))


@router.post("/rooms/{number}/autoplay", response=_ROOM, summary="Switch autoplay on or off")
def autoplay(request: TokenRequest, number: Number, body: schemas.Switch) -> Any:
    """After two timeouts in a row, the site plays my seat until I move or switch this off."""
    return _act(request, _room_id(request, number), actions.SetAutoplay(body.on))


@router.post(
    "/rooms/{number}/leave",
    response=answers(None, 404, 409, 422, status=204),
    summary="Leave, or decline an invitation",
)
def leave(request: TokenRequest, number: Number) -> Any:
    """During a match, the site plays my seat to the end."""
    _perform(request, _room_id(request, number), actions.Leave())
    return Status(204, None)


@router.post("/rooms/{number}/invite", response=_ROOM, summary="As host: invite a bot account")
def invite(request: TokenRequest, number: Number, body: schemas.Invitation) -> Any:
    """It keeps a free seat for that bot."""
    return _act(request, _room_id(request, number), actions.Invite(body.name))


@router.post("/rooms/{number}/add-bot", response=_ROOM, summary="As host: seat one of the site's own bots")
def add_bot(request: TokenRequest, number: Number, body: schemas.HouseBot) -> Any:
    """With no free seat, it gets 409 `stale`."""
    return _act(request, _room_id(request, number), actions.AddBot(body.level))


@router.post("/rooms/{number}/remove", response=_ROOM, summary="As host: free a seat")
def remove(request: TokenRequest, number: Number, body: schemas.Removal) -> Any:
    """Also how an invitation is withdrawn."""
    return _act(request, _room_id(request, number), actions.Remove(body.id))


@router.post("/rooms/{number}/start", response=_ROOM, summary="As host: start the match")
def start(request: TokenRequest, number: Number) -> Any:
    """Every seat must be taken, and everyone else ready."""
    return _act(request, _room_id(request, number), actions.Start())


def _listed(request: TokenRequest, rooms: QuerySet[Room]) -> dict[str, Any]:
    sound = rooms.filter(fault="").prefetch_related("seats").order_by("pk")
    return {"rooms": [summary(request, each, each.seats.all()) for each in sound if rules_from(each.rules)]}


def _room_id(request: TokenRequest, number: str, otherwise: Code = Code.NO_SEAT) -> int:
    """The refusal is the same whether or not there is such a room, so numbers can't be tried out here."""
    me = request.auth.user_id
    mine = Seat.objects.filter(Q(user=me) | Q(owner=me), room__number=number)
    for room_id in mine.values_list("room_id", flat=True):
        return room_id
    raise Failure(otherwise)


def _arrive(request: TokenRequest, table: Table) -> Table:
    """Looking at a room does not accept its invitation."""
    me = request.auth.user_id
    seat = table.seat_of(me)
    return presence.arrive(table.room.pk, me) if seat and not seat.is_yet_to_come else table


def _perform(request: TokenRequest, room_id: int, command: actions.Command) -> None:
    until = lanes.stay_of(request).arrived_at + limits.SECONDS_TO_STORE
    actions.perform(room_id, request.auth.user_id, command, until, wait=False)


def _act(request: TokenRequest, room_id: int, command: actions.Command) -> dict[str, Any]:
    _perform(request, room_id, command)
    return _as_i_see_it(request, _arrive(request, loading.current(room_id)))


def _as_i_see_it(request: TokenRequest, table: Table) -> dict[str, Any]:
    seat = table.seat_of(request.auth.user_id)
    if seat is None:
        raise Failure(Code.NO_SEAT)
    if table.is_aside:
        raise Failure(Code.ROOM_SET_ASIDE)
    return as_seen_from(request, table, seat)


def summary(request: HttpRequest, room: Room, seats: Iterable[Seat]) -> dict[str, Any]:
    return {
        "number": room.number,
        "url": shareable(request, room.get_absolute_url()),
        "status": room.status,
        "rules": engine.Rules(**room.rules),
        "turn_seconds": room.turn_seconds,
        "seats": [_seat(room, seat) for seat in sorted(seats, key=lambda seat: seat.index)],
    }


def as_seen_from(request: HttpRequest, table: Table, mine: Seat) -> dict[str, Any]:
    match = table.match
    view = table.view_for(mine.user_id) if match and mine.user_id else None
    stopped = table.playing and deadlines.clocks_stopped(table)
    my_turn = view is not None and view.is_my_turn and not stopped
    return {
        **summary(request, table.room, table.seats),
        "revision": table.room.revision,
        "my_seat": mine.index,
        "match": match and match.key,
        "turn": table.turn or None,
        "my_turn": my_turn,
        "stopped": stopped,
        "deadline": match.due_at if match and match.due == Match.Due.TIMEOUT else None,
        "choices": [list(map(str, cards)) for cards in view.legal_moves()] if view and my_turn else [],
        "view": view and engine.write_view(view),
    }


def _seat(room: Room, seat: Seat) -> dict[str, Any]:
    return {
        **occupant(seat),
        "id": seat.pk,
        "is_host": seat.user_id is not None and seat.user_id == room.host_id,
        "invited": seat.is_yet_to_come,
        "ready": seat.ready or bool(seat.bot),
        "away": seat.is_away,
        "autoplay": seat.autoplay,
    }
