"""Deals among the bots that play by rules of thumb, through the engine."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

from games.bots import LEVELS, SPARRING, choose
from games.engine import Cards, Match, Rules, View

STYLES = [bot for bot in LEVELS + SPARRING if bot not in ("easy", "hard", "instinct")]


class Turn(NamedTuple):
    view: View
    hands: Sequence[Cards]
    """By seat."""
    cards: Cards


def turns_of_a_deal(rules: Rules, styles: Sequence[str], rng: Random) -> Iterator[Turn]:
    """Each seat gets one of `styles`."""
    bots = rng.choices(styles, k=rules.players)
    match = Match.new(rules).deal(rules.cut(rng.sample(rules.deck, len(rules.deck))))
    while match.current and (seat := match.to_move) is not None:
        view = match.view(seat)
        cards = choose(bots[seat], view, rng)
        yield Turn(view, match.current.hands, cards)
        match = match.play(seat, cards)
