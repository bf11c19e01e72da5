"""What the end of this deal is worth to the match: the score, the cap and the end reward all count."""

from collections.abc import Sequence
from math import exp, inf, sqrt
from operator import add

from games.engine import View
from games.engine.scoring import end_rewards

from .endings import lead_of

# These are round figures from self-play, and go by the number of players.
_SWING = {
    "three_decks": {2: 240, 3: 350, 4: 370},
    "four_decks": {2: 210, 3: 185, 4: 370},
    "happy_xi": {2: 350, 3: 320, 4: 525},
}
"""The standard deviation of one side's lead over another in one deal."""
_WIDER_WITH_BOTH_BONUSES = 1.3
"""In `happy_xi`, where 筒子 pay as well as 喜."""
_PACE = {2: 110, 3: 120, 4: 230}
"""About how much the highest score grows in a deal."""
_LOGISTIC_SCALE = 1.7
_POINTS_SHARE = 0.25
"""Points count a little for their own sake, so that a decided match is still played well."""


class Outlook:
    """Worths are in points: in an even match, a point of lead is worth about 1."""

    def __init__(self, view: View) -> None:
        assert view.seat is not None
        self._view, self._rules = view, view.rules
        self._side = view.rules.side_of(view.seat)
        self._lead = lead_of(self._side)
        deals = max(1, self._deals_after(view.score))
        self._prize = 4 * (1 - _POINTS_SHARE) * self._doubt(deals)
        # About half of this deal's swing is still to come.
        self._doubt_now = self._doubt(deals - 0.5)
        self._prospects_now = self._prospects(view.score, view.bonus, self._doubt_now)

    def of_end(self, score: Sequence[int], bonus: Sequence[int]) -> float:
        """If the deal ends with each side adding this score and bonus."""
        view, rules = self._view, self._rules
        scores, bonuses = [*map(add, view.score, score)], [*map(add, view.bonus, bonus)]
        if rules.ends_match(view.deal_number, scores):
            totals = [*map(sum, zip(scores, bonuses, end_rewards(rules, scores, bonuses), strict=True))]
            chance = (totals[self._side] == max(totals)) / totals.count(max(totals))
        else:
            doubt = self._doubt(max(1, self._deals_after(scores)))
            chance = _shares(self._prospects(scores, bonuses, doubt), doubt)[self._side]
        return _POINTS_SHARE * self._lead(score, bonus) + self._prize * chance

    def of_estimate(self, leads: Sequence[float]) -> float:
        """If each side is expected to gain this much on the others' mean, in the rest of the deal."""
        scale = 1 - 1 / len(leads)
        totals = [now + scale * lead for now, lead in zip(self._prospects_now, leads, strict=True)]
        return _POINTS_SHARE * leads[self._side] + self._prize * _shares(totals, self._doubt_now)[self._side]

    def _prospects(self, scores: Sequence[int], bonuses: Sequence[int], doubt: float) -> list[float]:
        """Each side's total, with its likely share of the end reward."""
        rewards = [self._rules.end_reward * share for share in _shares(scores, doubt)]
        return [*map(sum, zip(scores, bonuses, rewards, strict=True))]

    def _deals_after(self, scores: Sequence[int]) -> float:
        rules = self._rules
        to_cap = inf if rules.cap is None else (rules.cap - max(scores)) / _PACE[rules.players] + 0.5
        return min(to_cap, inf if rules.max_deals is None else rules.max_deals - self._view.deal_number)

    def _doubt(self, deals: float) -> float:
        rules = self._rules
        widening = _WIDER_WITH_BOTH_BONUSES if rules.mode == "happy_xi" and rules.pays_tongzi else 1
        return _SWING[rules.mode][rules.players] * widening * sqrt(deals) / _LOGISTIC_SCALE


def _shares(points: Sequence[float], doubt: float) -> list[float]:
    """Each side's chance of ending with the most."""
    most = max(points)
    weights = [exp((each - most) / doubt) for each in points]
    whole = sum(weights)
    return [weight / whole for weight in weights]
