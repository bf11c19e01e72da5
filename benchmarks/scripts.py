"""Prepared four-player, four-deck matches: legal, varied, and different at every table."""

import random
from itertools import islice
from typing import NamedTuple

from games import engine

RULES = engine.Rules("four_decks", 4, cap=5000)


class Step(NamedTuple):
    seat: int
    cards: str
    ends_deal: bool


class Script(NamedTuple):
    deals: list[list[str]]
    steps: list[Step]


def prepare(seed: int, moves: int) -> Script:
    """Whole deals, until there are that many moves or the match is over."""
    dice, game, script = random.Random(seed), engine.Match.new(RULES), Script([], [])
    while len(script.steps) < moves and game.status == "in_progress":
        hands = RULES.cut(dice.sample(RULES.deck, len(RULES.deck)))
        script.deals.append(list(map(engine.format_cards, hands)))
        game = game.deal(hands)
        while (seat := game.to_move) is not None and game.current:
            hand, table = game.current.hands[seat], game.current.table
            options = (
                []
                if table and dice.random() < 0.25
                else list(islice(engine.playable(RULES, hand, table), 3 if table else 12))
            )
            cards = dice.choice(options) if options else ()
            game = game.play(seat, cards)
            script.steps.append(Step(seat, engine.format_cards(cards), game.to_move is None))
    return script
