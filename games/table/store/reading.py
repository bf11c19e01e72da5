"""Tables from the database. Live ones share a few queries, since after an outage all are wanted."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from itertools import groupby
from typing import Any

from django.db.models import F, OuterRef, Q, QuerySet, Subquery

from games import engine
from games.engine.record import RecordedDeal, play_through
from games.models import Call, Deal, Glimpse, Match, Message, Move, Player, Result, Room, Seat, Visitor, Vote
from games.models.options import rules_from
from games.table import verdicts
from games.table.state import Line, Proposal, Standing, Table

CHAT_LINES = 30
# What replaying raises when the rules, cards or moves that were stored are not those of a game.
DAMAGE = (ValueError, LookupError, TypeError, AttributeError)
# In order of certainty. Someone who lost her cookie comes back under her name, and a bot has no name.
_IS_THE_SAME: tuple[Callable[[Result, Result], bool], ...] = (
    lambda one, other: one.user_id is not None and one.user_id == other.user_id,
    lambda one, other: bool(one.bot and one.avatar) and (one.name, one.avatar) == (other.name, other.avatar),
    lambda one, other: (one.name, one.index) == (other.name, other.index),
    lambda one, other: one.name == other.name,
)


def read_tables(room_ids: Collection[int], known: Mapping[int, Table]) -> dict[int, Table]:
    """`known` holds earlier tables of some of the rooms. Their moves need not be replayed again."""
    rooms = list(Room.objects.filter(pk__in=room_ids))
    played = Match.objects.filter(pk__in=[room.match_id for room in rooms if room.match_id])
    matches = {match.room_id: match for match in played}
    seats = _grouped(Seat.objects.order_by("index"), "room_id", room_ids)
    visitors = _grouped(Visitor.objects.order_by("id"), "room_id", room_ids)
    chats = _read_chats(room_ids)
    games, faults = _sound_games(matches.values(), known)
    players = _grouped(Player.objects.all(), "match_id", games)
    recent = Vote.objects.filter(Q(passed=None) | Q(deal_number=F("match__deal_number")))
    votes = _grouped(recent.order_by("id"), "match_id", games)
    glimpses = _grouped(Glimpse.objects.all(), "room_id", matches)
    calling = [room.pk for room in rooms if room.rule_set_id and room.status == Room.Status.WAITING]
    calls = _grouped(Call.objects.all(), "room_id", calling)
    tables = {}
    for room in rooms:
        table = tables[room.pk] = Table(room, seats[room.pk], visitors[room.pk], tuple(chats[room.pk]))
        table.glimpses, table.calls = tuple(glimpses[room.pk]), tuple(calls[room.pk])
        table.fault = faults.get(room.pk, "") if rules_from(room.rules) else "the room's rules are damaged"
        if not table.fault and (match := matches.get(room.pk)):
            table.match, table.game = match, games[match.pk]
            table.players = last_occupants(players[match.pk])
            if table.playing:
                table.vote = next((vote for vote in votes[match.pk] if vote.passed is None), None)
                table.proposals = frozenset(map(Proposal.of, votes[match.pk]))
            else:
                read_result(table)
    return tables


def _sound_games(
    matches: Collection[Match], known: Mapping[int, Table]
) -> tuple[dict[int, engine.Match], dict[int, str]]:
    """The games by match, and by room what is wrong with those that can't be replayed."""
    try:
        return read_games(matches, known), {}
    except DAMAGE as fault:
        if len(matches) == 1:
            return {}, {match.room_id: f"{type(fault).__name__}: {fault}" for match in matches}
    games: dict[int, engine.Match] = {}
    faults: dict[int, str] = {}
    for match in matches:
        game, its_fault = _sound_games([match], known)
        games |= game
        faults |= its_fault
    return games, faults


def _grouped(rows: QuerySet[Any, Any], column: str, ids: Collection[int]) -> dict[int, list[Any]]:
    groups = defaultdict(list)
    for row in rows.filter(**{f"{column}__in": list(ids)}) if ids else ():
        groups[getattr(row, column)].append(row)
    return groups


def last_occupants(players: Iterable[Player]) -> tuple[Player, ...]:
    last = {player.index: player for player in players}
    return tuple(last[index] for index in sorted(last))


def read_games(matches: Collection[Match], known: Mapping[int, Table]) -> dict[int, engine.Match]:
    """Replays each last deal, or only the moves since its room's `known` table if that is the same deal."""
    starts: dict[int, tuple[engine.Match, int]] = {}
    for match in matches:
        table = known.get(match.room_id)
        if table and table.match and table.game and _leads_to(table.match, match):
            starts[match.pk] = table.game, table.match.version
    deals = _grouped(Deal.objects.all(), "match_id", {match.pk for match in matches} - starts.keys())
    starts |= {
        match.pk: (_as_dealt(match, deals[match.pk], match.deal_number), 0)
        for match in matches
        if match.pk in deals
    }
    moves = _grouped(
        Move.objects.filter(deal_number=F("match__deal_number")).values_list(
            "match_id", "number", "seat", "cards", named=True
        ),
        "match_id",
        [match.pk for match in matches if starts[match.pk][1] < match.version],
    )
    games = {}
    for match in matches:
        game, made = starts[match.pk]
        unplayed = [move for move in moves[match.pk] if made < move.number <= match.version]
        first = match.version - len(unplayed) + 1
        if [move.number for move in unplayed] != list(range(first, match.version + 1)):
            raise ValueError(f"the log of match {match.pk} has a gap after move {first - 1}")
        game = play_through(
            game, [engine.parse_cards(move.cards) for move in unplayed], [move.seat for move in unplayed]
        )
        games[match.pk] = game.dissolve() if match.status == Match.Status.DISSOLVED else game
    return games


def _leads_to(earlier: Match, match: Match) -> bool:
    same_deal = (earlier.key, earlier.deal_number) == (match.key, match.deal_number)
    same_log = earlier.undos == match.undos and earlier.version <= match.version
    return same_deal and same_log and earlier.status == Match.Status.IN_PROGRESS


def _as_dealt(match: Match, deals: Iterable[Deal], number: int) -> engine.Match:
    *earlier, last = [deal for deal in deals if deal.number <= number]
    scores = tuple(engine.DealScore(*map(tuple, deal.score or ())) for deal in earlier)
    game = engine.Match(engine.Rules(**match.rules), match.first_leader, scores)
    return game.deal(map(engine.parse_cards, last.hands))


def replay_deal(match: Match, number: int) -> engine.Match:
    """The match as far as that deal's log goes. The deals before it are not replayed."""
    log = match.moves.filter(deal_number=number).values_list("cards", flat=True)
    return play_through(_as_dealt(match, match.deals.all(), number), map(engine.parse_cards, log))


def read_chat(room_id: int) -> tuple[Line, ...]:
    return tuple(_read_chats([room_id])[room_id])


def _read_chats(room_ids: Collection[int]) -> dict[int, list[Line]]:
    """Reads no older line than it shows, so the cost does not grow with the chat."""
    newest_first = Message.objects.filter(room=OuterRef("pk")).order_by("-id").values("id")
    oldest_shown = Subquery(newest_first[CHAT_LINES - 1 : CHAT_LINES])
    starts = dict(Room.objects.filter(pk__in=room_ids).values_list("pk", oldest_shown))
    shown = Q(room_id__in=[room_id for room_id, start in starts.items() if start is None])
    for room_id, start in starts.items():
        if start is not None:
            shown |= Q(room_id=room_id, id__gte=start)
    chats = defaultdict(list)
    lines = Message.objects.filter(shown, user__isnull=False).order_by("id")
    for room_id, *line in lines.values_list("room_id", *Line._fields):
        chats[room_id].append(Line(*line))
    return chats


def replay_deals(match: Match) -> list[engine.Match]:
    """The match at the end of each deal, from nothing but the rules, the dealt cards and the log."""
    log = defaultdict(list)
    for number, cards in match.moves.filter(number__lte=match.version).values_list("deal_number", "cards"):
        log[number].append(engine.parse_cards(cards))
    deals = tuple(
        RecordedDeal(tuple(map(engine.parse_cards, deal.hands)), tuple(log[deal.number]))
        for deal in match.deals.filter(number__lte=match.deal_number)
    )
    is_dissolved = match.status == Match.Status.DISSOLVED
    record = engine.Record(engine.Rules(**match.rules), (), match.first_leader, deals, is_dissolved)
    *earlier, last = record.ends()
    return [*earlier, record.outcome(last)]


Row = list[Result]


def read_result(table: Table) -> None:
    """Of a table whose match has ended."""
    match, game = table.live
    table.outcome, table.tally = verdicts.outcome_of(match, game, table.players), _read_tally(table.room.pk)
    table.occupancies = tuple(match.players.all())
    uncounted = match.club_results.values_list("uncounted", flat=True)
    table.uncounted = (table.room.rule_set_id and uncounted.first()) or ""


def _read_tally(room_id: int) -> tuple[Standing, ...]:
    results = Result.objects.filter(match__room_id=room_id, match__coached=False)
    rows: list[Row] = []
    for _match, players in groupby(results.order_by("match_id", "index"), lambda result: result.match_id):
        _add_match(rows, list(players))
    return tuple(sorted(map(_standing, rows), key=lambda standing: -standing.total))


def _add_match(rows: list[Row], results: list[Result]) -> None:
    for is_the_same in _IS_THE_SAME:
        for result in list(results):
            earlier = (row for row in rows if row[-1].match_id != result.match_id)
            if row := next((row for row in earlier if is_the_same(row[-1], result)), None):
                row.append(result)
                results.remove(result)
    rows += ([result] for result in results)


def _standing(row: Row) -> Standing:
    wins = sum(result.won for result in row)
    return Standing(
        row[-1].name, row[-1].index, len(row), wins, sum(result.total for result in row), row[-1].avatar
    )
