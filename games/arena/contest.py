"""Playing one bot against another on the same deals, from every side of the table."""

import time
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

from games.bots import choose
from games.engine import Cards, Match, Rules, View


class Outcome(NamedTuple):
    """The challenger's results, summed over the matches of one rotation. A shared first place is split."""

    matches: int
    match_wins: float
    deals: int
    deal_wins: float
    """Deals in which it earned most, bonuses included."""
    lead: float
    """Its points less the other sides' mean, bonuses included."""


@dataclass
class CpuUse:
    """Seconds of this process's CPU time."""

    decisions: int = 0
    total: float = 0
    worst: float = 0

    def add(self, seconds: float) -> None:
        self.decisions += 1
        self.total += seconds
        self.worst = max(self.worst, seconds)


@dataclass
class Contest:
    """The challenger takes one side, and the opponent all the others."""

    rules: Rules
    challenger: str
    opponent: str
    seed: int
    cpu: dict[str, CpuUse] = field(default_factory=dict)
    """By bot."""

    def warm_up(self) -> None:
        """Let each bot load what it needs, which is no part of a decision's cost."""
        view = Match.new(self.rules).deal(self.rules.cut(self.rules.deck)).view(0)
        for bot in (self.challenger, self.opponent):
            choose(bot, view, Random(0))

    def rotation(self, number: int) -> Outcome:
        """One match from each side, all on the same run of deals and with the same first leader."""
        outcomes = [self._match(number, side) for side in range(self.rules.sides)]
        return Outcome._make(map(sum, zip(*outcomes, strict=True)))

    def _match(self, number: int, side: int) -> Outcome:
        rules = self.rules
        key = f"{self.seed} {rules.mode} {rules.players} {number}"
        shuffler = Random(key)
        dice = [Random(f"{key} {seat}") for seat in range(rules.players)]
        match = Match.new(rules, number % rules.players)
        while match.status == "in_progress":
            match = match.deal(rules.cut(shuffler.sample(rules.deck, len(rules.deck))))
            while (seat := match.to_move) is not None:
                bot = self.challenger if rules.side_of(seat) == side else self.opponent
                match = match.play(seat, self._decide(bot, match.view(seat), dice[seat]))

        totals = match.report()["total"]
        deals = [
            [sum(parts) for parts in zip(deal.card_points, deal.place_points, deal.bonus, strict=True)]
            for deal in match.deal_scores
        ]
        lead = sum(deal[side] - (sum(deal) - deal[side]) / (rules.sides - 1) for deal in deals)
        return Outcome(1, _win(totals, side), len(deals), sum(_win(deal, side) for deal in deals), lead)

    def _decide(self, bot: str, view: View, rng: Random) -> Cards:
        started = time.process_time()
        cards = choose(bot, view, rng)
        self.cpu.setdefault(bot, CpuUse()).add(time.process_time() - started)
        return cards


def _win(points: list[int], side: int) -> float:
    return 1 / points.count(max(points)) if points[side] == max(points) else 0
