"""A club of twelve plays for a year. Its figures must equal a recount from the downloaded records."""

import re
from collections import Counter, defaultdict
from datetime import date, datetime, timedelta
from fractions import Fraction
from html import unescape
from itertools import permutations
from types import SimpleNamespace
from unittest import mock

import pytest
from django.utils import timezone

from accounts.guests import create_guest
from games import bots, chance, engine, tasks
from games.clubs import membership, rule_sets, seasons, standings
from games.clubs.periods import SPANS, Period
from games.models import ClubPairing, ClubResult, ClubStanding, Match
from games.table import changing, matches, moves
from tests.support.phones import Phone
from tests.support.scenes import ask, client_of, found_club, register, table_of, tap
from tests.support.sheets import keep_score

pytestmark = pytest.mark.slow

RANKS = ["5", "6", "7", "8", "9", "10", "J", "Q", "K", "A", "2"]
PLACE_POINTS = {2: (60, -60), 3: (100, -40, -60)}


class Family:
    def __init__(self):
        self.dice, self.people = (
            chance.dice(),
            [register(f"亲戚{letter}") for letter in "甲乙丙丁戊己庚辛壬癸子"],
        )
        self.people.append(create_guest("小妹"))
        self.club = found_club(*self.people, max_deals=3)
        first = self.club.rule_sets.get().options
        rule_sets.add(self.club.pk, "三人", first | {"players": 3, "rated": True})
        rule_sets.add(self.club.pk, "四人", first | {"players": 4, "rated": True, "end_reward": 100})
        self.client, self.link = client_of(self.people[0]), self.club.get_absolute_url()
        # For each match: its evening, whether it is void, and the member in each seat.
        self.book = {}

    def member(self, person):
        return self.club.members.get(user=person).pk

    def hands(self, rules):
        ranks = self.dice.sample(RANKS, 2 * rules.players)
        return [
            f"{ranks.pop()}D " * self.dice.choice((1, 2, 4)) + f"{ranks.pop()}S"
            for _seat in range(rules.players)
        ]

    def play_here(self, size):
        seated = self.dice.sample(self.people, size - (self.dice.random() < 0.25))
        with mock.patch.object(matches, "shuffled_hands", self.hands):
            room = [tap(self.club, person, size - 2) for person in seated][-1]
            ask(room, seated[0], "fill-with-bots", level="beginner")
            if len(seated) > 1 and self.dice.random() < 0.3:
                ask(room, self.dice.choice(seated), "leave")
            moves_left = self.dice.choice((1, 20, 999, 999, 999))
            with changing(room.pk) as table:
                while table.playing:
                    if not (moves_left := moves_left - 1):
                        matches.dissolve(table)
                    elif (seat := table.game.to_move) is None:
                        matches.deal(table)
                    else:
                        by = "person" if table.seat_at(seat).is_held else "autoplay"
                        moves.make_move(
                            table, seat, bots.choose("beginner", table.game.view(seat), self.dice), by
                        )
        tasks.settle(match_id := table_of(room).match.pk)
        for person in seated:
            ask(room, person, "leave")
        return Match.objects.get(pk=match_id), [*map(self.member, seated), *[None] * (size - len(seated))]

    def play_with_real_cards(self, size):
        seated = self.dice.sample([*self.people, None], size)
        names = [self.club.members.get(user=each).name if each else "邻居" for each in seated]
        keeper = keep_score(self.people[0], names, self.club)
        for number in (1, 2, 3, self.dice.randint(1, 3)):
            order = self.dice.sample(range(size), size - 1)
            order = order[:2] if size == 4 and order[0] % 2 == order[1] % 2 else order
            points = [5 * self.dice.randrange(26) for _side in range(2 if size == 4 else size)]
            xis = [
                f"{self.dice.randrange(size)}:xi:{rank}"
                for rank in self.dice.sample(RANKS, self.dice.randrange(3))
            ]
            assert keeper.deal(" ".join(map(str, order)), *points, bonuses=" ".join(xis), number=number) == ""
        return keeper.match, [each and self.member(each) for each in seated]

    def correct_something(self):
        match, entry = self.dice.choice(list(self.book.items()))
        fields = {"seen": match.rulings.count(), "reason": "记错了"}
        if self.dice.random() < 0.5:
            fields["intent"], entry.is_void = "restore" if entry.is_void else "void", not entry.is_void
        else:
            to = self.member(self.dice.choice(self.people))
            if to == entry.seats[0]:
                return
            fields |= {"intent": "give", "seat": 0, "member": to}
            entry.seats = [to, *(entry.seats[0] if each == to else each for each in entry.seats[1:])]
        assert self.client.post(f"{self.link}matches/{match.key}/", fields).status_code == 302

    def come_back_as_a_new_guest(self):
        old, new = self.people.pop(), create_guest("小妹")
        membership.join(self.club.pk, new)
        self.people.append(new)
        return old, new

    def merge(self, old, new):
        gone, phone = {self.member(old), self.member(new)}, Phone.of(new)
        claim = phone.claim(self.club, old)
        Phone.of(self.people[0]).confirm(claim)
        phone.carry_on(self.club)
        phone.merge(new)
        (stays,) = self.club.members.filter(pk__in=gone)
        self.people[-1] = stays.user
        for entry in self.book.values():
            entry.seats = [stays.pk if each in gone else each for each in entry.seats]


def read(record):
    """Each side's gains in each finished deal, the sides' totals, and each 喜 as its rank and seat."""
    size = record["rules"]["players"]
    if record["format"] == "dtz-record/1":
        played, report = engine.Record.read(record), engine.referee(record)
        ends = list(played.ends())
        scores = [end.deal_scores[-1] for end in ends if end.current.to_move is None]
        tricks = [trick for end in ends for trick in end.view(None).tricks if trick.play.shape == "xi"]
        gains = [list(map(sum, zip(*score[1:], strict=True))) for score in scores]
        return gains, report["total"], [(trick.play.rank, trick.winner) for trick in tricks]
    sides, gains, bonuses, xis = 2 if size == 4 else size, [], Counter(), []
    for deal in record["deals"]:
        order = deal["finish_order"] + [seat for seat in range(size) if seat not in deal["finish_order"]]
        if size == 4:
            lead = 80 * (3 - order.index((order[0] + 2) % 4))
            places = [lead if side == order[0] % 2 else -lead for side in range(2)]
        else:
            places = [PLACE_POINTS[size][order.index(seat)] for seat in range(size)]
        earned = Counter(each["seat"] % sides for each in deal["bonuses"])
        gains.append([deal["card_points"][side] + places[side] + 100 * earned[side] for side in range(sides)])
        bonuses += earned
        xis += [(5 + RANKS.index(each["rank"]), each["seat"]) for each in deal["bonuses"]]
        if (
            max(sum(column) - 100 * bonuses[side] for side, column in enumerate(zip(*gains, strict=True)))
            >= 600
        ):
            break
    totals = list(map(sum, zip(*gains, strict=True)))
    standing = [(total - 100 * bonuses[side], bonuses[side]) for side, total in enumerate(totals)]
    reward = record["rules"]["end_reward"] // standing.count(max(standing))
    return (
        gains,
        [total + reward * (each == max(standing)) for total, each in zip(totals, standing, strict=True)],
        xis,
    )


def recount(entries):
    """By member: matches, wins, net score, the biggest 喜, evenings and comeback. And wins by pair."""
    figures, pairs = (
        defaultdict(lambda: SimpleNamespace(sums=Counter(), xi=0, days=set(), comeback=0)),
        Counter(),
    )
    for entry in entries:
        record, (gains, totals, xis) = entry.record, entry.read
        results, sides = record["results"], len(totals)
        sat = {seat % sides for seat, member in enumerate(entry.seats) if member}
        if entry.is_void or not gains or len(sat) < 2:
            continue
        has_winner = not record.get("dissolved") or any(result["absence"] for result in results)
        own_play = [not (result["by_bot"] or result["absence"]) for result in results]
        members = [(seat, member) for seat, member in enumerate(entry.seats) if member]
        for seat, member in members:
            net, place, mine = (
                totals[seat % sides] - Fraction(sum(totals), sides),
                results[seat]["place"],
                figures[member],
            )
            won = has_winner and place == 1 and own_play[seat]
            may_rise = own_play[seat] and any(result["place"] > place for result in results)
            mine.sums.update(matches=1, wins=int(won), net=net if may_rise else min(net, 0))
            mine.xi = max([mine.xi, *(rank for rank, taker in xis if taker == seat and own_play[seat])])
            mine.days.add(entry.evening)
            for deals in range(1, len(gains)) if won and not record.get("dissolved") else ():
                so_far = list(map(sum, zip(*gains[:deals], strict=True)))
                is_on_top = totals[seat % sides] == max(totals)
                mine.comeback = max(mine.comeback, (max(so_far) - so_far[seat % sides]) * is_on_top)
        for (seat, member), (other_seat, other) in permutations(members, 2):
            together, place = seat % sides == other_seat % sides, results[seat]["place"]
            is_ahead = place == 1 if together else place < results[other_seat]["place"]
            pairs[member, other, together, "matches"] += 1
            pairs[member, other, together, "wins"] += has_winner and is_ahead and own_play[seat]
    return figures, +pairs


def assert_equal_to_the_recount(club, entries):
    periods = {Period.of(span, entry.evening) for span in SPANS for entry in entries}
    assert set(ClubStanding.objects.values_list("period", flat=True)) <= {period.key for period in periods}
    champions = seasons.champions(club, date(2030, 1, 1))
    for period in periods:
        figures, pairs = recount([entry for entry in entries if period.holds(entry.evening)])
        rows = [row.standing for row in standings.standings(club, period)]
        assert {
            each.member_id: (
                each.matches,
                each.wins,
                Fraction(each.net_sixths, 6),
                (each.biggest_xi.xi >> 2) if each.biggest_xi else 0,
            )
            for each in rows
        } == {
            member: (*(own.sums[name] for name in ("matches", "wins", "net")), own.xi)
            for member, own in figures.items()
        }
        order = [(figures[each.member_id].sums["net"], each.wins) for each in rows]
        assert order == sorted(order, reverse=True)
        stored = Counter()
        for each in ClubPairing.objects.filter(period=period.key):
            for column in ("matches", "wins"):
                stored[each.member_id, each.other_id, each.as_partners, column] = getattr(each, column)
        assert +stored == pairs
        if period.span in ("month", "year") and rows:
            assert champions[period] == sorted(rows[: order.count(order[0])], key=lambda each: each.member_id)
        for standing in rows if period.span == "year" else ():
            year, own = seasons.year_of(standing.member, period), figures[standing.member_id]
            assert (year.evenings, year.comeback.comeback if year.comeback else 0) == (
                len(own.days),
                own.comeback,
            )
            for pairing, together, column in (
                (year.best_partner, True, "wins"),
                (year.old_rival, False, "matches"),
            ):
                most = max(pairs[standing.member_id, other, together, column] for other in figures)
                assert (getattr(pairing, column) if pairing else 0) == most


def test_a_year_equals_a_recount_in_every_period(database):
    family, now = Family(), mock.Mock()
    dice, club = family.dice, family.club
    with mock.patch.object(timezone, "now", now):
        for number in range(90):
            evening = date(2026, 12, 31) + timedelta(days=number // 2 * 9)
            now.return_value = datetime.fromisoformat(f"{evening}T21:00+08:00") + timedelta(
                hours=4 * (number % 2)
            )
            family.client, size = client_of(family.people[0]), dice.choice((2, 3, 4, 4))
            match, seats = (family.play_with_real_cards if dice.random() < 0.3 else family.play_here)(size)
            family.book[match] = SimpleNamespace(evening=evening, is_void=False, seats=seats)
            if number % 4 == 3 and not 20 <= number <= 44:
                family.correct_something()
            if number == 20:
                twins = family.come_back_as_a_new_guest()
            if number == 44:
                family.merge(*twins)
            if number == 60:
                membership.leave(club.members.get(user=family.people.pop(3)))
                family.people.pop(3).delete()
        for match, entry in family.book.items():
            entry.record = family.client.get(f"{match.get_absolute_url()}record.json").json()
            entry.read = read(entry.record)
        assert_equal_to_the_recount(club, list(family.book.values()))
        assert set(ClubResult.objects.values_list("uncounted", flat=True)) == {
            "",
            "void",
            "no_deal",
            "one_side",
        }
        page = family.client.get(
            f"{family.link}members/{family.member(family.people[0])}/year/?on=2027-06-01"
        )
        for address in re.findall(r'class="entry" href="([^"]+)"', page.text):
            behind = family.client.get(unescape(address))
            assert behind.status_code == 200
            assert "member=" not in address or behind.context["matches"]
