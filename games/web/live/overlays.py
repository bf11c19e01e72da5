"""What lies over the felt: the menu, a vote or a pause, and the score sheet."""

from django.utils import translation

from games.engine import View
from games.models import Seat, Vote
from games.table import Table, deadlines, votes
from games.web import fragments, sheets

from .viewing import Viewer, milliseconds, tally_of, watchers_of


def menu_actions(table: Table, viewer: Viewer, seat: Seat | None, names: tuple[str, ...]) -> str:
    absent = [other for other in table.seats if other.away_since] if table.playing else []
    if absent and seat:
        absent = [other for other in absent if other is not seat and votes.can_vote_autoplay(table, other)]
    elif absent:
        absent = votes.claimable_seats(table)
    return fragments.cached(
        "table/menu_actions.html",
        viewer.language,
        number=table.room.number,
        playing=table.playing,
        seated=seat is not None,
        autoplay=bool(seat and seat.autoplay),
        rated=table.live()[0].rated,
        alone=len(table.people) == 1 and not table.room.arranged,
        absent=tuple([(other.index, names[other.index]) for other in absent]),
        watchers=watchers_of(table),
    )


def banner(table: Table, seat: Seat | None, names: tuple[str, ...], language: str) -> str:
    vote: Vote | None = table.vote
    if vote is None:
        return fragments.cached("table/paused.html", language, seated=seat is not None)
    awaited = [voter for voter in votes.voters(table, vote) if voter.index not in vote.agreed]
    return fragments.render(
        "table/vote.html",
        language,
        vote=vote,
        target="" if vote.target is None else names[vote.target],
        awaited=[voter.name for voter in awaited],
        asks_me=seat in awaited,
        seated=seat is not None,
        silence_agrees=votes.silence_agrees(table, vote),
        until=milliseconds(vote.expires_at),
    )


def sheet(table: Table, view: View, names: tuple[str, ...], language: str) -> str:
    match, game = table.live()
    with translation.override(language):
        return fragments.render(
            "table/sheet.html",
            language,
            match=match,
            over=not table.playing,
            deal=sheets.deal_sheet(game, names, view.seat),
            **sheets.outcome(game, names, view.seat),
            tally=tally_of(table),
        )


def sheet_footer(table: Table, seat: Seat | None, language: str) -> str:
    return fragments.render(
        "table/sheet_footer.html",
        language,
        table=table,
        seat=seat,
        awaited=[other.name for other in deadlines.still_reading(table)],
        until=table.match and table.match.due_at and milliseconds(table.match.due_at),
        keen=[other.name for other in table.people if other.ready],
    )
