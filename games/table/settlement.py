"""Writing the results of a match that has ended, exactly once."""

import logging
from collections import Counter
from collections.abc import Sequence

from games import engine
from games.engine.scoring import paid_moves
from games.models import Match, Player, Result
from games.refusals import Stale

from . import verdicts
from .signals import match_settled
from .store import reading
from .transaction import changing

logger = logging.getLogger(__name__)


def settle(match_id: int) -> None:
    ended = Match.objects.get(pk=match_id)
    if ended.due != Match.Due.SETTLE or ended.due_at is None:
        raise Stale
    # An ended match's log never changes, so the long part needs no lock.
    deals = reading.replay_deals(ended)
    with changing(ended.room_id, wait=False) as table:
        # A rematch may have begun already; then the match is no longer the table's own.
        match = table.match if table.match and table.match.pk == match_id else Match.objects.get(pk=match_id)
        if match.due != Match.Due.SETTLE:
            raise Stale
        match.due, match.due_at, match.settled_at = "", None, table.now
        players = reading.last_occupants(match.players.all())
        outcome = verdicts.decide(match, deals[-1], players)
        match.ending = outcome.ending
        Result.objects.bulk_create(_results(match, deals, players, outcome))
        match.save(update_fields=["due", "due_at", "settled_at", "ending"])
        match_settled.send(Match, match=Match.objects.get(pk=match_id), deals=deals)
        if table.match and not table.playing:
            reading.read_result(table)
    logger.info("Match settled", extra={"match": match_id, "room": table.room.pk, "status": match.status})


def _results(
    match: Match, deals: list[engine.Match], players: Sequence[Player], outcome: verdicts.Outcome
) -> list[Result]:
    game = deals[-1]
    if game.status != match.status:
        raise ValueError(f"the match is stored as {match.status}, but its log leaves it {game.status}")
    tricks = [trick for deal in deals for trick in deal.view(None).tricks if trick.bonus]
    bonuses = [
        (trick.winner, play.shape) for trick in tricks for _seat, play in paid_moves(game.rules, trick)
    ]
    results = verdicts.results_of(match, game, players, outcome)
    for result in results:
        result.bonus_shapes = Counter(shape for winner, shape in bonuses if winner == result.index)
    return results
