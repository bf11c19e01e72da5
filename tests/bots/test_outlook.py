"""`hard` plays for the match."""

import pytest

from games.bots.outlook import Outlook
from tests.bots.positions import move_of, view_after


def standing(score, bonus=(0, 0), **options):
    return Outlook(view_after(["5S", "6S"], **options)._replace(score=score, bonus=bonus))


def test_reaching_the_cap_is_good_only_for_the_side_with_the_higher_total():
    short, enough = (95, 0), (100, 0)
    ahead, behind = standing((500, 400)), standing((500, 400), bonus=(0, 300))
    assert ahead.of_end(enough, (0, 0)) > ahead.of_end(short, (0, 0)) + 50
    assert behind.of_end(enough, (0, 0)) < behind.of_end(short, (0, 0)) - 50


def test_the_end_reward_makes_the_cap_worth_reaching():
    outlook = standing((500, 400), bonus=(0, 300), end_reward=200)
    assert outlook.of_end((100, 0), (0, 0)) > outlook.of_end((95, 0), (0, 0)) + 50


@pytest.mark.parametrize(("score", "gambles"), [((200, 500), True), ((500, 200), False)])
def test_the_side_that_is_behind_takes_an_even_gamble(score, gambles):
    outlook = standing(score)
    gamble = (outlook.of_estimate((150, -150)) + outlook.of_estimate((-150, 150))) / 2
    assert (gamble > outlook.of_estimate((0, 0))) == gambles


def test_with_no_cap_a_lead_counts_for_more_as_the_deals_run_out():
    def gain(max_deals):
        outlook = standing((0, 0), cap=None, max_deals=max_deals)
        return outlook.of_end((10, 0), (0, 0)) - outlook.of_end((0, 10), (0, 0))

    assert gain(1) > 5 * gain(20) > 0


def test_a_match_far_behind_is_still_worth_fighting_for_where_more_bonuses_are_dealt():
    def gain(**options):
        outlook = standing((0, 0), bonus=(0, 1500), mode="happy_xi", **options)
        return outlook.of_estimate((10, -10)) - outlook.of_estimate((0, 0))

    assert gain(tongzi_bonus=True) > 1.1 * gain()


@pytest.mark.parametrize(("rivals_bonus", "move"), [(0, "KS"), (400, "JS")])
def test_hard_does_not_end_a_match_that_it_would_lose(rivals_bonus, move):
    view = view_after(["6S", "JS KS"], "6S", cap=100)._replace(score=(0, 150), bonus=(rivals_bonus, 0))
    assert move_of("hard", view) == move
