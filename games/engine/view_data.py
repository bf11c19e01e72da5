"""A view as plain data, fit for JSON, and back again. The names are `View`'s, but `to_beat` is `table`."""

from collections.abc import Iterable, Mapping
from typing import Any

from .cards import Cards, parse_cards
from .deal import DealScore
from .modes import Shape
from .rules import OPTIONS, Rules
from .scoring import Move, Trick
from .shapes import Play
from .view import View

_LISTS = ("score", "bonus", "hand_sizes", "finish_order")


def write_view(view: View) -> dict[str, Any]:
    score = view.deal_score
    return {
        **{name: value for name, value in view._asdict().items() if name != "to_beat"},
        **{name: list(getattr(view, name)) for name in _LISTS},
        "rules": {name: getattr(view.rules, name) for name in OPTIONS},
        "deal_score": score and {name: list(values) for name, values in score._asdict().items()},
        "hand": list(map(str, view.hand)),
        "table": view.to_beat and _write_play(view.to_beat),
        "trick": _write_moves(view.trick),
        "tricks": [
            {**trick._asdict(), "moves": _write_moves(trick.moves), "play": _write_play(trick.play)}
            for trick in view.tricks
        ],
    }


def read_view(data: Mapping[str, Any]) -> View:
    """Equal to the view that was written. It passes over members that a later version has added."""
    score = data["deal_score"]
    return View(**{name: data[name] for name in View._fields if name in data})._replace(
        **{name: tuple(data[name]) for name in _LISTS},  # type: ignore[arg-type]
        rules=Rules.among(data["rules"]),
        deal_score=score and DealScore._make(tuple(score[name]) for name in DealScore._fields),
        hand=_read_cards(data["hand"]),
        to_beat=data["table"] and _read_play(data["table"]),
        trick=_read_moves(data["trick"]),
        tricks=tuple(
            Trick(
                _read_moves(trick["moves"]),
                trick["winner"],
                _read_play(trick["play"]),
                trick["points"],
                trick["bonus"],
            )
            for trick in data["tricks"]
        ),
    )


def _write_moves(moves: Iterable[Move]) -> list[dict[str, Any]]:
    return [{"seat": seat, "play": play and _write_play(play)} for seat, play in moves]


def _read_moves(moves: Iterable[Mapping[str, Any]]) -> tuple[Move, ...]:
    return tuple(Move(move["seat"], move["play"] and _read_play(move["play"])) for move in moves)


def _write_play(play: Play) -> dict[str, Any]:
    return {**play._asdict(), "shape": play.shape.value, "cards": list(map(str, play.cards))}


def _read_play(play: Mapping[str, Any]) -> Play:
    return Play(
        Shape(play["shape"]), _read_cards(play["cards"]), play["rank"], play["length"], play["strength"]
    )


def _read_cards(names: Iterable[str]) -> Cards:
    return parse_cards(" ".join(names))
