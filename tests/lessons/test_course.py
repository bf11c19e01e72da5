"""Every step, tried with every choice of cards that its hand allows."""

import re
from itertools import combinations

import pytest
from django.utils import translation

from games.engine import IllegalMove, format_cards, parse_cards, playable
from games.lessons.exercises import ME, PARTNER, Exercise, GoesOut, Keeps, Passes, Plays, Question, attempt
from games.lessons.progress import BY_KEY, PLACES, Progress
from games.lessons.words import why_illegal, why_missed

EXERCISES = [place.key for place in PLACES if isinstance(place.step, Exercise)]


def every_move(exercise):
    hand = exercise.position.game.view(ME).hand
    return sorted({cards for size in range(len(hand) + 1) for cards in combinations(hand, size)})


def objection(exercise, cards):
    """None if the move reaches the goal."""
    try:
        tried = attempt(exercise, cards)
    except IllegalMove as error:
        return why_illegal(error, exercise.position.game.view(ME), cards)
    return None if tried.succeeds else why_missed(exercise.goal, tried.outcome)


def legal_attempts(exercise):
    for cards in every_move(exercise):
        try:
            yield attempt(exercise, cards)
        except IllegalMove:
            continue


@pytest.mark.parametrize("key", EXERCISES)
def test_the_solution_succeeds_and_the_tempting_move_fails(key):
    exercise = BY_KEY[key].step
    assert exercise.position.game.to_move == ME
    assert objection(exercise, parse_cards(exercise.solution)) is None
    tempting = tuple(sorted(parse_cards(exercise.tempting)))
    assert tempting in every_move(exercise)
    assert objection(exercise, tempting)


@pytest.mark.parametrize("key", EXERCISES)
def test_every_wrong_move_is_explained_and_every_right_one_is_played_out(key):
    exercise = BY_KEY[key].step
    assert "" not in [objection(exercise, cards) for cards in every_move(exercise)]
    for tried in legal_attempts(exercise):
        # A trick is left open only after a move that no later one could make good.
        is_lost = isinstance(exercise.goal, (Plays, Passes, Keeps, GoesOut)) and not tried.succeeds
        assert tried.outcome.trick or is_lost
        if isinstance(exercise.goal, Passes) and tried.outcome.play:
            assert tried.outcome.before.table_seat == PARTNER


@pytest.mark.parametrize(
    ("key", "moves"),
    [
        ("beating-1", {"QC", "AD"}),
        ("points-2", {"10C", "KS"}),
        ("points-3", {"", "JC"}),
        ("bombs-3", {"", "JH"}),
        ("partner-2", {"5D", "KS"}),
        ("shapes-2", {"7H 7S 8D 8C", "8D 8C 9D 9S", "7H 7S 8D 8C 9D 9S"}),
    ],
)
def test_any_move_that_reaches_the_goal_counts(key, moves):
    exercise = BY_KEY[key].step
    assert {format_cards(cards) for cards in every_move(exercise) if not objection(exercise, cards)} == moves


@pytest.mark.parametrize(
    ("key", "move", "words"),
    [
        ("beating-1", "9H", "Single 9 only equals the play on the table, and an equal play never beats."),
        ("beating-1", "6D", "Single 6 is lower than Single 9."),
        ("beating-1", "QC AD", "Single cards are played one at a time."),
        ("points-1", "pass", "You passed. Uncle takes the trick, and its 10 points."),
        ("points-2", "QH", "The trick is yours, but with only 5 points, not 15."),
        ("points-3", "KH", "Uncle takes the trick, and its 10 points."),
        ("shapes-1", "AD", "Single A can't answer Pair of 8: it is another shape."),
        ("shapes-2", "7S 8C 9S 10H JC", "There are no straights in this game."),
        ("shapes-2", "7S 7H 9S 9D", "Pairs go together only if their ranks are in a row."),
        ("shapes-3", "9S 9H 9C", "That is allowed, but it got rid of only 3 cards."),
        ("shapes-4", "8S 8H 8D 9S 9C", "That was Triple 8 with 2, not a Plane."),
        ("bombs-2", "QS QH QC QD", "4-card Bomb Q is lower than 4-card Bomb A."),
        ("bombs-3", "8S", "That broke up your Bomb."),
        ("bombs-3", "8S 8H 8C 8D", "That spent your Bomb."),
        ("tongzi-1", "9S 9H 9C 9D", "4-card Bomb 9 has fewer cards than 8-card Bomb 10."),
        ("tongzi-2", "AS AH AD", "Triple A is a weaker shape than Dizha 5."),
        ("tongzi-3", "2H 2H 2H", "Tongzi 2 takes the trick, but earns no bonus."),
        ("partner-1", "2H", "You spent Single 2 on beating your own partner."),
        ("partner-2", "8C", "Your side takes the trick, but there are no points in it."),
        ("partner-3", "QS QH", "Grandma could not beat Pair of Q, and is not out."),
        ("going-out-1", "QS QH QD", "You still hold 2 cards."),
    ],
)
def test_explanations(key, move, words):
    with translation.override("en"):
        assert objection(BY_KEY[key].step, parse_cards(move)).startswith(words)


def test_a_partner_who_is_said_not_to_beat_could_not():
    exercise = BY_KEY["partner-3"].step
    game = exercise.position.game
    for tried in legal_attempts(exercise):
        assert any(playable(game.rules, game.view(PARTNER).hand, tried.outcome.play)) == tried.succeeds


def test_the_questions_have_the_engines_answers():
    _go_out, first, second = (place.step for place in PLACES[-3:])
    assert [first, second] == [place.step for place in PLACES if isinstance(place.step, Question)]
    report = first.position.game.report()
    (deal,) = report["deals"]
    figures = [deal["card_points"][0], deal["place_points"][0], report["score"][0]]
    assert [(int(each.label), each.is_right) for each in first.choices] == list(
        zip(figures, (False, False, True), strict=True)
    )
    report = second.position.game.report()
    assert (report["status"], report["score"], report["total"]) == ("finished", [450, 610], [650, 610])
    assert [choice.is_right for choice in second.choices] == [True, False]


@pytest.mark.parametrize(("language", "script"), [("en", "[a-z]{3}"), ("zh-hans", "[一-龥]{3}")])
def test_each_task_is_one_sentence(language, script):
    with translation.override(language):
        for place in PLACES:
            assert re.fullmatch(f"[^.?。？]*{script}[^.?。？]*[.?。？]", str(place.step.task)), place.key


def test_progress_drops_what_names_no_step():
    progress = Progress.read("beating-1.nonsense..beating-9.points-1")
    assert (str(progress), progress.next_place.key) == ("beating-1.points-1", "beating-2")
