"""What lies over the felt: the menu, a vote or a pause, and the score sheet."""

from functools import lru_cache
from typing import Any, NamedTuple

from django.utils import translation

from games import engine
from games.engine import View
from games.models import Match, Seat, Vote
from games.table import Table, deadlines, verdicts, votes
from games.table.state import Standing

from . import fragments, sheets, short_names
from .viewing import milliseconds, tally_of, watchers_of

_LISTED_EMS = 4


class Menu(NamedTuple):
    """All that the menu needs to know of a table."""

    number: str
    knocking: str
    playing: bool
    paused: bool
    rated: bool
    may_end: bool
    alone: bool
    solo: bool
    coach: str
    coached: bool
    abandoned: list[int]
    """The seats that have been away for too long, and come back."""
    watchers: tuple[str, ...]
    may_get_a_bot: list[int]
    may_be_claimed: list[int]
    voting: bool
    asked: list[tuple[int, str]]
    """Each seat that has used up its request of a kind, for this deal."""

    @classmethod
    def of(cls, table: Table) -> "Menu":
        absent = [seat for seat in table.seats if seat.is_away] if table.playing else []
        return cls(
            table.room.number,
            table.room.knocking,
            table.playing,
            table.live.match.paused,
            table.live.match.rated,
            table.policy.players_may_end,
            len(table.holders.people) == 1 and table.policy.players_may_end,
            table.is_solo,
            table.room.coach,
            table.live.match.coached,
            [seat.index for seat in table.seats if seat.abandoned_at],
            watchers_of(table),
            [seat.index for seat in absent if votes.can_vote_autoplay(table, seat)],
            [seat.index for seat in votes.claimable_seats(table)] if absent else [],
            table.vote is not None,
            [
                (seat.index, kind)
                for kind in ((Vote.Kind.PAUSE, Vote.Kind.DISSOLVE) if table.proposals else ())
                for seat in table.seats
                if votes.has_asked(table, seat.user_id, kind)
            ],
        )


def menu_actions(menu: Menu, seat: int | None, autoplay: bool, names: tuple[str, ...], language: str) -> str:
    absent = menu.may_be_claimed if seat is None else [other for other in menu.may_get_a_bot if other != seat]
    return fragments.cached(
        "table/menu_actions.html",
        language,
        number=menu.number,
        knocking=menu.knocking,
        playing=menu.playing,
        seated=seat is not None,
        autoplay=autoplay,
        paused=menu.paused,
        rated=menu.rated,
        may_end=menu.may_end,
        alone=menu.alone,
        solo=menu.solo,
        coach=menu.coach,
        coached=menu.coached,
        has_abandoned=menu.rated and seat in menu.abandoned,
        absent=tuple([(other, names[other]) for other in absent]),
        watchers=menu.watchers,
        voting=menu.voting,
        asked=tuple([kind for asker, kind in menu.asked if asker == seat]),
    )


def banner(table: Table, seat: Seat | None, names: tuple[str, ...], language: str) -> str:
    vote: Vote | None = table.vote
    if vote is None:
        return fragments.cached(
            "table/paused.html",
            language,
            seated=seat is not None,
            until=deadlines.pause_ends_at(table),
            lapses=table.policy.players_may_end,
        )
    short = short_names.fitted(names, _LISTED_EMS)
    awaited = [voter for voter in votes.voters(table, vote) if voter.index not in vote.agreed]
    return fragments.render(
        "table/vote.html",
        language,
        vote=vote,
        target="" if vote.target is None else short[vote.target],
        awaited=[short[voter.index] for voter in awaited],
        is_mine=seat is not None and seat.user_id == vote.proposer_id,
        asks_me=seat in awaited,
        seated=seat is not None,
        silence_agrees=votes.silence_agrees(table, vote),
        until=milliseconds(vote.expires_at),
    )


def sheet(table: Table, view: View, names: tuple[str, ...], language: str) -> str:
    """It is the dearest piece by far, so partners share it, and it is not drawn again as people tap on."""
    if view.to_move is not None:
        return ""
    match, game = table.live
    side = None if view.seat is None else view.rules.side_of(view.seat)
    result = None if table.playing else (match, tally_of(table), _verdicts(table))
    return _sheet(game, names, side, result, language)


def _verdicts(table: Table) -> tuple[verdicts.Verdict, ...]:
    """What settlement stores, which may come a moment after the sheet."""
    if "verdicts" not in table.memo:
        table.memo["verdicts"] = verdicts.decide(*table.live, table.players)
    return tuple(table.memo["verdicts"])


@lru_cache(maxsize=128)
def _sheet(
    game: engine.Match,
    names: tuple[str, ...],
    side: int | None,
    result: tuple[Match, tuple[Standing, ...], tuple[verdicts.Verdict, ...]] | None,
    language: str,
) -> str:
    # A side has the number of its first seat.
    with translation.override(language):
        context: dict[str, Any] = {"deal": sheets.deal_sheet(game, names, side)}
        if result:
            context |= {
                "over": True,
                "match": result[0],
                "tally": result[1],
                **sheets.outcome(game, result[2], names, side),
            }
        return fragments.render("table/sheet.html", language, **context)


def sheet_footer(
    table: Table, seat: Seat | None, in_line: bool | None, names: tuple[str, ...], language: str
) -> str:
    short = short_names.fitted(names, _LISTED_EMS)
    return fragments.render(
        "table/sheet_footer.html",
        language,
        table=table,
        seat=seat,
        in_line=in_line,
        is_short=table.free_indexes or table.holders.away,
        is_host=seat and table.policy.may_host(seat.user_id),
        awaited=[short[other.index] for other in deadlines.still_reading(table)]
        if table.playing and not table.is_solo
        else [],
        until=table.match and table.match.due_at and milliseconds(table.match.due_at),
        keen=[other.name for other in table.holders if other.ready],
    )
