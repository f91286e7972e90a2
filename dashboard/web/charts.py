"""The geometry of the pages' line charts. `templates/charts.html` draws it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import count
from math import ceil, floor

from msgspec import Struct

LEFT, RIGHT, TOP, BOTTOM = 46, 332, 10, 140  # in a view box of 340 by 162

Point = tuple[float, float]


class Chart(Struct, frozen=True):
    lines: dict[str, list[Point]]  # by their class in the style sheet
    levels: list[tuple[float, str]]  # each grid line's y, and its label
    labels: list[tuple[float, str]]  # along the bottom, each with its x


def chart(
    lines: Mapping[str, Sequence[Point]], labels: Mapping[float, str], words: Callable[[int], str]
) -> Chart:
    """Each line has a point at least. `words` labels a level."""
    xs, ys = [x for line in lines.values() for x, _ in line], [y for line in lines.values() for _, y in line]
    steps: Iterable[int] = (digit * 10**power for power in count() for digit in (1, 2, 5))
    step = next(step for step in steps if max(ys) - min(ys) <= 4 * step)
    lowest = floor(min(ys) / step)
    levels = [step * level for level in range(lowest, max(ceil(max(ys) / step), lowest + 1) + 1)]
    first, width = min(xs), max(xs) - min(xs)

    def across(x: float) -> float:
        return round(LEFT + (RIGHT - LEFT) * ((x - first) / width if width else 0.5), 1)

    def up(y: float) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * (y - levels[0]) / (levels[-1] - levels[0]), 1)

    return Chart(
        {name: [(across(x), up(y)) for x, y in line] for name, line in lines.items()},
        [(up(level), words(level)) for level in levels],
        [(across(x), label) for x, label in labels.items()],
    )
