"""Finds puzzles in the bots' own deals: `python -m games.puzzles.making > games/puzzles/puzzles.jsonl`."""

import argparse
import json
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice, product
from math import log2
from random import Random

from games.bots import broken_shape, heuristic, players
from games.bots.endings.solver import OutOfWork, Solver, lead_of
from games.children import Children
from games.engine import MODES, Cards, Match, Rules, View, bonus_for, card_points, format_cards, read_play
from games.engine.cards import by_rank, without

from .puzzle import ME, PARTNER, Aim, Goal, Puzzle, Theme, moves_in

# What a phone can show, and a person can work out.
_FEWEST_OWN, _MOST_OWN, _MOST_OF_ANOTHER, _MOST_CARDS = 3, 9, 8, 18
# Of one search. It also bounds what a try costs the site.
_WORK = 6000
_LEAST_GAIN = 10
_MOST_OF_AN_AIM = 0.6


def puzzles_of(rules: Rules, seed: int, count: int) -> list[Puzzle]:
    dice, aims = Random(f"{seed} {rules.mode} {rules.players}"), Counter[Aim]()
    found: dict[str, Puzzle] = {}
    while len(found) < count:
        for ending in _endings(rules, dice):
            wanted = [aim for aim in Aim if aims[aim] < _MOST_OF_AN_AIM * count]
            with suppress(OutOfWork):
                # One a deal, or the next would give this one's answer away.
                if puzzle := _puzzle_in(ending, wanted):
                    found[puzzle.key] = puzzle
                    aims[puzzle.goal.aim] += 1
                    break
    return list(found.values())


def _endings(rules: Rules, dice: Random) -> Iterator[Puzzle]:
    """Of one deal, each with its mover turned to seat 0, and no real goal yet."""
    game = Match.new(rules).deal(rules.cut(dice.sample(rules.deck, len(rules.deck))))
    saves_bonuses = dice.random() < 0.5
    while (seat := game.to_move) is not None and game.current and not game.current.closing:
        deal, sizes = game.current, [len(hand) for hand in game.current.hands]
        if not deal.trick:
            at_the_lead = deal
        others = sizes[:seat] + sizes[seat + 1 :]
        if (
            _FEWEST_OWN <= sizes[seat] <= _MOST_OWN
            and max(others) <= _MOST_OF_ANOTHER
            and sum(sizes) <= _MOST_CARDS
        ):
            hands = tuple(map(format_cards, at_the_lead.hands[seat:] + at_the_lead.hands[:seat]))
            out = tuple((other - seat) % rules.players for other in at_the_lead.finish_order)
            moves = tuple(format_cards(move.play.cards) if move.play else "" for move in deal.trick)
            leader = ((deal.trick[0].seat if deal.trick else seat) - seat) % rules.players
            yield Puzzle(rules, hands, out, leader, moves, Goal(Aim.OUT))
        game = game.play(seat, _move(game.view(seat), saves_bonuses))


def _move(view: View, saves_bonuses: bool) -> Cards:
    """Left to itself, a bot cashes every bonus long before the ending."""
    if saves_bonuses and len(view.hand) > _MOST_OWN - 2:
        paying = [big for big in heuristic.Split.of(view.rules, view.hand).bigs if bonus_for(view.rules, big)]
        if paying and (rest := without(view.hand, paying[0].cards)):
            view = view._replace(hand=rest)
    return heuristic.choose(view, heuristic.NORMAL)


def _puzzle_in(ending: Puzzle, aims: list[Aim]) -> Puzzle | None:
    """The obvious move must fail, as must most others, and an answer must really be the better play."""
    game, moves = ending.game, moves_in(ending.game)
    if len(moves) < 3:
        return None
    for goal in _goals(ending, aims):
        puzzle = replace(ending, goal=goal)
        if puzzle.can_be_won(game.play(ME, moves[0]), _WORK) or not puzzle.can_be_won(game, _WORK):
            continue
        answers = puzzle.answers(game, _WORK)
        if 2 * len(answers) > len(moves) or any(_is_too_plain(puzzle, cards) for cards in answers):
            continue
        if _lead_after(game, answers[0]) < _lead_after(game, moves[0]) + _LEAST_GAIN:
            continue
        if not puzzle.can_be_won(game.play(ME, players.normal(game.view(ME)))):
            return _described(puzzle, answers[0], len(moves) / len(answers))
    return None


def _goals(ending: Puzzle, aims: list[Aim]) -> Iterator[Goal]:
    """The rarer kinds first."""
    game, view = ending.game, ending.game.view(ME)
    assert game.current is not None
    bonuses = [bonus_for(view.rules, big) for big in heuristic.Split.of(view.rules, view.hand).bigs]
    if Aim.BONUS in aims and any(bonuses):
        yield Goal(Aim.BONUS, max(bonuses))
    if Aim.PARTNER_OUT in aims and view.rules.players == 4 and view.hand_sizes[PARTNER]:
        yield Goal(Aim.PARTNER_OUT)
    if Aim.OUT in aims:
        yield Goal(Aim.OUT)
    if Aim.POINTS in aims:
        most = view.trick_points + sum(map(card_points, game.current.hands))
        goals = (Goal(Aim.POINTS, points) for points in range(most, _LEAST_GAIN, -5))
        yield from islice((goal for goal in goals if replace(ending, goal=goal).can_be_won(game, _WORK)), 1)


def _is_too_plain(puzzle: Puzzle, answer: Cards) -> bool:
    view = puzzle.game.view(ME)
    cashes = answer and bonus_for(view.rules, read_play(view.rules, answer, view.to_beat))
    return len(answer) == len(view.hand) or bool(cashes and puzzle.goal.aim is Aim.BONUS)


def _lead_after(game: Match, cards: Cards) -> float:
    after = game.play(ME, cards)
    assert after.current is not None
    score, lead = after.deal_scores[-1], lead_of(0)
    solver = Solver(after.view(ME), lead)
    solver.work = 3 * _WORK
    return lead(score.card_points, score.bonus) + solver.value_as_it_stands(solver.held(after.current.hands))


def _described(puzzle: Puzzle, answer: Cards, moves_an_answer: float) -> Puzzle:
    games = [puzzle.game, *puzzle.played_on(puzzle.game, stops_for_me=False)]
    themes = tuple(_themes(puzzle, answer, games[-1]))
    traps = sum(
        game.to_move == ME and 2 * len(puzzle.answers(game)) <= len(moves_in(game)) for game in games[1:-1]
    )
    cards = sum(puzzle.game.view(ME).hand_sizes)
    rating = 700 + 25 * cards + 90 * log2(moves_an_answer) + 80 * traps + 80 * (Theme.SPLIT in themes)
    return replace(puzzle, themes=themes, first_rating=round(rating))


def _themes(puzzle: Puzzle, answer: Cards, end: Match) -> Iterator[Theme]:
    view, aim, obvious = puzzle.game.view(ME), puzzle.goal.aim, moves_in(puzzle.game)[0]
    play = read_play(view.rules, answer, view.to_beat) if answer else None
    last = end.view(ME)
    if aim is Aim.POINTS and last.to_move is None and last.tricks[-1].winner not in last.finish_order:
        yield Theme.LAST_TRICK
    else:
        yield _THEME_OF[aim]
    if play is None:
        yield Theme.WAIT
        return
    missed = puzzle.game.play(ME, obvious)
    *_, refuted = missed, *puzzle.played_on(missed, stops_for_me=False)
    if view.hand_sizes[1] in (1, 2) and refuted.view(ME).finish_order[len(view.finish_order) :][:1] == (1,):
        yield Theme.GUARD
    if broken_shape(view.rules, view.hand, play) or len(answer) < len(by_rank(view.hand)[play.rank]):
        yield Theme.SPLIT


_THEME_OF = {
    Aim.OUT: Theme.RACE,
    Aim.PARTNER_OUT: Theme.FEED_PARTNER,
    Aim.POINTS: Theme.POINTS,
    Aim.BONUS: Theme.KEEP_BONUS,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--each", type=int, default=112, help="for each mode and number of players (112)")
    asked, games = parser.parse_args(), [Rules(mode, size) for size, mode in product((4, 3, 2), MODES)]
    with Children() as pool:
        # In turns, so that neighbours in the file differ.
        for row in zip(*pool.map(partial(puzzles_of, seed=asked.seed, count=asked.each), games), strict=True):
            print(*(json.dumps(puzzle.written(), separators=(",", ":")) for puzzle in row), sep="\n")
