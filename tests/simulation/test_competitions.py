"""Hundreds of small competitions in which much goes wrong. Each must finish, with standings that add up."""

import random
from collections import defaultdict
from contextlib import suppress
from fractions import Fraction
from statistics import mean

import pytest

from accounts.guests import create_guest
from games import bots, engine, tasks
from games.competitions import entries, rounds
from games.competitions.standings import standings
from games.history.records import record_of
from games.models import Board, Competition, Match
from games.models.options import STANDARD
from games.refusals import Refused
from games.table import attendance, changing, moves, seats
from tests.support.scenes import later
from tests.support.selection import thorough

pytestmark = [pytest.mark.slow, pytest.mark.any_database]

BATCHES, COMPETITIONS_A_BATCH = 4, 50


class Simulation:
    """It keeps its own account of who came, who went and who is paired."""

    def __init__(self, dice):
        self.dice, self.seconds, self.made = dice, 0, 0
        self.size, self.deals = dice.choice([2, 2, 3, 4]), dice.choice([0, 0, 0, 1, 2])
        self.organiser = create_guest("组织者")
        self.competition = Competition.objects.create(
            name="杯",
            organiser=self.organiser,
            options={**STANDARD, "players": self.size, "max_deals": 1},
            rounds=dice.randint(1, 3),
            swiss=dice.random() < 0.5,
            duplicate_deals=self.deals,
            bot="beginner",
        )
        self.people, self.entry_of, self.gone = {}, {}, set()
        self.came, self.struck = set(), set()
        while len(self.people) < self.size + 1 or dice.random() < 0.3:
            self.enter()

    def enter(self):
        partner_key, names = "", []
        for _member in range(2 if self.size == 4 and self.dice.random() < 0.5 else 1):
            self.made += 1
            user = create_guest(f"选手{chr(0x4E00 + 7 * self.made)}")
            entries.enter(self.competition.pk, user, partner_key)
            entrant = self.competition.entrants.get(user=user)
            entries.admit(self.competition.pk, entrant.pk)
            partner_key, self.people[entrant.name] = entrant.partner_key, user
            names.append(entrant.name)
        self.entry_of |= dict.fromkeys(names, names[0])

    def lose_someone(self):
        name = self.dice.choice(sorted(self.people))
        user, round_number = self.people.pop(name), self.competition.round
        ended = Board.objects.filter(heat__competition=self.competition, heat__round=round_number)
        ended = ended.filter(match__players__name=name).exclude(match__ending="")
        if self.competition.status == "playing" and ended.count() < max(1, self.deals):
            self.struck.add((round_number, name))
        self.gone.add(name)
        match self.dice.choice(["withdraws", "is deleted", "is banned"]):
            case "withdraws":
                entries.withdraw(self.competition.pk, self.competition.entrants.get(user=user).pk)
            case "is deleted":
                user.delete()
            case _:
                user.is_active = False
                user.save()

    def meddle(self):
        chance = self.dice.random()
        if chance < 0.15 and self.people:
            self.lose_someone()
        elif chance < 0.3:
            with suppress(Refused):
                self.enter()
        elif chance < 0.33 and self.organiser.pk:
            self.organiser.delete()
        for user in self.people.values():
            if self.competition.status == "resting" and self.dice.random() < 0.6:
                entries.check_in(self.competition.pk, user.pk)

    def play(self, match):
        with changing(match.room_id) as table:
            for seat in table.holders:
                if self.dice.random() < 0.85:
                    self.came.add((match.pk, seat.name))
                    attendance.come(table, seat)
                    if self.dice.random() < 0.15:
                        seats.leave(table, seat)
            while table.playing:
                seat = table.seat_at(table.game.to_move)
                cards = bots.choose("easy", table.game.view(seat.index), self.dice)
                moves.make_move(
                    table, seat.index, cards, "person" if seat in table.holders.here else "autoplay"
                )
        tasks.settle(match.pk)

    def run(self):
        rounds.start_round(self.competition.pk, 1)
        for _step in range(30):
            self.competition.refresh_from_db()
            if self.competition.is_over:
                return
            with later(self.seconds):
                self.meddle()
                for match in entries.live_matches(self.competition):
                    self.play(match)
                tasks.advance_competition(self.competition.pk)
            self.seconds += 700
            # Otherwise the next meddling comes between two deals or rounds.
            if self.dice.random() < 0.5:
                with later(self.seconds):
                    tasks.advance_competition(self.competition.pk)
        raise AssertionError(f"still {self.competition.status}")

    def saw_it_out(self):
        """Who had the last round's table to its end. Going afterwards changes nothing."""
        last = self.competition.round
        boards = Board.objects.filter(heat__competition=self.competition, heat__round=last)
        names = boards.values_list("match__players__name", flat=True)
        return {name for name in names if (last, name) not in self.struck}

    def recount(self):
        """Points, margin, total and no-shows of each entry, from the records."""
        tables = []
        for board in Board.objects.filter(heat__competition=self.competition).select_related("heat", "match"):
            record = record_of(board.match)
            tables.append((board, record["names"], engine.referee(record)["total"]))
        sums = defaultdict(lambda: [0, 0, 0, 0])
        for board, names, totals in tables:
            seated = {name: seat for seat, name in enumerate(names) if name in self.entry_of}
            counted = [name for name in seated if (board.heat.round, name) not in self.struck]
            for entry in {self.entry_of[name] for name in counted}:
                own = [name for name in counted if self.entry_of[name] == entry]
                came = [seated[name] for name in own if (board.match_id, name) in self.came]
                gains = self.gains(board, names, totals, came[0], tables) if came else (0, 0, 0, 1)
                sums[entry] = [so_far + more for so_far, more in zip(sums[entry], gains, strict=True)]
        return sums

    def gains(self, board, names, totals, seat, tables):
        def margin(totals):
            return totals[side] - mean(Fraction(total) for at, total in enumerate(totals) if at != side)

        def nobody_came(other):
            # Someone who had gone before the deal has a bot's name in its record.
            people = [name for name in names[other :: len(totals)] if name in self.entry_of]
            return people and not any((board.match_id, name) in self.came for name in people)

        side = seat % len(totals)
        if not self.deals:
            others = [other for other in range(len(totals)) if other != side]
            points = sum(
                2 if nobody_came(o) or totals[o] < totals[side] else totals[o] == totals[side] for o in others
            )
            return points, margin(totals), totals[side], 0
        same_cards = (board.heat.round, board.number)
        rivals = [
            margin(t) for b, _names, t in tables if (b.heat.round, b.number) == same_cards and b != board
        ]
        share = mean(
            Fraction(100 if each < margin(totals) else 50 * (each == margin(totals))) for each in rivals
        )
        return share, margin(totals) - mean(rivals), totals[side], 0


@pytest.mark.parametrize("batch", [0, *map(thorough, range(1, BATCHES))])
def test_each_finishes_and_its_standings_equal_a_recount(database, seed, monkeypatch, batch):
    dice, happened = random.Random(seed), defaultdict(int)

    def short_hands(rules):
        cards = dice.sample(rules.deck, 2 * rules.players)
        return [engine.format_cards(cards[seat :: rules.players]) for seat in range(rules.players)]

    monkeypatch.setattr("games.table.matches.shuffled_hands", short_hands)
    monkeypatch.setattr(rounds, "unhurried", iter)
    for number in range(COMPETITIONS_A_BATCH):
        simulation = Simulation(dice)
        simulation.run()
        rows, expected = standings(simulation.competition), simulation.recount()
        for row in rows:
            names, outcome = {entrant.name for entrant in row.entrants}, row.outcome
            figures = [outcome.points, outcome.margin, outcome.total, outcome.no_shows]
            assert figures == expected.pop(simulation.entry_of[min(names)], [0, 0, 0, 0]), number
            assert row.withdrawn == (names <= simulation.gone - simulation.saw_it_out()), number
            happened["no-shows"] += outcome.no_shows
            happened["withdrawals"] += row.withdrawn
            happened["latecomers"] += row.entrants[0].joined_after > 0
        assert expected == {}, number
        assert simulation.competition.status == "finished", number
    assert min(happened.values()) > 0
    assert not Match.objects.filter(sealed=True).exists()
