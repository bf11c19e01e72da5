"""Votes to pause, to dissolve, to let a bot play an absent seat, and to hand a seat over or show its hand."""

from datetime import timedelta

from accounts.models import User
from games.models import Player, Seat, Vote
from games.refusals import Code, Refused, Stale, refuse_if

from . import attendance, matches, onlookers, seats, stand_ins
from .state import Proposal, Table

OPEN_FOR = timedelta(minutes=3)
CLAIMABLE_AFTER = timedelta(seconds=60)

Kind = Vote.Kind


def propose(table: Table, user_id: int, kind: str, target: int | None = None) -> None:
    seat = seats.seat_held_by(table, user_id)
    if kind == Kind.AUTOPLAY:
        if not can_vote_autoplay(table, table.seat_at(target)):
            raise Refused(Code.NOT_HOLDING_UP)
    elif kind not in (Kind.PAUSE, Kind.DISSOLVE) or (
        kind == Kind.PAUSE and table.match and table.match.paused
    ):
        raise Stale
    elif kind == Kind.DISSOLVE and not table.policy.players_may_end:
        raise Refused(Code.ORGANISER_ENDS)
    _open(table, user_id, seat.name, kind, target if kind == Kind.AUTOPLAY else None, agreed=[seat.index])


def can_vote_autoplay(table: Table, seat: Seat | None) -> bool:
    return bool(seat and seat.is_away and not seat.autoplay and not table.room.turn_seconds)


def claimable_seats(table: Table) -> list[Seat]:
    """Those that are away. Whether they have been for long enough is told when someone asks."""
    if not table.playing or not table.lets_others_in:
        return []
    unplayed = stand_ins.unplayed_seats(table)
    return [seat for seat in table.seats if seat.is_away and seat not in unplayed]


def claim(table: Table, user: User, index: int) -> None:
    seat = table.seat_at(index)
    if seat is None or seat not in claimable_seats(table) or seat.away_since is None:
        raise Refused(Code.NOT_CLAIMABLE)
    refuse_if(stand_ins.obstacle_to_playing(table, user.pk, seat))
    # A club's members know each other.
    wait = 0 if table.policy.runs_itself else (seat.away_since + CLAIMABLE_AFTER - table.now).total_seconds()
    if wait > 0:
        raise Refused(Code.CLAIM_TOO_SOON, seconds=int(wait) + 1)
    if not table.holders.here.people:
        raise Refused(Code.NOBODY_TO_APPROVE)
    _open(table, user.pk, table.policy.name_of(user), Kind.CLAIM, index, agreed=[])


def ask_to_look(table: Table, user_id: int, index: int) -> None:
    refuse_if(onlookers.obstacle_to_looking(table, user_id, table.seat_at(index)))
    visitor = table.visitor(user_id)
    if visitor is None or visitor.behind == index:
        raise Stale
    _open(table, user_id, visitor.name, Kind.LOOK, index, agreed=[])


def claim_failed(table: Table, user_id: int | None) -> bool:
    """Whether that person's last request for a seat in this deal was refused, or has lapsed."""
    if user_id is None or not table.playing:
        return False
    match = table.live.match
    claims = Vote.objects.filter(
        match_id=match.pk, deal_number=match.deal_number, proposer_id=user_id, kind=Kind.CLAIM
    )
    return claims.order_by("id").values_list("passed", flat=True).last() is False


def _open(table: Table, user_id: int, name: str, kind: str, target: int | None, agreed: list[int]) -> None:
    if not table.playing or (table.vote and (table.vote.proposer_id, table.vote.kind) == (user_id, kind)):
        raise Stale
    if table.vote and table.vote.kind == Kind.LOOK and kind != Kind.LOOK:
        _close(table, table.vote, passed=False)
    if table.vote:
        raise Refused(Code.LOOK_UNDER_WAY if table.vote.kind == Kind.LOOK else Code.VOTE_UNDER_WAY)
    proposal = _proposal(table, user_id, kind)
    if target is None and has_asked(table, user_id, kind):
        raise Refused(Code.ASKED_THIS_DEAL)
    # A vote about an absent seat may be repeated after a while, or the table could be stuck for the deal.
    columns = {**proposal._asdict(), "target": target}
    recent = Vote.objects.filter(**columns, expires_at__gt=table.now)
    if target is not None and recent.exists():
        raise Refused(Code.ASKED_JUST_NOW)
    table.proposals |= {proposal}
    table.vote = Vote.objects.create(
        **columns, proposer_name=name, agreed=agreed, expires_at=table.now + OPEN_FOR
    )


def has_asked(table: Table, user_id: int | None, kind: str) -> bool:
    """Each person may ask to pause, and to dissolve, once a deal."""
    return _proposal(table, user_id, kind) in table.proposals


def _proposal(table: Table, user_id: int | None, kind: str) -> Proposal:
    match = table.live.match
    return Proposal(match.pk, match.deal_number, user_id, kind)


def answer(table: Table, user_id: int, vote_id: int, agrees: bool) -> None:
    seat, vote = seats.seat_held_by(table, user_id), table.vote
    if vote is None or vote.pk != vote_id or (vote.kind == Kind.LOOK and seat.index != vote.target):
        raise Stale
    if agrees:
        vote.agreed = sorted({*vote.agreed, seat.index})
    else:
        table.tell_everyone("withdrawn" if vote.proposer_id == user_id else "refused", seat.name)
        _close(table, vote, passed=False)


def voters(table: Table, vote: Vote) -> list[Seat]:
    if vote.kind == Kind.LOOK:
        return [seat for seat in table.holders.here if seat.index == vote.target]
    return table.holders.people if vote.target is None else table.holders.here.people


def silence_agrees(table: Table, vote: Vote) -> bool:
    """Never where the vote shows someone a hand, or voids a rated match."""
    return not vote.is_a_request and not (vote.kind == Kind.DISSOLVE and table.live.match.rated)


def count(table: Table, vote: Vote) -> None:
    target, asked = table.seat_at(vote.target), voters(table, vote)
    if not table.playing or not asked or (target and not _still_holds(table, vote, target)):
        _close(table, vote, passed=False)
    elif all(seat.index in vote.agreed for seat in asked):
        _close(table, vote, passed=True)
    elif table.now >= vote.expires_at:
        _close(table, vote, passed=silence_agrees(table, vote))


def _still_holds(table: Table, vote: Vote, target: Seat) -> bool:
    if vote.proposer_id is None:
        return False
    if vote.kind == Kind.LOOK:
        is_this_deal = vote.deal_number == table.live.match.deal_number
        return is_this_deal and not onlookers.obstacle_to_looking(table, vote.proposer_id, target)
    is_barred = vote.kind == Kind.CLAIM and stand_ins.obstacle_to_playing(table, vote.proposer_id, target)
    return target.is_away and not is_barred


def _close(table: Table, vote: Vote, passed: bool) -> None:
    Vote.objects.filter(pk=vote.pk).update(passed=passed, agreed=vote.agreed)
    table.vote = None
    if not passed:
        if table.now >= vote.expires_at:
            table.tell_everyone("lapsed")
        return
    target = table.seat_at(vote.target)
    if vote.kind == Kind.PAUSE:
        table.live.match.paused = True
    elif vote.kind == Kind.DISSOLVE:
        matches.dissolve(table)
    elif target and vote.kind == Kind.AUTOPLAY:
        attendance.set_autoplay(target, True)
    elif target and vote.kind == Kind.LOOK and (visitor := table.visitor(vote.proposer_id)):
        onlookers.stand_behind(table, visitor, target)
    elif target and vote.proposer_id and (claimant := User.objects.filter(pk=vote.proposer_id).first()):
        stand_ins.hand_over(table, target, claimant, Player.Arrival.APPROVED)
