"""The one judge of moves. The coach, reviews, retries and 问高手 all ask it, and so they agree.

It sees only a seat's view, and the same view always gets the same answers. It loads NumPy and takes tenths
of a second, so it runs in a child process: see `asking.py`.
"""

import zlib
from collections import Counter
from functools import cached_property
from random import Random
from statistics import fmean, stdev

from games.bots import hard, heuristic, players
from games.bots.advice import advised_moves
from games.engine import Cards, Match, View
from games.engine.deal import Deal

from . import thumb
from .mistakes import mistake_in
from .opinions import Appraisal, Counsel, Line, Proof, Worth

# Every move is played on over the first guesses, and over the rest only if it may matter.
_FIRST_GUESSES, _FURTHER_GUESSES = 40, 160
_STILL_WORTH_A_LOOK = 8
"""Points by which the first guesses may fall short of a proof."""
_OF_A_DIFFERENCE = Proof(5, 2)
_OF_A_SUBTLE_MISTAKE = Proof(20, 3)
_OF_A_GOOD_MOVE = Proof(30, 3)
_MOST_RIVALS, _MOST_LISTED = 3, 4
_LINES_TRIED, _LONGEST_LINE = 9, 5


class Judge:
    def __init__(self, view: View) -> None:
        # From what its seat can see of this deal, which is the same at the table and in a replay.
        self._view, self._seed = view, zlib.crc32(bytes([*view.hand, 255, *view.played, *view.hand_sizes]))
        self._values: dict[tuple[Cards, bool], list[float]] = {}

    @cached_property
    def counsel(self) -> Counsel:
        """`hard`'s move, unless another is proven better. To break a rule of thumb, it too needs proof."""
        view, best = self._view, _sorted(hard.choose(self._view, Random(self._seed)))
        for rival in self._rivals[:_MOST_RIVALS]:
            if self.proven_gain(rival, best):
                best = rival
        usual = [cards for cards in self._known if not thumb.broken_by(view, cards)][:_MOST_RIVALS]
        if not (usual and thumb.broken_by(view, best)):
            return Counsel(best)
        instead = max(usual, key=lambda cards: fmean(self._values_of(cards, False)))
        gain = self.proven_gain(best, instead)
        return Counsel(best, instead, gain) if gain else Counsel(instead)

    def proven_gain(self, better: Cards, worse: Cards, proof: Proof = _OF_A_DIFFERENCE) -> int:
        """In points, over the rest of the deal. 0 if the playouts don't prove it."""
        if thumb.are_alike(self._view, better, worse):
            return 0
        gains = self._gains(better, worse, False)
        if fmean(gains) < proof.points - _STILL_WORTH_A_LOOK:
            return 0
        gains += self._gains(better, worse, True)
        noise = proof.standard_errors * stdev(gains) / len(gains) ** 0.5
        return round(fmean(gains)) if fmean(gains) >= max(proof.points, noise) else 0

    def appraise(self, played: Cards) -> Appraisal | None:
        """A mistake, beside the best move; or a good move, beside the most natural other; or neither."""
        view, best = self._view, self.counsel.cards
        if not thumb.are_alike(view, played, best):
            # Whoever knows the rule can see what is wrong, so the playouts need only agree.
            is_plain = thumb.broken_by(view, played) not in (None, thumb.broken_by(view, best))
            gain = self.proven_gain(best, played, _OF_A_DIFFERENCE if is_plain else _OF_A_SUBTLE_MISTAKE)
            return Appraisal(best, gain, False, self._line_for(best, played)) if gain else None
        natural = next(
            (each for each in advised_moves(view) if not thumb.are_alike(view, each, played)), None
        )
        # Going out, or keeping to a rule of thumb, is no feat.
        if natural is None or len(played) == len(view.hand) or thumb.broken_by(view, natural):
            return None
        gain = self.proven_gain(played, natural, _OF_A_GOOD_MOVE)
        return Appraisal(natural, gain, True, self._line_for(played, natural)) if gain else None

    def ranking(self, played: Cards) -> list[Worth]:
        """The best move, then a few more and the one that was played, with what each loses."""
        view, best = self._view, self.counsel.cards
        others: list[Cards] = []
        for cards in [played, *self._known]:
            if not any(thumb.are_alike(view, cards, other) for other in (best, *others)):
                others.append(cards)
        losses = [Worth(cards, self.proven_gain(best, cards)) for cards in others[:_MOST_LISTED]]
        losses.sort(key=lambda worth: worth.loss)
        return [Worth(best, 0, self.line_after(best)), *losses]

    def line_after(self, cards: Cards) -> Line:
        """To the end of the trick, over a guess that gives it to whoever most often takes it."""
        lines = [self._played_on(cards, hands) for hands in self._first.hands()[:_LINES_TRIED]]
        on_top = [next((seat for seat, move in reversed(line) if move), None) for line in lines]
        return lines[on_top.index(Counter(on_top).most_common(1)[0][0])]

    def _line_for(self, better: Cards, worse: Cards) -> Line:
        return () if mistake_in(self._view, worse, better).is_telling else self.line_after(better)

    def _played_on(self, cards: Cards, hands: list[Cards]) -> Line:
        view, nothing = self._view, (0,) * self._view.rules.sides
        assert view.seat is not None
        trick = view.trick, view.to_beat, view.table_seat, view.finish_order, view.closing
        deal = Deal(
            view.rules,
            view.seat,
            tuple(map(_sorted, hands)),
            view.seat,
            nothing,
            nothing,
            view.tricks,
            *trick,
        )
        game, line = Match(view.rules, current=deal).play(view.seat, cards), [(view.seat, cards)]
        while (
            (seat := game.to_move) is not None
            and len(line) < _LONGEST_LINE
            and (seen := game.view(seat)).trick
        ):
            line.append((seat, hard.instinct(seen)))
            game = game.play(*line[-1])
        return tuple(line)

    @cached_property
    def _rivals(self) -> list[Cards]:
        favourite, *others = hard.candidates(self._view)
        return list(dict.fromkeys(map(_sorted, [favourite, players.normal(self._view), *others])))

    @cached_property
    def _known(self) -> list[Cards]:
        """With the plainer moves that the policy may not take seriously."""
        view = self._view
        plain = [*[()] * view.may_pass, *heuristic.sensible_plays(view, heuristic.NORMAL, ())]
        return list(dict.fromkeys([*self._rivals, *map(_sorted, plain), *advised_moves(view)]))

    @cached_property
    def _first(self) -> hard.Playouts:
        return hard.Playouts(self._view, _FIRST_GUESSES, self._seed)

    @cached_property
    def _further(self) -> hard.Playouts:
        return hard.Playouts(self._view, _FURTHER_GUESSES, self._seed + 1)

    def _values_of(self, cards: Cards, further: bool) -> list[float]:
        if (key := (_sorted(cards), further)) not in self._values:
            self._values[key] = (self._further if further else self._first).values_of(cards)
        return self._values[key]

    def _gains(self, better: Cards, worse: Cards, further: bool) -> list[float]:
        values = zip(self._values_of(better, further), self._values_of(worse, further), strict=True)
        return [one - other for one, other in values]


def _sorted(cards: Cards) -> Cards:
    return tuple(sorted(cards))
