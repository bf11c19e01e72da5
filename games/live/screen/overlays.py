"""What lies over the felt: the menu, a vote or a pause, and the score sheet."""

from datetime import datetime
from typing import Any, NamedTuple

from dtz_site.common import fragments
from dtz_site.common.fragments import cached, page_language
from games import engine
from games.engine import View
from games.models import ClubResult, Match, Player, Seat, Visitor, Vote
from games.table import Table, deadlines, onlookers, stakes, verdicts, votes
from games.table.state import Standing

from . import company, felt, sheets
from .felt import Names
from .short_names import shortened


class Viewer(NamedTuple):
    user_id: int
    language: str


def sitters_of(table: Table) -> tuple[felt.Sitter, ...]:
    if not table.playing:
        return tuple([_at_rest(player, table.seat_of(player.user_id)) for player in table.players])
    return tuple([_in_play(table, seat) for seat in table.seats])


def _in_play(table: Table, seat: Seat) -> felt.Sitter:
    marks = seat.is_away, seat.autoplay, _onlookers(table, seat)
    return felt.Sitter(seat.name, seat.avatar, seat.bot, *marks, seat.user_id, seat.photo)


def _at_rest(player: Player, seat: Seat | None) -> felt.Sitter:
    """A photo is shown only while its owner is at the table."""
    return felt.Sitter(
        player.name, player.avatar, player.bot, person=player.user_id, photo=seat.photo if seat else ""
    )


def _onlookers(table: Table, seat: Seat) -> tuple[str, ...]:
    return tuple([visitor.name for visitor in onlookers.behind(table, seat.index)]) if table.glimpses else ()


def milliseconds(moment: datetime) -> int:
    return int(moment.timestamp() * 1000)


def spectators_of(table: Table) -> list[Visitor]:
    return [visitor for visitor in table.visitors if not visitor.removed and table.room.spectators]


def watchers_of(table: Table) -> tuple[str, ...]:
    return tuple([visitor.name for visitor in spectators_of(table)])


def tally_of(table: Table) -> tuple[Standing, ...]:
    """Shown from the second match on."""
    return table.tally if any(standing.matches > 1 for standing in table.tally) else ()


def _is_lost_if_left(table: Table) -> bool:
    return bool(table.room.purpose or (table.playing and table.live.match.ladder and stakes.is_bound(table)))


class Menu(NamedTuple):
    """All that the menu needs to know of a table."""

    number: str
    knocking: str
    arranged: bool
    playing: bool
    paused: bool
    rated: bool
    may_end: bool
    lets_others_in: bool
    looked_at: tuple[int | None, ...]
    alone: bool
    may_have_coach: bool
    lost_if_left: bool
    is_ranked: bool
    coach: str
    coached: bool
    abandoned: tuple[int, ...]
    """The seats that have been away for too long, and come back."""
    watchers: tuple[str, ...]
    may_get_a_bot: tuple[int, ...]
    may_be_claimed: tuple[int, ...]
    voting: bool
    asked: tuple[tuple[int, str], ...]
    """Each seat that has used up its request of a kind, for this deal."""

    @classmethod
    def of(cls, table: Table) -> "Menu":
        absent = [seat for seat in table.seats if seat.is_away] if table.playing else []
        return cls(
            table.room.number,
            table.room.knocking,
            table.room.arranged,
            table.playing,
            table.live.match.paused,
            table.live.match.rated,
            table.policy.players_may_end,
            table.lets_others_in,
            tuple([visitor.behind for visitor in table.visitors]),
            len(table.holders.people) == 1 and table.policy.players_may_end,
            table.may_have_coach,
            _is_lost_if_left(table),
            bool(table.room.purpose) and table.live.match.ladder == Match.Ladder.EITHER_WAY,
            table.room.coach,
            table.live.match.coached,
            tuple([seat.index for seat in table.seats if seat.abandoned_at]),
            watchers_of(table),
            tuple([seat.index for seat in absent if votes.can_vote_autoplay(table, seat)]),
            tuple([seat.index for seat in votes.claimable_seats(table)]) if absent else (),
            table.vote is not None,
            tuple(
                (seat.index, kind)
                for kind in ((Vote.Kind.PAUSE, Vote.Kind.DISSOLVE) if table.proposals else ())
                for seat in table.seats
                if votes.has_asked(table, seat.user_id, kind)
            ),
        )


@cached(8192)
def menu_actions(menu: Menu, seat: int | None, autoplay: bool, names: tuple[str, ...]) -> str:
    absent = menu.may_be_claimed if seat is None else [other for other in menu.may_get_a_bot if other != seat]
    mine = {
        "seated": seat is not None,
        "autoplay": autoplay,
        "shows_hand": seat is not None and seat in menu.looked_at,
        "has_abandoned": menu.rated and seat in menu.abandoned,
        "absent": [(other, names[other]) for other in absent],
        "asked": [kind for asker, kind in menu.asked if asker == seat],
    }
    return fragments.render("table/menu_actions.html", **menu._asdict() | mine)


def banner(table: Table, user_id: int, names: Names) -> str:
    """A request to see a hand concerns only the two."""
    seat, vote = table.seat_of(user_id), table.vote
    if (
        vote
        and vote.kind == Vote.Kind.LOOK
        and user_id != vote.proposer_id
        and seat not in votes.voters(table, vote)
    ):
        vote = None
    if vote is None and not table.live.match.paused:
        return ""
    if vote is None:
        until, lapses = deadlines.pause_ends_at(table), table.policy.players_may_end
        loses = _is_lost_if_left(table)
        return fragments.render(
            "table/paused.html", seated=seat is not None, until=until, lapses=lapses, loses=loses
        )
    awaited = [voter for voter in votes.voters(table, vote) if voter.index not in vote.agreed]
    return fragments.render(
        "table/vote.html",
        vote=vote,
        proposer=shortened((vote.proposer_name,), 4)[0]
        if vote.kind == Vote.Kind.LOOK
        else vote.proposer_name,
        target="" if vote.target is None else names.in_list[vote.target],
        awaited=[names.in_list[voter.index] for voter in awaited],
        is_mine=seat is not None and seat.user_id == vote.proposer_id,
        asks_me=seat in awaited,
        seated=seat is not None,
        is_known=table.room.club_id is not None,
        silence_agrees=votes.silence_agrees(table, vote),
        until=milliseconds(vote.expires_at),
    )


def sheet(table: Table, view: View, language: str) -> str:
    """It is the dearest piece by far, so partners share it, and it is not drawn again as people tap on."""
    match, game = table.live
    side = None if view.seat is None else view.rules.side_of(view.seat)
    outcome = None if table.playing else table.outcome
    result = outcome and (
        match,
        outcome,
        tally_of(table),
        table.uncounted,
        table.occupancies,
        table.policy.runs_itself,
    )
    faces = tuple(
        [felt.Sitter(each.name, each.avatar, each.bot, photo=each.photo) for each in sitters_of(table)]
    )
    return _sheet(language, game, faces, side, result)


@cached(128)
def _sheet(
    game: engine.Match,
    sitters: tuple[felt.Sitter, ...],
    side: int | None,
    result: tuple[Match, verdicts.Outcome, tuple[Standing, ...], str, tuple[Player, ...], bool] | None,
) -> str:
    names = felt.names_of(page_language(), sitters).whole
    # A side has the number of its first seat.
    context: dict[str, Any] = {"deal": sheets.deal_sheet(game, names, side, sitters)}
    if result:
        match, outcome, tally, uncounted, occupancies, is_at_a_club = result
        context |= {
            "over": True,
            "is_at_a_club": is_at_a_club,
            "faces": [(game.rules.side_of(seat), sitter) for seat, sitter in enumerate(sitters)],
            "match": match,
            "tally": tally,
            "uncounted": uncounted and ClubResult.Uncounted(uncounted).label,
            **sheets.result_card(
                game, outcome, names, side, [(each.index, str(each)) for each in occupancies]
            ),
        }
    return fragments.render("table/sheet.html", **context)


def sheet_footer(table: Table, seat: Seat | None, watching: company.Watching | None, names: Names) -> str:
    readers = deadlines.still_reading(table) if table.playing and not table.is_solo else []
    return fragments.render(
        "table/sheet_footer.html",
        table=table,
        seat=seat,
        watching=watching,
        line=company.line_of(table),
        is_short=table.free_indexes or table.holders.away,
        is_host=seat and table.policy.may_host(seat.user_id),
        awaited=[names.in_list[reader.index] for reader in readers],
        until=table.match and table.match.due_at and milliseconds(table.match.due_at),
        keen=[other.name for other in table.holders if other.ready],
    )
