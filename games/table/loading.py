"""Reading a table from the database, and remembering the newest revision seen of each."""

import threading
from collections import OrderedDict
from collections.abc import Iterable, Iterator
from functools import partial

from django.db import transaction

from games import engine
from games.models import Match, Message, Player, Result, Room, Seat, Visitor, Vote

from .state import Line, Standing, Table

CHAT_LINES = 30
_TABLES_KEPT = 3000

_tables: OrderedDict[int, Table] = OrderedDict()
_lock = threading.Lock()


def remembered(room_id: int) -> Table | None:
    """Possibly behind the database. Costs no query."""
    return _tables.get(room_id)


def remember(table: Table) -> None:
    room = table.room
    with _lock:
        known = _tables.get(room.pk)
        if room.status == Room.Status.CLOSED:
            _tables.pop(room.pk, None)
        elif known is None or known.room.revision < room.revision:
            _tables[room.pk] = table
            _tables.move_to_end(room.pk)
        if len(_tables) > _TABLES_KEPT:
            _tables.popitem(last=False)


def current(room_id: int) -> Table:
    """The table as last committed, without taking its lock."""
    table = remembered(room_id)
    return table if table and table.room.revision == _revision(room_id) else _read_settled(room_id)


def _read_settled(room_id: int) -> Table:
    # Reading takes several queries; a revision that held still throughout shows that they agree.
    table = read(room_id)
    while table.room.revision != _revision(room_id):
        table = read(room_id)
    transaction.on_commit(partial(remember, table))
    return table


def at_least(room_id: int, revision: int) -> Table:
    table = remembered(room_id)
    return table if table and table.room.revision >= revision else _read_settled(room_id)


def current_of(room_ids: Iterable[int]) -> dict[int, Table]:
    """As `current`, with one query for all that are remembered."""
    revisions = Room.objects.filter(pk__in=set(room_ids)).values_list("pk", "revision")
    return {room_id: at_least(room_id, revision) for room_id, revision in revisions}


def _revision(room_id: int) -> int:
    return Room.objects.values_list("revision", flat=True).get(pk=room_id)


def read(room_id: int) -> Table:
    room = Room.objects.select_related("match").get(pk=room_id)
    match, room._state.fields_cache = room.match, {}
    seats = list(Seat.objects.filter(room=room).order_by("index"))
    table = Table(room, seats, list(Visitor.objects.filter(room=room).order_by("id")), read_chat(room_id))
    if match:
        table.match, table.game = match, read_game(match, remembered(room_id))
        table.players = last_occupants(match.players.all())
        if table.playing:
            table.vote = Vote.objects.filter(match=match, passed=None).first()
        else:
            table.tally = read_tally(room_id)
    return table


def last_occupants(players: Iterable[Player]) -> tuple[Player, ...]:
    last = {player.index: player for player in players}
    return tuple(last[index] for index in sorted(last))


def read_game(match: Match, known: Table | None = None) -> engine.Match:
    """Replays the last deal, or only the moves since `known` if that is the same deal."""
    moves = match.moves.filter(deal_number=match.deal_number, number__lte=match.version)
    if known and known.match and known.game and _leads_to(known.match, match):
        game, moves = known.game, moves.filter(number__gt=known.match.version)
    else:
        *earlier, last = match.deals.filter(number__lte=match.deal_number)
        scores = tuple(engine.DealScore(*map(tuple, deal.score or ())) for deal in earlier)
        game = engine.Match(engine.Rules(**match.rules), match.first_leader, scores)
        game = game.deal(map(engine.parse_cards, last.hands))
    for seat, cards in moves.values_list("seat", "cards"):
        game = game.play(seat, engine.parse_cards(cards))
    return game.dissolve() if match.status == Match.Status.DISSOLVED else game


def replay_deals(match: Match) -> Iterator[engine.Match]:
    """The match at the end of each deal, from nothing but the rules, the dealt cards and the log."""
    game = engine.Match.new(engine.Rules(**match.rules), match.first_leader)
    log = list(match.moves.filter(number__lte=match.version).values_list("deal_number", "seat", "cards"))
    for deal in match.deals.filter(number__lte=match.deal_number):
        game = game.deal(map(engine.parse_cards, deal.hands))
        for number, seat, cards in log:
            if number == deal.number:
                game = game.play(seat, engine.parse_cards(cards))
        is_last = deal.number == match.deal_number
        yield game.dissolve() if is_last and match.status == Match.Status.DISSOLVED else game


def _leads_to(earlier: Match, match: Match) -> bool:
    same_deal = (earlier.key, earlier.deal_number) == (match.key, match.deal_number)
    return same_deal and earlier.version <= match.version and earlier.status == Match.Status.IN_PROGRESS


def read_chat(room_id: int) -> tuple[Line, ...]:
    newest = Message.objects.filter(room_id=room_id).order_by("-id").values_list(*Line._fields)[:CHAT_LINES]
    return tuple(Line(*row) for row in reversed(newest))


def read_tally(room_id: int) -> tuple[Standing, ...]:
    standings: dict[object, Standing] = {}
    for result in Result.objects.filter(match__room_id=room_id).select_related("match").order_by("match_id"):
        who = result.user_id or (result.name, result.index)
        _name, _seat, matches, wins, total = standings.get(who, Standing("", 0, 0, 0, 0))
        won = result.place == 1 and result.match.status == Match.Status.FINISHED
        standings[who] = Standing(result.name, result.index, matches + 1, wins + won, total + result.total)
    return tuple(sorted(standings.values(), key=lambda standing: -standing.total))
