"""Whether a review finds blunders planted in matches of `hard`."""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from random import Random
from tempfile import TemporaryDirectory

from games import bots
from games.children import Children
from games.engine import Cards, Match, Play, Rules, Shape, View, playable, read_play
from games.teacher.asking import appraise
from tests.support.browsing import Crowd, chromium
from tests.support.site import Site

from .report import print_table

# The review's thresholds were chosen on other seeds.
_FIRST_MATCH, _MATCHES = 100, 18
_GAMES = [Rules(mode, players) for mode in ("three_decks", "four_decks", "happy_xi") for players in (2, 4, 3)]
_OF_A_KIND_A_MATCH = 2
Decision = tuple[View, Cards]


def _plays(view: View) -> Iterator[Play]:
    return (
        read_play(view.rules, cards, view.to_beat) for cards in playable(view.rules, view.hand, view.to_beat)
    )


def _is_partners(view: View) -> bool:
    return view.to_beat is not None and view.table_seat == view.rules.partner_of(view.seat or 0)


def _split(view: View, _chosen: Cards) -> Cards | None:
    """A single out of a 筒子 or 喜."""
    spoilt = (
        play.cards
        for play in _plays(view)
        if len(play.cards) == 1 and bots.broken_shape(view.rules, view.hand, play) in (Shape.TONGZI, Shape.XI)
    )
    return next(spoilt, None) if len(view.hand) >= 10 else None


def _let_go(view: View, chosen: Cards) -> Cards | None:
    is_rich = view.to_beat and view.trick_points + view.trick_bonus >= 40
    return () if is_rich and chosen and not _is_partners(view) else None


def _bomb_partner(view: View, chosen: Cards) -> Cards | None:
    bombs = (play.cards for play in _plays(view) if play.shape is Shape.BOMB)
    return next(bombs, None) if _is_partners(view) and not chosen else None


def _waste(view: View, chosen: Cards) -> Cards | None:
    """The hand's best bomb on a single that is worth nothing, where a single would do."""
    bombs = (play for play in _plays(view) if play.shape is Shape.BOMB)
    best = max(bombs, key=lambda play: (play.strength, play.rank), default=None)
    is_cheap = view.to_beat and not view.trick_points and len(chosen) == 1 and len(view.hand) >= 20
    return best.cards if is_cheap and best else None


def _stay_in(view: View, chosen: Cards) -> Cards | None:
    return chosen[:1] if view.to_beat is None and 1 < len(chosen) == len(view.hand) else None


def _forgo_last_trick(view: View, chosen: Cards) -> Cards | None:
    return () if view.closing and chosen and view.trick_points >= 10 else None


_BLUNDERS: dict[str, Callable[[View, Cards], Cards | None]] = {
    "A single out of a 筒子 or 喜": _split,
    "Passing on 40 points or more": _let_go,
    "Bombing the partner": _bomb_partner,
    "The best bomb on a worthless single": _waste,
    "Not going out": _stay_in,
    "Passing on a last trick of 10 points or more": _forgo_last_trick,
}


def decisions_of_hard(rules: Rules, dice: Random) -> list[Decision]:
    """Seat 0's, over a whole match in which `hard` has every seat."""
    game, decisions = Match.new(rules), []
    while game.status == "in_progress":
        game = game.deal(rules.cut(dice.sample(rules.deck, len(rules.deck))))
        while (seat := game.to_move) is not None:
            view = game.view(seat)
            cards = bots.choose("hard", view, dice)
            decisions += [(view, cards)] * (seat == 0)
            game = game.play(seat, cards)
    return decisions


def planted_in(decisions: list[Decision], dice: Random) -> Iterator[tuple[str, Decision]]:
    for kind, plant in _BLUNDERS.items():
        places = [
            (view, blunder)
            for view, chosen in decisions
            if (blunder := plant(view, chosen)) is not None and sorted(blunder) != sorted(chosen)
        ]
        for place in dice.sample(places, min(len(places), _OF_A_KIND_A_MATCH)):
            yield kind, place


def _is_called_a_mistake(decision: Decision) -> bool:
    found = appraise(*decision)
    return found is not None and not found.is_good


def _trial(number: int) -> list[tuple[str, bool]]:
    """Whether each blunder that is planted in one match is found."""
    dice = Random(f"review {number}")
    decisions = decisions_of_hard(_GAMES[number % len(_GAMES)], dice)
    return [(kind, _is_called_a_mistake(each)) for kind, each in planted_in(decisions, dice)]


def run() -> None:
    with Children() as pool:
        trials = pool.map(_trial, range(_FIRST_MATCH, _FIRST_MATCH + _MATCHES))
        blunders = [blunder for some in trials for blunder in some]
    planted = Counter(kind for kind, _is_found in blunders)
    found = Counter(kind for kind, is_found in blunders if is_found)
    print_table(
        f"Blunders planted in {_MATCHES} matches of `hard`",
        ["Blunder", "Planted", "Found"],
        [
            *([kind, planted[kind], found[kind]] for kind in _BLUNDERS),
            ["All", planted.total(), found.total()],
        ],
    )
    print(f"A first finding showed after {', '.join(f'{each:.1f}' for each in _waits())} s.")


def _waits() -> Iterator[float]:
    """From the tap in a browser, for matches in which the person played as `easy` does."""
    with TemporaryDirectory() as data, Site(data) as site, chromium() as browser:
        visit = Crowd(browser, site.url)
        for players in (2, 3, 4):
            key, (session,) = site.backstage.finished_match([f"二姨{players}", *["normal"] * (players - 1)])
            page = visit(f"/matches/{key}/", session)
            started = time.monotonic()
            page.get_by_test_id("review").click()
            page.get_by_test_id("mistake").first.wait_for()
            yield time.monotonic() - started
            page.get_by_test_id("review-done").wait_for(timeout=300_000)
