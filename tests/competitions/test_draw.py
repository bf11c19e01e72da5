import random
from collections import Counter
from itertools import combinations, permutations

import pytest

from games.competitions.draw import Field, draw

pytestmark = pytest.mark.slow


def field_of(size, singles, pairs=0, picks=None, dice=None):
    order = list(range(1, singles + 2 * pairs + 1))
    partners = {entrant: entrant + (1 if entrant % 2 else -1) for entrant in order[: 2 * pairs]}
    return Field(size, dice.sample(order, len(order)) if dice else order, partners, picks or {})


def meetings(field, lineups):
    """Read plainly: who had whom, or a bot, as a drawn partner or as an opponent."""
    return {
        (one, other, field.size == 4 and (seat - other_seat) % 2 == 0)
        for lineup in lineups
        for (seat, one), (other_seat, other) in permutations(enumerate(lineup), 2)
        if one and (other is None or field.partners.get(one) != other)
    }


def is_fresh(field, lineups, met):
    return not meetings(field, lineups) & met


def a_fresh_draw_exists(field, met, left=None):
    """By trying every table for the first entrant who is left."""
    left = [*field.order, *[None] * (-len(field.order) % field.size)] if left is None else left
    if not left:
        return True
    for others in set(permutations(left[1:], field.size - 1)):
        table = [left[0], *others]
        keeps_pairs = all(
            field.partners[e] == table[at ^ 2] for at, e in enumerate(table) if e in field.partners
        )
        rest = sorted((Counter(left) - Counter(table)).elements(), key=lambda entrant: entrant is None)
        if keeps_pairs and is_fresh(field, [table], met) and a_fresh_draw_exists(field, met, rest):
            return True
    return False


FIELDS = [
    *((2, singles, 0) for singles in (3, 4, 5, 6, 7, 10)),
    *((3, singles, 0) for singles in (4, 6, 8, 9, 11)),
    *(
        (4, singles, pairs)
        for singles, pairs in ((4, 0), (7, 0), (8, 0), (11, 0), (0, 4), (0, 5), (3, 2), (4, 3))
    ),
]


@pytest.mark.parametrize(("size", "singles", "pairs"), FIELDS)
def test_nothing_is_repeated_while_a_fresh_draw_exists(seed, size, singles, pairs):
    dice, earlier = random.Random(seed), []
    for _round in range(5):
        field = field_of(size, singles, pairs, dice=dice)
        lineups, met = draw(field, earlier, dice), meetings(field, earlier)
        assert sorted(each for lineup in lineups for each in lineup if each) == sorted(field.order)
        assert len(lineups) == -(-len(field.order) // size)
        for lineup in lineups:
            assert all(
                lineup[at ^ 2] == field.partners[e] for at, e in enumerate(lineup) if e in field.partners
            )
        if not is_fresh(field, lineups, met):
            assert not a_fresh_draw_exists(field, met)
            break
        earlier += lineups


def test_four_at_one_table_each_partner_each_other_once(seed):
    dice, earlier = random.Random(seed), []
    for _round in range(3):
        earlier += draw(field_of(4, 4, dice=dice), earlier, dice)
    assert {lineup[lineup.index(1) ^ 2] for lineup in earlier} == {2, 3, 4}


@pytest.mark.parametrize(("size", "singles", "pairs"), [(2, 199, 0), (3, 200, 0), (4, 199, 0), (4, 79, 60)])
def test_a_full_hall_plays_twelve_fresh_rounds(seed, size, singles, pairs):
    dice, earlier = random.Random(seed), []
    for _round in range(12):
        field = field_of(size, singles, pairs, dice=dice)
        lineups = draw(field, earlier, dice)
        assert is_fresh(field, lineups, meetings(field, earlier))
        earlier += lineups


def test_neighbours_in_the_order_meet_unless_they_have_and_the_last_gets_the_bot(seed):
    def drawn(size, count, earlier):
        return [set(lineup) for lineup in draw(field_of(size, count), earlier, random.Random(seed))]

    assert drawn(2, 5, []) == [{1, 2}, {3, 4}, {5, None}]
    assert drawn(2, 6, [[1, 2]]) == [{1, 3}, {2, 4}, {5, 6}]
    assert drawn(4, 8, []) == [{1, 2, 3, 4}, {5, 6, 7, 8}]


def test_bots_are_spread_and_picked_seats_stand(seed):
    dice = random.Random(seed)
    lineups = draw(field_of(4, 8, 1, picks={5: 1, 7: 2, 0: 3}, dice=dice), [[1, 3, 2, 4]], dice)
    assert (lineups[1][1], lineups[1][3], lineups[0][0]) == (1, 2, 3)
    assert all(one or other for lineup in lineups for one, other in combinations(lineup, 2))


@pytest.mark.parametrize("count", [5, 7, 9])
def test_the_bot_goes_to_the_lowest_who_can_have_it_with_no_repeat(seed, count):
    dice = random.Random(seed)
    for _cup in range(20):
        earlier = []
        for _round in range(4):
            field, met = field_of(2, count, dice=dice), meetings(field_of(2, count), earlier)
            due = [
                each
                for each in field.order
                if is_fresh(field, [[each, None]], met)
                and a_fresh_draw_exists(field, met, [other for other in field.order if other != each])
            ]
            earlier += (lineups := draw(field, earlier, dice))
            assert not due or {due[-1], None} in map(set, lineups)


@pytest.mark.parametrize(("size", "count"), [(3, 11), (4, 19)])
def test_at_larger_tables_nobody_sits_with_a_bot_whose_place_someone_lower_could_take(seed, size, count):
    dice, earlier = random.Random(seed), []
    for _round in range(4):
        field = field_of(size, count, dice=dice)
        lineups, met = draw(field, earlier, dice), meetings(field, earlier)
        (with_bot,) = (lineup for lineup in lineups if None in lineup)
        for higher, lower in combinations(field.order, 2):
            if higher in with_bot and lower not in with_bot:
                swapped = [[{higher: lower, lower: higher}.get(each, each) for each in at] for at in lineups]
                assert not is_fresh(field, swapped, met) or any(lower in at and None in at for at in earlier)
        earlier += lineups
