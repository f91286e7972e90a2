"""The charts on a player's page."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from itertools import pairwise
from math import ceil
from statistics import median

from msgspec import Struct

from dashboard.store.history import Appearance
from dashboard.web.charts import Chart, Point, chart
from dashboard.web.clocks import when

BIN_MS, BINS = 100, 11  # the last is for all that are slower
MOST_STRETCHES = 20


class Spread(Struct, frozen=True):
    """A player's slap times beside the house's."""

    chart: Chart
    median_us: int
    house_median_us: int
    rows: list[tuple[str, int, int]]  # a range of times, with the player's percentage in it and the house's


class Progress(Struct, frozen=True):
    chart: Chart
    rows: list[tuple[str, int, int]]  # for each stretch of games: its end, its games and its figure


def spread(own_us: list[int], house_us: list[int]) -> Spread | None:
    if not own_us:
        return None
    own_us, house_us = sorted(own_us), sorted(house_us or own_us)
    own, house = _percentages(own_us), _percentages(house_us)
    ranges = [f"{bin_ * BIN_MS} to {(bin_ + 1) * BIN_MS} ms" for bin_ in range(BINS - 1)] + ["Slower"]
    labels: dict[float, str] = {0: "0", 2: "200", 4: "400", 6: "600", 8: "800 ms", BINS: "slower"}
    return Spread(
        chart({"house": _outline(house), "own": _outline(own)}, labels, "{}%".format),
        round(median(own_us)),
        round(median(house_us)),
        [row for row in zip(ranges, own, house, strict=True) if any(row[1:])],
    )


def slap_progress(games: Sequence[Appearance]) -> Progress | None:
    """The median slap, in milliseconds."""
    return _progress(
        [game for game in games if game.slaps_us],
        lambda stretch: round(median(us for game in stretch for us in game.slaps_us) / 1000),
    )


def reflex_progress(games: Sequence[Appearance]) -> Progress | None:
    """The best score."""
    runs = [game for game in games if game.score is not None]
    return _progress(runs, lambda stretch: max(game.score or 0 for game in stretch))


def _progress(games: list[Appearance], figure: Callable[[list[Appearance]], int]) -> Progress | None:
    if len(games) < 2:
        return None
    size = ceil(len(games) / MOST_STRETCHES)
    stretches = [games[max(0, end - size) : end] for end in range(len(games), 0, -size)][::-1]
    pattern = "%H:%M" if games[0].started[:10] == games[-1].started[:10] else "%-d %b %Y"
    rows = [(when(stretch[-1].started, pattern), len(stretch), figure(stretch)) for stretch in stretches]
    points = [(index, value) for index, (_, _, value) in enumerate(rows)]
    return Progress(
        chart({"trend": points}, {0: rows[0][0], len(rows) - 1: rows[-1][0]}, "{:,}".format), rows
    )


def _percentages(sorted_us: list[int]) -> list[int]:
    edges = [*(bisect_left(sorted_us, bin_ * BIN_MS * 1000) for bin_ in range(BINS)), len(sorted_us)]
    return [round(100 * (end - start) / len(sorted_us)) for start, end in pairwise(edges)]


def _outline(heights: list[int]) -> list[Point]:
    tops = ((bin_ + side, height) for bin_, height in enumerate(heights) for side in (0, 1))
    return [(0, 0), *tops, (BINS, 0)]
