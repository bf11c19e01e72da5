"""A record that can be stepped through."""

from functools import lru_cache

from games import engine
from games.models import Match

from .records import record_of


class Replay:
    """Takes a record that the referee accepts. Deals count from 1; a move number is how many were made."""

    def __init__(self, record: engine.Record) -> None:
        self.record = record
        self._starts: list[engine.Match] = []
        self.ends: list[engine.Match] = []
        game = engine.Match.new(record.rules, record.first_leader)
        for number, deal in enumerate(record.deals, 1):
            self._starts.append(game.deal(deal.hands))
            game = self.position(number, len(deal.moves))
            self.ends.append(game)
        self.outcome = game.dissolve() if record.dissolved else game
        self.ends[-1:] = [self.outcome] if self.ends else []

    def length(self, deal: int) -> int:
        return len(self.record.deals[deal - 1].moves)

    def position(self, deal: int, move: int) -> engine.Match:
        game = self._starts[deal - 1]
        for cards in self.record.deals[deal - 1].moves[:move]:
            game = game.play(game.to_move or 0, cards)
        return game

    def trick_ends(self, deal: int) -> list[int]:
        ends = [0]
        for trick in self.ends[deal - 1].view(None).tricks:
            ends.append(ends[-1] + len(trick.moves))
        return ends[1:]

    def up_to(self, deal: int, move: int) -> engine.Record:
        *earlier, last = self.record.deals[:deal]
        return self.record._replace(deals=(*earlier, last._replace(moves=last.moves[:move])), dissolved=False)


def replay_of(match: Match) -> Replay:
    return _replay_at(match, match.key, match.version, match.deal_number, match.status)


@lru_cache(maxsize=32)
def _replay_at(match: Match, *stamp: object) -> Replay:
    return Replay(engine.Record.read(record_of(match)))
