"""Who has seen which hand of the deal in play, and standing behind a chair to see one (看牌)."""

from games.models import Glimpse, Message, Seat, Visitor
from games.refusals import Code, Refused

from .state import Table
from .store import reading


def obstacle_to_seeing(table: Table, user_id: int, index: int) -> Refused | None:
    """Nobody sees two hands of one deal, be it as a player or as an onlooker."""
    glimpse = table.glimpse_of(user_id)
    seen = {player.index for player in table.players if player.user_id == user_id}
    return (
        Refused(Code.SEEN_ANOTHER_HAND) if (seen | {glimpse.index if glimpse else index}) - {index} else None
    )


def obstacle_to_looking(table: Table, user_id: int, seat: Seat | None) -> Refused | None:
    if not table.playing or not table.lets_others_in:
        return Refused(Code.HANDS_STAY_HIDDEN)
    if (
        table.visitor(user_id) is None
        or table.live.game.to_move is None
        or seat not in table.holders.here.people
    ):
        return Refused(Code.STALE)
    assert seat is not None
    return obstacle_to_seeing(table, user_id, seat.index)


def stand_behind(table: Table, visitor: Visitor, seat: Seat) -> None:
    visitor.behind = seat.index
    note_glimpse(table, visitor.user_id, seat.index, as_onlooker=True)
    table.tell_everyone("looks", visitor.name)


def behind(table: Table, index: int) -> list[Visitor]:
    return [visitor for visitor in table.visitors if visitor.behind == index]


def send_away(table: Table, index: int) -> None:
    for visitor in behind(table, index):
        visitor.behind = None


def note_glimpse(table: Table, user_id: int, index: int, as_onlooker: bool) -> None:
    if table.live.game.to_move is not None:
        seen = {"index": index, "as_onlooker": as_onlooker}
        Glimpse.objects.update_or_create(seen, room_id=table.room.pk, user_id=user_id)
        read_glimpses(table)


def read_glimpses(table: Table) -> None:
    table.glimpses = tuple(Glimpse.objects.filter(room_id=table.room.pk))


def is_kept_quiet(table: Table, user_id: int) -> bool:
    """Whether others are not to read what they say."""
    glimpse = table.glimpse_of(user_id)
    return glimpse is not None and glimpse.as_onlooker and table.seat_of(user_id) is None


def end_deal(table: Table) -> None:
    """Its sheet shows every hand."""
    for visitor in table.visitors:
        visitor.behind = None
    if table.glimpses or any(line.withheld for line in table.chat):
        Glimpse.objects.filter(room_id=table.room.pk).delete()
        Message.objects.filter(room_id=table.room.pk, withheld=True).update(withheld=False)
        table.glimpses, table.chat = (), reading.read_chat(table.room.pk)
