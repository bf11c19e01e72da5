import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from games.models import Match, Move, Review
from tests.support.scenes import client_of, play, play_out, quick_match, run_due, start_match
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
        if "cards" in query:
            screen.take(client.post(f"{address}replay/retry/?move=1{query.pop('more', '')}", query).text)
        else:
            screen.take(
                client.get(f"{address}replay/", {"move": 1, "frame": 1, "finding": "try", **query}).text
            )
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
        ("2S 2S 2S 2S", "short of the best. A lower play beats it too", False),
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


def test_a_try_that_splits_the_same_bomb_is_no_answer(people, me):
    hands = ["KS KH KC KD 5H 8H 8S JH AH", "6S 7D 7C 8D 9D 9C JD QD"]
    room = start_match(people[:2], hands, first_leader=0, max_deals=1)
    play(room, "KS")
    play_out(room)
    match, screen = Match.objects.get(), Screen()
    stored = [{"deal": 1, "move": 0, "better": "5H", "gain": 40}]
    Review.objects.create(match=match, user=people[0], decisions=[], pending=False, findings=stored)
    screen.take(me.post(f"{match.get_absolute_url()}replay/retry/?move=0", {"cards": "KS KH"}).text)
    assert (screen.state["answer"], "short of the best. That splits your Bomb" in screen.parts["banner"]) == (
        None,
        True,
    )


def test_a_mistake_comes_back_until_it_is_put_right_in_practice(address, me, finding):
    finding(cards="JD")
    assert (
        me.get("/puzzles/mine/").url == f"{address}replay/?deal=1&move=1&seat=0&open=0&finding=try&practice=1"
    )
    finding(cards="2S", more="&practice=1")
    assert "still to put right: 1" in me.get("/puzzles/").text
    assert "/puzzles/mine/" in finding(cards="JD", more="&practice=1").parts["controls"]
    assert me.get("/puzzles/mine/").url == "/puzzles/"


def test_the_expert_speaks_of_my_next_move_or_else_of_the_last(address, people):
    anyone = client_of(people[2])
    own, other = (anyone.get(f"{address}expert/", {"move": 1, "seat": seat}).text for seat in (0, 1))
    assert ("Move 2, by" in own, "splits your Xi" in own, "points lost" in own) == (True, True, True)
    assert ("Move 1, by" in other, other.count("move-made")) == (True, 1)
    Match.objects.update(sealed=True)
    assert anyone.get(f"{address}expert/").status_code == 403


def test_an_upload_cannot_bring_a_live_hand_before_the_expert(address, people, me):
    record = SimpleUploadedFile("a.json", me.get(f"{address}record.json").content)
    brought = me.post("/history/upload/", {"record": record}).url
    assert "move-made" in me.get(f"{brought}expert/").text
    start_match(people[2:4], [HANDS[0], "7S"], mode="happy_xi")
    assert "still playing these cards" in me.get(f"{brought}expert/").text
