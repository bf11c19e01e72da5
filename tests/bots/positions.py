"""Setting up small positions."""

from random import Random

from games.bots import choose
from games.engine import Match, Rules, View, format_cards, parse_cards
from tests.engine.tables import rules_id, shuffled_hands


def view_after(hands: list[str], *moves: str, mode: str = "three_decks", **options) -> View:
    """The view of the seat to move, once seat 0 has led and these moves are made."""
    match = Match.new(Rules(mode, len(hands), **options)).deal(map(parse_cards, hands))
    for move in moves:
        match = match.play(match.to_move, parse_cards(move))
    return match.view(match.to_move)


def move_of(level: str, view: View) -> str:
    return format_cards(sorted(choose(level, view, Random(0)))) or "pass"


def positions(rules):
    """Each turn of two deals, with the view of the seat to move."""
    rng = Random(rules_id(rules))
    for level in ("erratic", "hoarder"):
        match = Match.new(rules).deal(shuffled_hands(rules, rng))
        while match.to_move is not None:
            view = match.view(match.to_move)
            yield match, view
            match = match.play(view.seat, choose(level, view, rng))
