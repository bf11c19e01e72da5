"""Rules and deals that many tests share."""

from dataclasses import fields
from random import Random

from games.engine import MODES, Cards, Rules
from games.engine.rules import SWITCHES, TONGZI_FROM

STANDARD_RULES = [Rules(mode, players) for mode in MODES for players in (2, 3, 4)]
HOUSE_RULES = [
    Rules("three_decks", 2, kickers=False),
    Rules("three_decks", 3, hidden_cards=True, must_beat=True),
    Rules("three_decks", 4, jokers=True),
    Rules("four_decks", 4, must_beat=True, hidden_cards=True),
    Rules("four_decks", 3, kickers=False, must_beat=True),
    Rules("happy_xi", 2, must_beat=True, tongzi_bonus=True),
    Rules("happy_xi", 4, kickers=False, tongzi_bonus=True),
    Rules.regional("four_decks", 4),
    Rules.regional("happy_xi", 4, tongzi_from="J", xi_accumulates=True),
    Rules.regional("four_decks", 2, kickers=True, must_beat=True, cap=None, max_deals=3),
    Rules("three_decks", 3, jokers=True, high_runs=True, suit_order=False, tongzi_from="5"),
]
VARIED_RULES = STANDARD_RULES + HOUSE_RULES


def random_rules(rng: Random) -> Rules:
    return Rules(
        rng.choice(MODES),
        rng.choice((2, 3, 4)),
        place_unit=rng.randrange(0, 201, 10),
        tongzi_from=rng.choice([*TONGZI_FROM]),
        **{name: rng.random() < 0.5 for name in SWITCHES},
    )


def rules_id(rules: Rules) -> str:
    changed = [option.name for option in fields(rules)[2:] if getattr(rules, option.name) != option.default]
    return "-".join([rules.mode, str(rules.players), *changed])


def shuffled_hands(rules: Rules, rng: Random) -> tuple[Cards, ...]:
    return rules.cut(rng.sample(rules.deck, len(rules.deck)))
