"""Each seat's place in a match that has ended, and why. Settlement stores this, and all else reads that."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import NamedTuple

from django.utils.translation import gettext as _

from games import engine
from games.models import Match, Player, Result
from games.models.match import Absence

Ending, RatingRule = Match.Ending, Result.RatingRule


class Verdict(NamedTuple):
    place: int
    won: bool
    absence: str = ""
    by_bot: bool = False
    rating_rule: str = RatingRule.BY_PLACE

    @classmethod
    def stored(cls, match: Match, result: Result) -> "Verdict":
        won = match.is_decided and result.place == 1
        return cls(result.place, won, result.absence, result.by_bot, result.rating_rule)


def by_totals(game: engine.Match) -> tuple[Verdict, ...]:
    """For a match of which only the cards are known, or one that is still in play."""
    totals = game.report()["total"]
    places = [1 + sum(other > total for other in totals) for total in totals]
    seats = (places[game.rules.side_of(seat)] for seat in range(game.rules.players))
    return tuple(Verdict(place, place == 1 and game.status == Match.Status.FINISHED) for place in seats)


def decide(match: Match, game: engine.Match, players: Sequence[Player]) -> tuple[Verdict, ...]:
    """`players` are the last occupants of the seats."""
    totals = game.report()["total"]
    sides = [[each for each in players if game.rules.side_of(each.index) == at] for at in range(len(totals))]
    gone = _abandoned(sides) if match.rated and match.ending != Match.Ending.CALLED_OFF else {}
    never_came = [_never_came(side) for side in sides]
    # Whoever stayed comes before whoever went, and of those the first to go comes last.
    orders = [
        (2, 0.0) if never_came[at] else (1, -gone[at].timestamp()) if at in gone else (0, -total)
        for at, total in enumerate(totals)
    ]
    is_decided = (game.status == Match.Status.FINISHED or bool(gone)) and not all(never_came)
    verdicts = []
    for player in players:
        side = game.rules.side_of(player.index)
        place = 1 + sum(order < orders[side] for order in orders)
        absence = player.absence if side in gone or player.absence == Absence.NO_SHOW else ""
        is_ahead = all(totals[side] > total for at, total in enumerate(totals) if at != side)
        if side in gone and not absence and is_ahead:
            rule = RatingRule.SPARED
        else:
            rule = RatingRule.NO_GAIN if absence or player.by_bot else RatingRule.BY_PLACE
        verdicts.append(Verdict(place, is_decided and place == 1, absence, player.by_bot, rule))
    return tuple(verdicts)


def ending_of(match: Match, decided: Sequence[Verdict]) -> str:
    """Whether somebody has won tells apart the two endings that the table could not."""
    has_winner = any(verdict.won for verdict in decided)
    if match.ending == Ending.PLAYED_OUT and not has_winner:
        return Ending.UNATTENDED
    return Ending.ABANDONED if match.ending == Ending.DISSOLVED and has_winner else match.ending


def _abandoned(sides: list[list[Player]]) -> dict[int, datetime]:
    """When each side lost its first player. The last side to go had nobody left to abandon."""
    moments = [[player.abandoned_at for player in side if player.abandoned_at] for side in sides]
    gone = {at: min(own) for at, own in enumerate(moments) if own}
    if len(gone) < len(sides):
        return gone
    return {at: moment for at, moment in gone.items() if moment < max(gone.values())}


def _never_came(side: list[Player]) -> bool:
    return {player.absence for player in side if not player.bot} == {Absence.NO_SHOW}


def note_on(name: str, verdict: Verdict | Result) -> str:
    if verdict.absence:
        return _("%(name)s %(absence)s") % {"name": name, "absence": Absence(verdict.absence).label}
    return _("a bot made most of %s's moves") % name if verdict.by_bot else ""


def notes_on(results: Iterable[Result]) -> str:
    return _(", ").join(filter(None, (note_on(result.name, result) for result in results)))
