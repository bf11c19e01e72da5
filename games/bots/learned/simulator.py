"""Many deals played in step, as arrays, for training and looking ahead. Tests hold it to the engine."""

from collections.abc import Sequence

import numpy as np

from games.engine import Rules
from games.engine.scoring import place_points

from .hand_features import HELD_BONUS
from .holdings import (
    BIG_STRENGTH,
    BONUS,
    CODES,
    HOLDINGS,
    RANK_COUNT,
    RANK_INDEX,
    RANK_POINTS,
    TOTAL,
    Array,
    Kind,
    empty_holding,
)
from .options import Options
from .positions import CHAIRS, FAMILIES, FAMILY_OF, NOBODY, Plays, Positions, Terms, terms_column

# Every deal has five seats. Those from the player count up stay empty, and seat 4 stands for nobody.
SEATS = 5
_SEAT_IN = np.full((5, 4, 4), NOBODY)
_CHAIR_OF = np.full((5, 4, SEATS), NOBODY)
_SHARE = np.zeros((5, SEATS, SEATS))
"""By player count: what a point for one seat is worth to each seat, which wants to lead the others' mean."""
for _players, _chairs in CHAIRS.items():
    _rules = Rules("three_decks", _players)
    for _seat in range(_players):
        for _step, _chair in enumerate(_chairs):
            _other = (_seat + _step) % _players
            _SEAT_IN[_players, _seat, _chair], _CHAIR_OF[_players, _seat, _other] = _other, _chair
            _allied = _rules.side_of(_seat) == _rules.side_of(_other)
            _SHARE[_players, _seat, _other] = 1 if _allied else -1 / (_rules.sides - 1)

_UNPLACED = 4
_SEAT_BITS = 1 << np.arange(SEATS)
_NEXT_HOLDER = np.array(
    [
        [
            next((other % 4 for other in range(seat + 1, seat + 4) if holders >> other % 4 & 1), seat)
            for seat in range(4)
        ]
        for holders in range(16)
    ]
)
"""By a bit mask of the seats that hold cards, and a seat: the next of them, or else that seat."""
_TOP_STRENGTH = BIG_STRENGTH.max(1)


class Simulator:
    def __init__(self, count: int) -> None:
        self.rows = np.arange(count)
        self._rules = np.empty(count, object)
        self._terms = np.zeros((count, len(Terms._fields)), int)
        self.terms = Terms(*self._terms.T)
        self.scheme, self.players = self.terms.scheme, self.terms.players
        self.closing, self.ended = np.ones((2, count), bool)
        self.to_move, self.table_seat, self.outs = np.zeros((3, count), int)
        self.trick_points, self.pooled_bonus = np.zeros((2, count), int)
        self.to_beat = Plays(*np.zeros((4, count), int))
        self.unplayed = np.zeros((count, RANK_COUNT), int)
        self.hands, self.played = np.zeros((2, count, SEATS, RANK_COUNT), int)
        self.sizes, self.place = np.zeros((2, count, SEATS), int)
        self.score, self.bonus = np.zeros((2, count, SEATS), int)
        """What each seat has earned since the row was set up. A side's first seat has its place points."""
        self.declined = np.zeros((count, SEATS, FAMILIES))

    def deal(self, row: int, rules: Rules, deck: Array, hands: Sequence[Array], leader: int) -> None:
        """Start a deal in one row. `deck` and `hands` hold the engine's card numbers."""
        empty = empty_holding(rules)
        self._rules[row], self._terms[row] = rules, terms_column(rules)
        for state in (
            self.closing,
            self.ended,
            self.outs,
            self.played,
            self.sizes,
            self.score,
            self.bonus,
            self.declined,
        ):
            state[row] = 0
        self.to_move[row], self.table_seat[row], self.place[row] = leader, NOBODY, _UNPLACED
        self.unplayed[row], self.hands[row] = empty + _holdings(deck), empty
        for seat, hand in enumerate(hands):
            self.hands[row, seat] += _holdings(hand)
            self.sizes[row, seat] = len(hand)

    @classmethod
    def around(cls, rules: Rules, position: Positions, out: list[int], hands: Array) -> "Simulator":
        """One position, with the mover at seat 0, in a row for each set of hands. `out` lists chairs."""
        simulator = cls(len(hands))
        chairs = list(CHAIRS[rules.players])
        seat_in = {chair: seat for seat, chair in enumerate(chairs)} | {NOBODY: NOBODY}
        simulator._rules[:], simulator._terms[:] = rules, terms_column(rules)
        for name in ("closing", "trick_points", "pooled_bonus"):
            getattr(simulator, name)[:] = getattr(position, name)
        for name in ("sizes", "played", "declined"):
            getattr(simulator, name)[:, : len(chairs)] = getattr(position, name)[:, chairs]
        for column, value in zip(simulator.to_beat, position.to_beat, strict=True):
            column[:] = value
        simulator.table_seat[:] = seat_in[int(position.table_chair[0])]
        simulator.unplayed[:] = position.unseen + position.hand % CODES
        simulator.hands[:, : len(chairs)] = hands[:, chairs]
        simulator.ended[:], simulator.outs[:], simulator.place[:] = False, len(out), _UNPLACED
        simulator.place[:, [seat_in[chair] for chair in out]] = range(len(out))
        return simulator

    def copy_of(self, rows: Array) -> "Simulator":
        """These deals, to be played on apart. A row may be named more than once."""
        copy = Simulator(len(rows))
        for name, state in vars(self).items():
            if isinstance(state, np.ndarray) and state is not self.rows:
                getattr(copy, name)[:] = state.take(rows, axis=0)
        copy.to_beat = self.to_beat.at(rows)
        return copy

    def seats(self) -> Array:
        """The seat in each chair, as the mover sees them."""
        seats: Array = _SEAT_IN[self.players, self.to_move]
        return seats

    def positions(self) -> Positions:
        chairs = self.rows[:, None], self.seats()
        hand = self.hands[self.rows, self.to_move]
        first_out = np.where(self.outs > 0, self.place.argmin(1), NOBODY)
        return Positions(
            terms=self.terms,
            hand=hand,
            unseen=self.unplayed - hand % CODES,
            sizes=self.sizes[chairs],
            played=self.played[chairs],
            declined=self.declined[chairs],
            to_beat=self.to_beat,
            table_chair=_CHAIR_OF[self.players, self.to_move, self.table_seat],
            trick_points=self.trick_points,
            pooled_bonus=self.pooled_bonus,
            first_out=_CHAIR_OF[self.players, self.to_move, first_out],
            closing=self.closing,
        )

    def standing(self) -> Array:
        """Each seat's lead over the other sides. Bonuses in hand or on the table count until lost."""
        index = (self.scheme[:, None, None] * RANK_COUNT + RANK_INDEX) * HOLDINGS + self.hands
        promised = HELD_BONUS.take(index).sum(2) * ~self.ended[:, None]
        promised[self.rows, self.table_seat] += self._trick_bonus(self.rows)
        lead: Array = np.einsum("tp,tps->ts", self.score + self.bonus + promised, _SHARE[self.players])
        return lead

    def top_strength(self, rows: Array, seats: Array) -> Array:
        """The strength of each seat's best bomb or better; 0 with none."""
        best: Array = (_TOP_STRENGTH[self.hands[rows, seats]] + 4 * RANK_INDEX).max(-1, initial=0)
        return best

    def play(self, moves: Options) -> None:
        """Make one move in each of the deals in `moves.row`."""
        self._note_refusals(moves.row, moves.play.strength, moves.play.kind == Kind.PASS)
        self._pass(moves.row[moves.play.kind == Kind.PASS])
        self._put_down(moves.at(moves.play.kind != Kind.PASS))

    def pass_where_outgunned(self) -> None:
        """Spare the network the turns of seats that can't beat the bomb or better on the table."""
        rows = self.rows
        while len(rows := rows[self._is_outgunned(rows)]):
            self._note_refusals(rows, 0 * rows, np.ones(len(rows), bool))
            self._pass(rows)

    def _is_outgunned(self, rows: Array) -> Array:
        to_beat = self.to_beat.strength[rows]
        outgunned: Array = (to_beat > 0) & (self.top_strength(rows, self.to_move[rows]) <= to_beat)
        return outgunned

    def _note_refusals(self, rows: Array, strength: Array, passes: Array) -> None:
        opposed = _SHARE[self.players[rows], self.to_move[rows], self.table_seat[rows]] < 0
        rows = rows[opposed & (passes | ((strength > 0) & (self.to_beat.strength[rows] == 0)))]
        to_beat = self.to_beat.at(rows)
        where = rows, self.to_move[rows], FAMILY_OF[to_beat.kind]
        self.declined[where] = np.maximum(self.declined[where], to_beat.weakness())

    def _pass(self, rows: Array) -> None:
        seat, players = self.to_move[rows], self.players[rows]
        following = self._next_holder(rows, seat)
        self.to_move[rows] = following
        self._award(rows[(self.table_seat[rows] - seat - 1) % players <= (following - seat - 1) % players])

    def _put_down(self, moves: Options) -> None:
        rows, seat = moves.row, self.to_move[moves.row]
        taken = self.hands[rows, seat] - moves.left
        counts = TOTAL[taken]
        self.hands[rows, seat] = moves.left
        self.unplayed[rows] -= taken
        self.played[rows, seat] += counts
        self.sizes[rows, seat] -= counts.sum(1)
        self.trick_points[rows] += counts @ RANK_POINTS
        stays = self.terms.xi_accumulates[rows] * (moves.play.kind == Kind.XI)
        self.pooled_bonus[rows] += stays * BONUS[self.scheme[rows], Kind.XI, moves.play.rank]
        for column, values in zip(self.to_beat, moves.play, strict=True):
            column[rows] = values
        self.table_seat[rows], self.to_move[rows] = seat, self._next_holder(rows, seat)
        replies = self.closing[rows]
        out = ~replies & (self.sizes[rows, seat] == 0)
        self._go_out(rows[out], seat[out])
        self._award(rows[replies])

    def _go_out(self, rows: Array, seat: Array) -> None:
        self.place[rows, seat] = self.outs[rows]
        self.outs[rows] += 1
        players = self.players[rows]
        side_is_out = (players == 4) & (self.sizes[rows, (seat + 2) % 4] == 0)
        self.closing[rows] = side_is_out | (self.outs[rows] == players - 1)

    def _award(self, rows: Array) -> None:
        if not len(rows):
            return
        winner = self.table_seat[rows]
        self.score[rows, winner] += self.trick_points[rows]
        self.bonus[rows, winner] += self._trick_bonus(rows)
        heir = np.where(self.players[rows] == 4, (winner + 2) % 4, self._next_holder(rows, winner))
        self.to_move[rows] = np.where(self.sizes[rows, winner] > 0, winner, heir)
        for column in (*self.to_beat, self.trick_points, self.pooled_bonus):
            column[rows] = 0
        self.table_seat[rows] = NOBODY
        self._end(rows[self.closing[rows]])

    def _end(self, rows: Array) -> None:
        self.ended[rows] = True
        for row, seats in zip(rows.tolist(), self.place[rows].argsort(1).tolist(), strict=True):
            rules = self._rules[row]
            self.score[row, : rules.sides] += place_points(rules, seats[: self.outs[row]])

    def _trick_bonus(self, rows: Array) -> Array:
        last = BONUS[self.scheme[rows], self.to_beat.kind[rows], self.to_beat.rank[rows]]
        return np.where(self.pooled_bonus[rows] > 0, self.pooled_bonus[rows], last)

    def _next_holder(self, rows: Array, seat: Array) -> Array:
        holder: Array = _NEXT_HOLDER[(self.sizes[rows] > 0) @ _SEAT_BITS, seat]
        return holder


def _holdings(cards: Array) -> Array:
    return np.bincount((cards >> 2) - 5, 5 ** (cards & 3), RANK_COUNT).astype(int)
