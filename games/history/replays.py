"""A record that can be stepped through."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate

from games import engine
from games.engine.record import play_through
from games.models import Match

from .records import record_of

# Few matches are longer. The end of a deal is large, so a longer record replays each when asked.
MOST_ENDS_KEPT = 20


class Replay:
    """Takes a record that the referee accepts. Deals count from 1; a move number is how many were made."""

    def __init__(self, record: engine.Record) -> None:
        self.record = _compact(record)
        self.deal_count = len(record.deals)
        self._ends: dict[int, engine.Match] = {}
        last = None
        for deal, last in enumerate(record.ends(), 1):
            if self.deal_count <= MOST_ENDS_KEPT:
                self._ends[deal] = last
        self.scores = last.deal_scores if last else ()
        self.outcome = self._ends[self.deal_count] = record.outcome(last)

    def length(self, deal: int) -> int:
        return len(self.record.deals[deal - 1].moves)

    def position(self, deal: int, move: int) -> engine.Match:
        record, recorded = self.record, self.record.deals[deal - 1]
        game = engine.Match(record.rules, record.first_leader, self.scores[: deal - 1]).deal(recorded.hands)
        return play_through(game, recorded.moves[:move])

    def positions(self, deal: int) -> Iterator[engine.Match]:
        """From the cards as they were dealt, to the deal's last move."""
        game = self.position(deal, 0)
        yield game
        for cards in self.record.deals[deal - 1].moves:
            yield (game := play_through(game, [cards]))

    def decision(self, deal: int, move: int) -> tuple[engine.View, engine.Cards]:
        """What the seat to move saw there, and what it played."""
        game = self.position(deal, move)
        return game.view(game.to_move), self.record.deals[deal - 1].moves[move]

    def end(self, deal: int) -> engine.Match:
        return self._ends.get(deal) or self.position(deal, self.length(deal))

    def tricks(self, deal: int) -> list[tuple[int, engine.Trick]]:
        """Each with the move that ended it."""
        tricks = self.end(deal).view(None).tricks
        return list(zip(accumulate(len(trick.moves) for trick in tricks), tricks, strict=True))

    def up_to(self, deal: int, move: int) -> engine.Record:
        *earlier, last = self.record.deals[:deal]
        return self.record._replace(deals=(*earlier, last._replace(moves=last.moves[:move])), dissolved=False)


def _compact(record: engine.Record) -> engine.Record:
    """With one object for all the moves that are alike."""
    alike: dict[engine.Cards, engine.Cards] = {}
    deals = (
        deal._replace(moves=tuple(alike.setdefault(cards, cards) for cards in deal.moves))
        for deal in record.deals
    )
    return record._replace(deals=tuple(deals))


def replay_of(match: Match) -> Replay:
    return _replay_at(match, match.key, match.version, match.undos, match.deal_number, match.status)


@lru_cache(maxsize=32)
def _replay_at(match: Match, *stamp: object) -> Replay:
    return Replay(engine.Record.read(record_of(match)))
