from itertools import permutations

import pytest

from games import chance, engine
from games.history.reviews import Try, judge
from games.models import Match, Move, Review
from games.teacher.mistakes import mistake_in
from games.teacher.words import describe
from tests.support.scenes import client_of, play, quick_match, run_due, start_match
from tests.support.sockets import Screen, cards_in

pytestmark = pytest.mark.slow

HANDS = ["2S 2S 2S 2S 5D 6D 8C JD", "KH KH KD KD 9C QC"]
MOVES = ["9C", "2S", "pass", "5D", "QC", "pass", "KH KH KD KD", "pass"]


def finish_reviews():
    while run_due():
        pass


@pytest.fixture
def address(people):
    """Of a match in which the first person took a single from a 喜."""
    play(start_match(people[:2], HANDS, first_leader=1, mode="happy_xi", max_deals=1), *MOVES)
    return Match.objects.get().get_absolute_url()


@pytest.fixture
def me(people):
    return client_of(people[0])


@pytest.fixture
def finding(address, me):
    """Gives the screen of a stored finding, in the form that the first release stored too."""
    me.post(f"{address}review/")
    stored = [{"deal": 1, "move": 1, "better": "JD", "gain": 400}]
    Review.objects.update(findings=stored, pending=False, done=4)

    def show(client=me, **query):
        screen = Screen()
        screen.take(client.get(f"{address}replay/", {"move": 1, "frame": 1, "finding": "try", **query}).text)
        return screen

    return show


def test_a_review_shows_progress_and_finds_a_blunder(people, address, me):
    assert client_of(people[2]).post(f"{address}review/").status_code == 403
    me.post(f"{address}review/")
    assert '<progress value="0" max="4">' in me.get(address).text
    finish_reviews()
    review = Review.objects.get()
    assert (review.findings[0]["move"], review.findings[0]["gain"] > 300) == (1, True)
    assert review.decisions[0] == [1, 1]


def test_the_review_and_the_replay_count_moves_alike(address, me, finding):
    assert "Deal 1, after move 1" in me.get(address).text
    assert "move 1/8" in finding().parts["info"]


def test_a_finding_asks_before_it_answers(finding):
    asked, answered = finding(), finding(finding="answer")
    assert (sorted(asked.hand), cards_in(asked.parts["play-me"])) == (sorted(HANDS[0].split()), ["2S"])
    assert (asked.state["answer"], "splits" in asked.parts["banner"]) == (None, False)
    assert (answered.state["answer"], "splits your Xi" in answered.parts["banner"]) == ("JD", True)


@pytest.mark.parametrize(
    ("cards", "words", "is_solved"),
    [
        ("JD", "You found it", True),
        ("2S 2S 2S 2S", "avoids the mistake", True),
        ("2S", "the move that you made", False),
        ("5D", "Needs one card above 9", False),
        ("AS", "Choose cards from your hand", False),
        ("<b>", "Choose cards from your hand", False),
    ],
)
def test_another_try_is_judged(finding, cards, words, is_solved):
    screen = finding(cards=cards)
    assert words in screen.parts["banner"]
    assert (screen.state["answer"] is not None) == is_solved


def test_findings_are_their_owners_alone(people, address, me, finding):
    other = client_of(people[1])
    assert "banner" not in finding(other, finding="answer").parts
    reel = f"{address}replay/?reel=1&seat=0"
    assert ("finding=try" in me.get(reel).text, "finding=try" in other.get(reel).text) == (True, False)


def test_a_match_that_autoplay_played_has_nothing_to_review(people, me):
    address = quick_match(people[:2]).get_absolute_url()
    Move.objects.update(by=Move.By.AUTOPLAY)
    me.post(f"{address}review/")
    page = me.get(address).text
    assert ("made all your moves" in page, "found none" in page, run_due()) == (True, False, [])


def test_moves_made_for_me_are_left_out_and_counted(address, me):
    Move.objects.filter(cards="2S").update(by=Move.By.TIMEOUT)
    me.post(f"{address}review/")
    finish_reviews()
    assert [1, 1] not in Review.objects.get().decisions
    assert "made for you are left out: 1." in me.get(address).text


def test_a_pass_is_found_where_it_was_the_better_move(finding):
    Review.objects.update(findings=[{"deal": 1, "move": 1, "better": "", "gain": 400}])
    assert "You found it" in finding(cards="").parts["banner"]


def test_every_legal_try_gets_a_verdict_beside_every_better_move():
    rules, dice = engine.Rules("happy_xi", 4), chance.dice()
    game = engine.Match.new(rules).deal(rules.cut(dice.sample(rules.deck, len(rules.deck))))
    while game.to_move is not None:
        view = game.view(game.to_move)
        plays = list(engine.playable(rules, view.hand, view.to_beat))
        moves = dice.sample(plays, min(4, len(plays))) + [()] * bool(view.to_beat)
        for played, better in permutations(moves, 2):
            made = mistake_in(view, played, better)
            verdicts = {cards: judge(made, cards) for cards in moves}
            assert (verdicts[better][0], verdicts[played][0]) == (Try.FOUND, Try.REPEATED)
            assert all(describe(tried) for _verdict, tried in verdicts.values())
        game = game.play(game.to_move, dice.choice(moves))
