"""Beginning a score sheet, changing it, and filing the result that follows from it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext

from django.db import transaction
from django.utils import timezone

from accounts.models import User
from dtz_site.common import limits, names
from games import access, engine
from games.clubs import counting, rulings
from games.clubs.models import changing_club
from games.models import Match, Member, Player, Result, Room, RuleSet, Ruling, ScoreSheet
from games.refusals import Code, Refused
from games.table import verdicts
from games.table.policy import let_in

from .deals import Entered, course


def begin(keeper: User, rules: engine.Rules, seated: Sequence[str], rule_set: RuleSet | None) -> Match:
    """A name is whoever has it: a member of the rule set's club, or with no club the keeper."""
    club_id = rule_set.club_id if rule_set else None
    with changing_club(club_id) if club_id else transaction.atomic() as club:
        let_in(keeper.pk, club_id)
        known = (
            [(each.name, each.user) for each in club.members.current().select_related("user")] if club else []
        )
        players = list(_players(seated, known or [(keeper.name, keeper)]))
        # A form that was sent twice, or again after Back.
        for sheet in ScoreSheet.objects.under_way(user=keeper, match__room__club=club_id):
            has_them = list(map(str, sheet.match.players.all())) == list(map(str, players))
            if has_them and not sheet.deals and sheet.match.rules == rules.written():
                return sheet.match
        room = Room.objects.create(
            status=Room.Status.CLOSED, rules=rules.written(), club=club, rule_set=rule_set
        )
        match = room.matches.create(
            rules=room.rules,
            turn_seconds=0,
            first_leader=0,
            offline=True,
            in_statistics=False,
            started_at=timezone.now(),
        )
        match.players.add(*players, bulk=False)
        ScoreSheet.objects.create(match=match, user=keeper)
        if club:
            counting.enter(club, match, {player.index: player.user_id for player in players})
    return match


def entered_on(sheet: ScoreSheet) -> list[Entered]:
    return list(map(Entered.read, sheet.deals))


def game_of(sheet: ScoreSheet) -> engine.Match:
    *_earlier, game = course(engine.Rules(**sheet.match.rules), entered_on(sheet))
    return game.dissolve() if sheet.ended_early and game.status == Match.Status.IN_PROGRESS else game


def may_keep(sheet: ScoreSheet, user_id: int | None) -> bool:
    """A steward can carry on when the keeper's phone has died."""
    is_keeper = user_id is not None and user_id == sheet.user_id
    if sheet.match.room.club_id is None:
        return is_keeper
    member = _member(sheet, user_id)
    return member is not None and (is_keeper or member.is_steward)


def put_deal(seen: ScoreSheet, user_id: int | None, number: int, deal: Entered | None, replaces: str) -> None:
    """Adds or corrects a deal, or with None takes the last away. `replaces` is what the page had there.

    Sent again, as after an answer that was lost, it changes nothing.
    """
    with _changing(seen, user_id) as sheet:
        held = "".join(map(str, entered_on(sheet)[number - 1 : number]))
        if held == str(deal or ""):
            return
        is_next = number == len(sheet.deals) + 1 and not sheet.match.ending
        if held != replaces or not (held or is_next) or (deal is None and number != len(sheet.deals)):
            raise Refused(Code.SHEET_CHANGED)
        if number > limits.DEALS_A_SHEET:
            raise Refused(Code.TOO_MANY_DEALS, most=limits.DEALS_A_SHEET)
        sheet.deals[number - 1 : number] = [deal.written() | {"corrected": bool(held)}] if deal else []


def set_ended_early(seen: ScoreSheet, user_id: int | None, is_ended: bool) -> None:
    with _changing(seen, user_id) as sheet:
        if game_of(sheet).status == Match.Status.FINISHED:
            raise Refused(Code.SHEET_CHANGED)
        sheet.ended_early = is_ended


def throw_away(seen: ScoreSheet, user_id: int | None) -> None:
    room = seen.match.room
    with _changing(seen, user_id) as sheet, changing_club(room.club_id) if room.club_id else nullcontext():
        if not is_blank(sheet):
            raise Refused(Code.SHEET_CHANGED)
        sheet.match.delete()
        room.delete()


def is_blank(sheet: ScoreSheet) -> bool:
    """It has no deal, and was never filed in a club."""
    return not (sheet.deals or sheet.match.ending or sheet.match.rulings.exists())


def _players(seated: Sequence[str], known: Sequence[tuple[str, User | None]]) -> Iterator[Player]:
    by_look = {names.skeleton(name): (name, user) for name, user in known}
    for index, typed in enumerate(seated):
        name, user = by_look.get(names.skeleton(typed), (typed, None))
        yield Player(index=index, name=name, user=user, avatar=user.face if user else "")


def _member(sheet: ScoreSheet, user_id: int | None) -> Member | None:
    return Member.objects.of(user_id).active().filter(club=sheet.match.room.club_id).first()


@contextmanager
def _changing(seen: ScoreSheet, user_id: int | None) -> Iterator[ScoreSheet]:
    """Its room's revision is the lock, and tells open pages of the change."""
    with transaction.atomic():
        access.lock_rooms([seen.match.room_id])
        sheet = ScoreSheet.objects.select_related("match__room").get(pk=seen.pk)
        if not may_keep(sheet, user_id):
            raise Refused(Code.NOT_KEEPER)
        before = entered_on(sheet), sheet.ended_early
        yield sheet
        if before != (entered_on(sheet), sheet.ended_early):
            sheet.save()
            _file(sheet, user_id)


def _file(sheet: ScoreSheet, user_id: int | None) -> None:
    match, game = sheet.match, game_of(sheet)
    if match.room.club_id is None or not (match.ending or game.status != Match.Status.IN_PROGRESS):
        _settle(match, game)
        return
    xis = [
        counting.Xi(engine.Card(4 * bonus.rank), number, bonus.seat)
        for number, deal in enumerate(entered_on(sheet)[: len(game.deal_scores)], 1)
        for bonus in deal.bonuses
        if bonus.shape is engine.Shape.XI
    ]
    with changing_club(match.room.club_id), counting.recounting(match) as seats:
        if match.ending and (member := _member(sheet, user_id)):
            totals = " : ".join(str(result.total) for result in match.results.all()[: game.rules.sides])
            rulings.note(member, match, Ruling.Kind.CORRECT, totals=totals)
        _settle(match, game)
        counting.note_feats(match, seats, game.deal_scores, xis)


def _settle(match: Match, game: engine.Match) -> None:
    outcome = verdicts.as_recorded(game)
    match.ending, match.deal_number = outcome.ending, len(game.deal_scores)
    match.ended_at = match.settled_at = (match.ended_at or timezone.now()) if match.ending else None
    match.save()
    match.results.all().delete()
    if match.ending:
        Result.objects.bulk_create(verdicts.results_of(match, game, list(match.players.all()), outcome))
