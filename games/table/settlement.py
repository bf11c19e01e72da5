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
from .store.reading import read_tally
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
        decided = verdicts.decide(match, deals[-1], players)
        match.ending = verdicts.ending_of(match, decided)
        Result.objects.bulk_create(_results(match, deals, players, decided))
        match.save(update_fields=["due", "due_at", "settled_at", "ending"])
        table.tally = read_tally(table.room.pk)
        match_settled.send(Match, match=Match.objects.get(pk=match_id), deals=deals)
    logger.info("Match settled", extra={"match": match_id, "room": table.room.pk, "status": match.status})


def _results(
    match: Match, deals: list[engine.Match], players: Sequence[Player], decided: Sequence[verdicts.Verdict]
) -> list[Result]:
    game = deals[-1]
    if game.status != match.status:
        raise ValueError(f"the match is stored as {match.status}, but its log leaves it {game.status}")
    report = game.report()
    tricks = [trick for deal in deals for trick in deal.view(None).tricks if trick.bonus]
    bonuses = [
        (trick.winner, play.shape) for trick in tricks for _seat, play in paid_moves(game.rules, trick)
    ]
    results = []
    for player, verdict in zip(players, decided, strict=True):
        side = game.rules.side_of(player.index)
        results.append(
            Result(
                match_id=match.pk,
                side=side,
                **{name: getattr(verdict, name) for name in ("place", "absence", "by_bot", "rating_rule")},
                bonus_shapes=Counter(shape for winner, shape in bonuses if winner == player.index),
                **{
                    name: getattr(player, name)
                    for name in ("index", "kind", "user_id", "bot", "name", "avatar")
                },
                **{name: report[name][side] for name in ("score", "bonus", "end_reward", "total")},
            )
        )
    return results
