"""Every choice that a run depends on. On one machine, the same ones make the same weights."""

from dataclasses import dataclass, field
from typing import Any


def _choice(default: float, meaning: str, least: float = 0, most: float = 10**9) -> Any:
    return field(default=default, metadata={"meaning": meaning, "least": least, "most": most})


def option_of(choice: str) -> str:
    return f"--{choice.replace('_', '-')}"


@dataclass(frozen=True)
class Recipe:
    seed: int = _choice(0, "of every shuffle, draw and first weight")
    rounds: int = _choice(10_000, "of self-play; each is about as many deals as there are tables")
    tables: int = _choice(1024, "deals played side by side", least=16)
    actors: int = _choice(2, "the tables are shared among these, and each can use a core", least=1)
    first_rate: float = _choice(3e-3, "the learning rate at the start", most=0.1)
    last_rate: float = _choice(1e-4, "and at the end", most=0.1)
    first_curiosity: float = _choice(0.03, "the entropy bonus at the start", least=1e-3)
    last_curiosity: float = _choice(0.015, "and at the end", least=1e-3)
    generations: int = _choice(3, "equal parts of the rounds; an exploiter is trained after each", least=1)
    exploiter_rounds: int = _choice(300, "for each exploiter")
    exploiter_rate: float = _choice(5e-4, "its learning rate at the start", most=0.1)
    mimic_deals: int = _choice(3000, "that each mimic of the rule-of-thumb bots learns from", least=1)
    guesser_rounds: int = _choice(400, "each gathers about 700 positions for the guesser", least=1)
