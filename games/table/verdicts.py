"""A match's one result: how it ended, and each seat's place, win and absence. All else only reads it."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from itertools import permutations
from typing import NamedTuple

from django.utils.translation import gettext as _

from games import engine
from games.models import Match, Player, Result
from games.models.match import DECIDED, Absence

Ending, RatingRule = Match.Ending, Result.RatingRule

_WENT = frozenset({Absence.LEFT, Absence.AWAY, Absence.GONE})
_PLAIN_ENDINGS = {"in_progress": Ending.NONE, "finished": Ending.PLAYED_OUT, "dissolved": Ending.DISSOLVED}


class Verdict(NamedTuple):
    """Each is stored as the column of that name in a `Result`."""

    place: int
    absence: str = ""
    by_bot: bool = False
    rating_rule: str = RatingRule.BY_PLACE
    rating_after: int | None = None
    rating_change: int | None = None
    won: bool = False


class Outcome(NamedTuple):
    ending: str
    seats: tuple[Verdict, ...]


class Contradiction(Exception):
    """Holds the reason, in the reader's language."""


def outcome_of(match: Match, game: engine.Match, players: Sequence[Player]) -> Outcome:
    """As it is stored, or else as it would be now. `players` are the last occupants of the seats."""
    stored = tuple(map(Verdict._make, match.results.values_list(*Verdict._fields)))
    return Outcome(match.ending, stored) if stored else decide(match, game, players)


def decide(match: Match, game: engine.Match, players: Sequence[Player]) -> Outcome:
    totals = game.report()["total"]
    sides = [[each for each in players if game.rules.side_of(each.index) == at] for at in range(len(totals))]
    gone = _abandoned(sides) if match.rated and match.ending != Ending.CALLED_OFF else {}
    never_came = [_never_came(side) for side in sides]
    # Whoever stayed comes before whoever went, and of those the first to go comes last.
    places = _places(
        [
            (2, 0.0) if never_came[at] else (1, -gone[at].timestamp()) if at in gone else (0, -total)
            for at, total in enumerate(totals)
        ]
    )
    verdicts = []
    for player in players:
        side = game.rules.side_of(player.index)
        absence = player.absence if side in gone or player.absence == Absence.NO_SHOW else ""
        is_ahead = all(totals[side] > total for at, total in enumerate(totals) if at != side)
        if side in gone and not absence and is_ahead:
            rule = RatingRule.SPARED
        else:
            rule = RatingRule.NO_GAIN if absence or player.by_bot else RatingRule.BY_PLACE
        verdicts.append(Verdict(places[side], absence, player.by_bot, rule))
    return _outcome(match.ending, verdicts, nobody_came=all(never_came))


def as_recorded(game: engine.Match, ending: str = "", claimed: Sequence[Verdict] | None = None) -> Outcome:
    """What a record says, if its moves allow it. With nothing claimed, the totals decide."""
    rules, totals = game.rules, game.report()["total"]
    if not (game.status == Match.Status.DISSOLVED and ending in (Ending.CALLED_OFF, Ending.LAPSED)):
        ending = _PLAIN_ENDINGS[game.status]
    if claimed is None:
        places = _places([(0, -total) for total in totals])
        return _outcome(
            ending, [Verdict(places[rules.side_of(seat)]) for seat in range(rules.players)], False
        )
    if not ending:
        raise Contradiction(_("It has results, but its moves do not end the match."))
    if len(claimed) != rules.players:
        raise Contradiction(_("It does not have one result for each seat."))
    sides = [claimed[side :: rules.sides] for side in range(rules.sides)]
    _check_places(sides, totals)
    nobody_came = all(Absence.NO_SHOW in {each.absence for each in side} for side in sides)
    return _outcome(ending, claimed, nobody_came and all(each.place == 1 for each in claimed))


def _outcome(ending: str, verdicts: Sequence[Verdict], nobody_came: bool) -> Outcome:
    """The one place where a win is decided."""
    if ending == Ending.PLAYED_OUT and nobody_came:
        ending = Ending.UNATTENDED
    elif ending == Ending.DISSOLVED and any(each.absence in _WENT for each in verdicts):
        ending = Ending.ABANDONED
    return Outcome(
        ending, tuple(each._replace(won=ending in DECIDED and each.place == 1) for each in verdicts)
    )


def _places(orders: Sequence[tuple[int, float]]) -> list[int]:
    return [1 + sum(other < order for other in orders) for order in orders]


def _check_places(sides: Sequence[Sequence[Verdict]], totals: Sequence[int]) -> None:
    """A record does not say who of several went first, nor whether a no-show's partner was a bot."""
    places = [side[0].place for side in sides]
    if places != _places([(0, place) for place in places]) or any(s[0].place != s[-1].place for s in sides):
        raise Contradiction(_("Its places are not a ranking of the sides."))
    absences = [{each.absence for each in side} for side in sides]
    for one, other in permutations(range(len(sides)), 2):
        if absences[other] != {""} or places[other] < places[one]:
            continue
        if absences[one] & _WENT or absences[one] == {Absence.NO_SHOW}:
            raise Contradiction(_("A side that was absent is not placed below one that stayed."))
        if totals[one] < totals[other] or (totals[one] == totals[other]) != (places[one] == places[other]):
            facts = {"place": places[one], "total": totals[one], "next": places[other], "its": totals[other]}
            words = _("It gives place %(place)d to a total of %(total)d, and place %(next)d to %(its)d.")
            raise Contradiction(words % facts)


def _abandoned(sides: list[list[Player]]) -> dict[int, datetime]:
    """When each side lost its first player. The last side to go had nobody left to abandon."""
    moments = [[player.abandoned_at for player in side if player.abandoned_at] for side in sides]
    gone = {at: min(own) for at, own in enumerate(moments) if own}
    if len(gone) < len(sides):
        return gone
    return {at: moment for at, moment in gone.items() if moment < max(gone.values())}


def _never_came(side: list[Player]) -> bool:
    return {player.absence for player in side if not player.bot} == {Absence.NO_SHOW}


def results_of(match: Match, game: engine.Match, players: Sequence[Player], outcome: Outcome) -> list[Result]:
    """Not saved yet."""
    report, side_of = game.report(), game.rules.side_of
    return [
        Result(
            match_id=match.pk,
            side=side_of(player.index),
            **verdict._asdict(),
            **{name: getattr(player, name) for name in ("index", "kind", "user_id", "bot", "name", "avatar")},
            **{
                name: report[name][side_of(player.index)]
                for name in ("score", "bonus", "end_reward", "total")
            },
        )
        for player, verdict in zip(players, outcome.seats, strict=True)
    ]


def note_on(name: str, verdict: Verdict | Result) -> str:
    if verdict.absence:
        return _("%(name)s %(absence)s") % {"name": name, "absence": Absence(verdict.absence).label}
    return _("a bot made most of %s's moves") % name if verdict.by_bot else ""


def notes_on(results: Iterable[Result]) -> str:
    return _(", ").join(filter(None, (note_on(result.name, result) for result in results)))
