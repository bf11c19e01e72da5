import pytest

from games.engine import Rules, parse_cards
from games.teacher import asking
from tests.bots.following_the_coach import follow
from tests.bots.positions import view_after

pytestmark = pytest.mark.slow

KINGS = ["6S 7D 7C 8D 9D 9C JD QD", "KS KH KC KD 5H 8H 8S JH AH"]


@pytest.mark.parametrize("rules", [Rules("three_decks", 4, max_deals=1), Rules("happy_xi", 2, max_deals=1)])
def test_whoever_follows_the_coach_is_not_faulted_and_is_told_of_each_exception(rules):
    seen = follow(rules, 1)
    assert (seen["decisions"] > 0, seen["faulted"], seen["unexplained"]) == (True, 0, 0)


def test_the_review_the_expert_and_a_retry_give_one_figure():
    view, played = view_after(KINGS, "6S"), parse_cards("KS")
    found, ranking = asking.appraise(view, played), asking.rank(view, played)
    assert found.other == ranking[0].cards == asking.counsel(view).cards
    assert {worth.cards: worth.loss for worth in ranking}[played] == found.gain
    assert asking.compare(view, found.other, played, found.other) == (found.gain, 0)
    assert ranking[0].line[0] == (view.seat, found.other)
