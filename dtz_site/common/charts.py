"""Line charts, as coordinates for `parts/chart.html`."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

_LEFT, _RIGHT, _TOP, _BOTTOM = 42, 350, 10, 170


class Point(NamedTuple):
    x: float
    y: int
    title: str = ""
    link: str = ""
    flag: int | None = None
    """A number to mark it with."""


def line_chart(
    series: Sequence[tuple[str, Sequence[Point]]], marks: Sequence[tuple[float, str]] = ()
) -> dict[str, Any]:
    """`series` are named lines, and `marks` label places along the bottom."""
    points = [point for _name, line in series for point in line]
    low, high = min(point.y for point in points), max(point.y for point in points)
    step = _round_step((high - low) / 4)
    low, high = low // step * step, max(math.ceil(high / step), low // step + 1) * step
    widest = max(point.x for point in points) or 1

    def across(x: float) -> str:
        return f"{_LEFT + (_RIGHT - _LEFT) * x / widest:.1f}"

    def down(y: int) -> str:
        return f"{_BOTTOM - (_BOTTOM - _TOP) * (y - low) / (high - low):.1f}"

    return {
        "levels": [(down(value), value) for value in range(low, high + 1, step)],
        "marks": [(across(x), label) for x, label in marks[:: math.ceil(len(marks) / 12) or 1]],
        "lines": [
            (name, [(across(point.x), down(point.y), point) for point in line]) for name, line in series
        ],
    }


def _round_step(least: float) -> int:
    scale = 10 ** max(1, math.floor(math.log10(max(1, least))))
    return int(next(factor * scale for factor in (1, 2, 5, 10) if factor * scale >= least))
