"""The course of a match: its start, its deals and its end."""

from collections.abc import Sequence

from django.contrib.auth import get_user_model
from django.db.models import Count, Q

from games import chance, engine
from games.models import Deal, Match, Move, Player, Room
from games.models.match import Absence
from games.models.room import GONE, Attendance

from . import attendance, onlookers, seats, stakes, stand_ins
from .state import Table
from .store import reading, writing


def shuffled_hands(rules: engine.Rules) -> list[str]:
    deck = list(rules.deck)
    chance.dice().shuffle(deck)
    return [engine.format_cards(hand) for hand in rules.cut(deck)]


def start(table: Table, first_leader: int | None = None, preset: Sequence[Sequence[str]] = ()) -> None:
    """Starts a match among those seated. `preset` holds the hands of its first deals."""
    room = table.room
    if first_leader is None:
        host = table.seat_of(room.host_id)
        first_leader = host.index if host and not room.random_dealer else chance.dice().randrange(table.size)
    match = Match.objects.create(
        room_id=room.pk,
        rules=room.rules,
        turn_seconds=room.turn_seconds,
        first_leader=first_leader,
        public=room.public,
        rated=would_be_rated(table),
        started_at=table.now,
    )
    Deal.objects.bulk_create(
        Deal(match=match, number=number, hands=hands) for number, hands in enumerate(preset, 1)
    )
    for seat in table.seats:
        seat.owner_id, seat.at_result, seat.wants_index = seat.user_id, False, None
    attendance.begin_match(table)
    table.players = tuple(Player.objects.bulk_create(seats.player_in(seat, match) for seat in table.seats))
    table.match, table.game = match, engine.Match.new(engine.Rules(**room.rules), first_leader)
    room.match_id, room.status, room.changed_options, room.news = match.pk, Room.Status.PLAYING, [], []
    if room.coach and table.is_solo:
        match.coached = True
    else:
        room.coach = ""
    stakes.begin(table)
    deal(table)


def skip_to(table: Table, game: engine.Match, log: Sequence[tuple[int, int, str]]) -> None:
    """Takes a match that has just started to `game`, by a copied log of deal numbers, seats and cards."""
    match, scores = table.live.match, game.deal_scores
    table.game, match.version, match.deal_number, match.in_statistics = game, len(log), len(scores), False
    match.ladder = ""
    writing.log_moves(
        match, Move.By.COPIED, table.now, [(number, *move) for number, move in enumerate(log, 1)]
    )
    for number, score in enumerate(scores if game.to_move is None else scores[:-1], 1):
        Deal.objects.filter(match_id=match.pk, number=number).update(score=score)


def would_be_rated(table: Table) -> bool:
    if not (table.room.rated and table.room.turn_seconds):
        return False
    registered = get_user_model().objects.filter(
        pk__in=[seat.user_id for seat in table.holders.people], is_guest=False
    )
    return registered.count() == table.size


def deal(table: Table) -> None:
    match, game = table.live
    match.deal_number += 1
    cards, _created = Deal.objects.get_or_create(
        match_id=match.pk, number=match.deal_number, defaults={"hands": shuffled_hands(game.rules)}
    )
    table.game = game.deal(map(engine.parse_cards, cards.hands))
    match.waiting_since = table.now
    for seat in table.seats:
        seat.ready, seat.groups = False, []


def close_deal(table: Table) -> None:
    match, game = table.live
    Deal.objects.filter(match_id=match.pk, number=match.deal_number).update(score=game.deal_scores[-1])
    onlookers.end_deal(table)
    if game.status == Match.Status.FINISHED:
        _end(table, Match.Ending.PLAYED_OUT)


def dissolve(table: Table, ending: Match.Ending = Match.Ending.DISSOLVED) -> None:
    stakes.note_early_end(table, ending)
    table.game = table.live.game.dissolve()
    _end(table, ending)


def _end(table: Table, ending: Match.Ending) -> None:
    """The one exit of a match. Its results are written by the task that this makes due."""
    match = table.live.match
    match.ending, match.ended_at, match.paused, match.waiting_since = ending.value, table.now, False, None
    match.due, match.due_at = Match.Due.SETTLE, table.now
    table.room.status = Room.Status.WAITING
    _note_who_played(table)
    reading.read_result(table)
    match.stopped_since = None
    onlookers.end_deal(table)
    stand_ins.end_loans(table)
    for seat in list(table.seats):
        if seat.attendance in GONE:
            seats.vacate(table, seat)
        seat.ready, seat.at_result = False, True
        attendance.end_match(seat)
    seats.renew_names(table)


def _note_who_played(table: Table) -> None:
    """The facts about each seat's last occupant that `verdicts` goes by."""
    match = table.live.match
    players = reading.last_occupants(Player.objects.filter(match_id=match.pk))
    people = [player for player in players if not player.bot]
    made = Move.objects.filter(match_id=match.pk).exclude(by=Move.By.COPIED).order_by().values("seat")
    counts = {
        row["seat"]: (row["own"], row["all"])
        for row in made.annotate(own=Count("pk", filter=Q(by=Move.By.PERSON)), all=Count("pk"))
    }
    for player in people:
        seat, (own, everything) = table.seat_at(player.index), counts.get(player.index, (0, 0))
        assert seat is not None
        player.by_bot = 2 * own < everything
        is_gone, never_came = (
            seat.attendance in GONE,
            seat.is_yet_to_come or seat.attendance == Attendance.WITHDRAWN,
        )
        player.abandoned_at = attendance.abandoned_at(table, seat) or (seat.away_since if is_gone else None)
        # Someone who played the deal before had no chance to come to one that was ended at once.
        was_on_the_way = seat.attendance == Attendance.EXPECTED and table.room.series[:1] > [1]
        if never_came and not own and (everything or not was_on_the_way):
            player.absence = Absence.NO_SHOW
        elif player.abandoned_at:
            player.absence = Absence.LEFT if is_gone else Absence.AWAY
    Player.objects.bulk_update(people, ["absence", "abandoned_at", "by_bot"])
    table.players = players
