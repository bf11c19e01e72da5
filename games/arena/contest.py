"""Playing one bot against another on the same deals, from every side of the table."""

import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, partial
from math import sqrt
from random import Random
from typing import NamedTuple

from games.bots import LEVELS, SPARRING, choose, outside
from games.bots.levels import Bot
from games.engine import IllegalMove, Match, Rules, format_cards

from .faults import Log, why_not_cards

_Z = 1.96
_STUDENT = (12.71, 4.30, 3.18, 2.78, 2.57)
"""Student's t for 1 to 5 degrees of freedom. From there on, one term of its expansion is close enough."""


@cache
def bot_named(name: str) -> Bot:
    """One of ours, or `module:function`. Raises ValueError."""
    if name in LEVELS + SPARRING:
        return partial(choose, name)
    if ":" not in name:
        ours = ", ".join(LEVELS + SPARRING)
        raise ValueError(f"there is no bot {name!r}; choose from {ours}, or give your own as module:function")
    return outside.load(name)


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
        self.merge(CpuUse(1, seconds, seconds))

    def merge(self, other: "CpuUse") -> None:
        self.decisions += other.decisions
        self.total += other.total
        self.worst = max(self.worst, other.worst)


@dataclass
class Contest:
    """The challenger takes one side, and the opponent all the others. Each is a name or `module:function`."""

    rules: Rules
    challenger: str
    opponent: str
    seed: int
    cpu: dict[str, CpuUse] = field(default_factory=dict)
    """By bot."""

    def warm_up(self) -> None:
        """Let each bot load what it needs, which is no part of a decision's cost."""
        view = Match.new(self.rules).deal(self.rules.cut(self.rules.deck)).view(0)
        for bot in map(bot_named, (self.challenger, self.opponent)):
            # A fault is reported from a real match, which has a record.
            with suppress(Exception, SystemExit):
                bot(view, Random(0))

    def rotation(self, number: int) -> Outcome:
        """One match from each side, on the same deals and with the same first leader. Raises BotFault."""
        outcomes = [self._match(number, side) for side in range(self.rules.sides)]
        return Outcome._make(map(sum, zip(*outcomes, strict=True)))

    def _match(self, number: int, side: int) -> Outcome:
        rules = self.rules
        key = f"{self.seed} {rules.mode} {rules.players} {number}"
        shuffler = Random(key)
        dice = [Random(f"{key} {seat}") for seat in range(rules.players)]
        match = Match.new(rules, number % rules.players)
        bots = [
            self.challenger if rules.side_of(seat) == side else self.opponent for seat in range(rules.players)
        ]
        log = Log(match, bots)
        while match.status == "in_progress":
            hands = list(rules.cut(shuffler.sample(rules.deck, len(rules.deck))))
            log.deal(hands)
            match = match.deal(hands)
            while (seat := match.to_move) is not None:
                match = self._turn(match, seat, bots[seat], dice[seat], log)

        totals = match.report()["total"]
        deals = [
            [sum(parts) for parts in zip(deal.card_points, deal.place_points, deal.bonus, strict=True)]
            for deal in match.deal_scores
        ]
        lead = sum(deal[side] - (sum(deal) - deal[side]) / (rules.sides - 1) for deal in deals)
        return Outcome(1, _win(totals, side), len(deals), sum(_win(deal, side) for deal in deals), lead)

    def _turn(self, match: Match, seat: int, name: str, rng: Random, log: Log) -> Match:
        bot, view = bot_named(name), match.view(seat)
        fault = partial(log.fault, view, rng.getstate())
        started = time.process_time()
        try:
            answer = bot(view, rng)
        except (Exception, SystemExit) as error:
            raise fault(outside.traceback_of(error)) from error
        self.cpu.setdefault(name, CpuUse()).add(time.process_time() - started)
        if complaint := why_not_cards(answer):
            raise fault(complaint)
        cards = tuple(answer)
        try:
            match = match.play(seat, cards)
        except IllegalMove as refusal:
            move = f"played {format_cards(cards)}" if cards else "passed"
            raise fault(f"It {move}, but {refusal}.", cards) from None
        log.move(cards)
        return match


def _win(points: list[int], side: int) -> float:
    return 1 / points.count(max(points)) if points[side] == max(points) else 0


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


class Summary(NamedTuple):
    matches: int
    deals: int
    match_wins: Estimate
    deal_wins: Estimate
    lead_a_deal: Estimate

    @classmethod
    def of(cls, rotations: Sequence[Outcome]) -> "Summary":
        """Needs at least two rotations."""
        matches, match_wins, deals, deal_wins, leads = zip(*rotations, strict=True)
        lead, error = _ratio(leads, deals)
        margin = _student(len(rotations) - 1) * error
        spread = Estimate(lead, lead - margin, lead + margin)
        return cls(sum(matches), sum(deals), _share(match_wins, matches), _share(deal_wins, deals), spread)


def _ratio(amounts: Sequence[float], counts: Sequence[int]) -> tuple[float, float]:
    """The overall amount a count, and its standard error."""
    ratio, samples = sum(amounts) / sum(counts), len(counts)
    scatter = sum((amount - ratio * count) ** 2 for amount, count in zip(amounts, counts, strict=True))
    return ratio, sqrt(scatter * samples / (samples - 1)) / sum(counts)


def _share(wins: Sequence[float], counts: Sequence[int]) -> Estimate:
    """Wilson's interval, for as many independent trials as would scatter as much as the rotations do."""
    share, error = _ratio(wins, counts)
    trials = share * (1 - share) / error**2 if error > 1e-9 else sum(counts)
    z = _student(len(counts) - 1)
    pull = z * z / trials
    centre = (share + pull / 2) / (1 + pull)
    margin = z * sqrt(share * (1 - share) / trials + pull / trials / 4) / (1 + pull)
    return Estimate(share, max(0, centre - margin), min(1, centre + margin))


def _student(freedom: int) -> float:
    return _STUDENT[freedom - 1] if freedom <= len(_STUDENT) else _Z + 2.37 / (freedom - 1)
