"""Means with 95% intervals. The matches of a rotation share their cards, so a rotation is one sample."""

from collections.abc import Sequence
from math import sqrt
from typing import NamedTuple

from .contest import Outcome

_Z = 1.96
_STUDENT = (12.71, 4.30, 3.18, 2.78, 2.57)
"""Student's t for 1 to 5 degrees of freedom. From there on, one term of its expansion is close enough."""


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
