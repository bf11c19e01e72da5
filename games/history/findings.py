"""A review's findings as positions, and the judging of another try at one."""

from enum import Enum, auto
from operator import itemgetter
from typing import NamedTuple

from games.bots import broken_shape
from games.bots.mistakes import Mistake, faults_of, mistake_in
from games.engine import Cards, Play, View, parse_cards, read_play
from games.models import Review

from .replays import Replay


class Finding(NamedTuple):
    deal: int
    move: int
    """How many of the deal's moves came before."""
    gain: int
    is_good: bool
    mistake: Mistake
    """For a good move, the mistake that was not made."""

    @property
    def view(self) -> View:
        return self.mistake.view

    @property
    def played(self) -> Play | None:
        return self.mistake.preferred if self.is_good else self.mistake.played


class Try(Enum):
    FOUND = auto()
    AVOIDS_THE_FAULT = auto()
    REPEATED = auto()
    FAULTY = auto()
    OTHER = auto()


def findings_of(review: Review, replay: Replay) -> list[Finding]:
    """The mistakes in the order of play, and then the good moves."""
    findings, place = [], itemgetter("deal", "move")
    for stored in sorted(review.findings, key=place) + sorted(review.good_moves, key=place):
        view, played = replay.decision(stored["deal"], stored["move"])
        is_good = "worse" in stored
        worse, better = (
            (parse_cards(stored["worse"]), played) if is_good else (played, parse_cards(stored["better"]))
        )
        findings.append(
            Finding(stored["deal"], stored["move"], stored["gain"], is_good, mistake_in(view, worse, better))
        )
    return findings


def judge(made: Mistake, cards: Cards) -> tuple[Try, Mistake]:
    """How a legal move compares with the mistake that was made, and its own fault beside the better move."""
    play = read_play(made.view.rules, cards, made.view.to_beat) if cards else None
    if play != made.played and _are_alike(made.view, play, made.preferred):
        return Try.FOUND, made
    tried = mistake_in(made.view, cards, made.better)
    if _are_alike(made.view, tried.played, made.played):
        return Try.REPEATED, tried
    if made.fault in faults_of(made.view, tried.played, made.preferred):
        return Try.FAULTY, tried._replace(fault=made.fault)
    if made.is_plain and not tried.is_plain:
        return Try.AVOIDS_THE_FAULT, tried
    return Try.FAULTY if tried.is_plain else Try.OTHER, tried


def _are_alike(view: View, one: Play | None, other: Play | None) -> bool:
    """Whether they differ at most in suits that do not matter."""

    def gist(play: Play | None) -> object:
        ranks = play and sorted(card.rank for card in play.cards)
        return play and (play.shape, ranks, broken_shape(view.rules, view.hand, play))

    return gist(one) == gist(other)
