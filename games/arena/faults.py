"""A bot that raised or moved illegally, and the record that leads back to that turn."""

import json
import reprlib
from dataclasses import asdict
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from games.engine import Card, Cards, Match, Record, View, format_cards
from games.engine.cards import RANKS
from games.engine.record import RecordedDeal, write_record


class BotFault(Exception):
    """`record` is the match as a JSON object. It ends with the illegal move, if a record can hold that."""

    def __init__(self, text: str, record: dict[str, Any]) -> None:
        super().__init__(text, record)
        self.text, self.record = text, record

    def __str__(self) -> str:
        return self.text


class Turn(NamedTuple):
    """What a bot is asked."""

    view: View
    rng: Random


class Log:
    """The hands and moves of one match so far."""

    def __init__(self, match: Match, bots: list[str]) -> None:
        self._start, self._bots = match, bots
        self._deals: list[tuple[list[Cards], list[Cards]]] = []

    def deal(self, hands: list[Cards]) -> None:
        self._deals.append((hands, []))

    def move(self, cards: Cards) -> None:
        self._deals[-1][1].append(cards)

    def fault(self, view: View, rng_state: object, what: str, refused: Cards | None = None) -> BotFault:
        assert view.seat is not None
        rules, moves = view.rules, self._deals[-1][1]
        turn = {"moves_before": len(moves), "rng": rng_state}
        place = f"{rules.mode} for {rules.players}, deal {len(self._deals)}, move {len(moves) + 1}"
        if refused is not None and set(refused) <= set(rules.deck):
            self.move(refused)
        deals = [(map(format_cards, hands), map(format_cards, moves)) for hands, moves in self._deals]
        record = write_record(asdict(rules), self._bots, self._start.first_leader, deals, dissolved=False)
        table = format_cards(view.to_beat.cards) if view.to_beat else "nothing; it leads"
        lines = [
            f"{self._bots[view.seat]} failed at seat {view.seat} ({place}).",
            f"Its hand: {format_cards(view.hand)}",
            f"To beat: {table}",
            what,
        ]
        return BotFault("\n".join(lines), record | {"failed_turn": turn})


def why_not_cards(answer: object) -> str | None:
    if isinstance(answer, tuple | list) and all(_is_a_card(each) for each in answer):
        return None
    return (
        f"It returned {reprlib.repr(answer)}. Return a tuple or list of cards from view.hand, or () to pass."
    )


def _is_a_card(value: object) -> bool:
    return isinstance(value, Card) and value.rank in RANKS


def failed_turn(path: str | Path) -> Turn:
    """From the file that `dtz arena` saved: the view and the random source, as the bot was given them."""
    saved = json.loads(Path(path).read_text(encoding="utf-8"))
    record, turn = Record.read(saved), saved["failed_turn"]
    *earlier, last = record.deals
    before = RecordedDeal(last.hands, last.moves[: turn["moves_before"]])
    *_, match = record._replace(deals=(*earlier, before)).ends()
    rng, (version, words, spare_gauss) = Random(), turn["rng"]
    rng.setstate((version, tuple(words), spare_gauss))
    return Turn(match.view(match.to_move), rng)
