"""The charts on a game's page."""

from collections.abc import Sequence

from msgspec import Struct

from dashboard.web.charts import Chart, Point, chart
from engine.events import Burned, Event, Flipped, Taken
from engine.record import Record
from engine.reflex import END_US, Run

MOST_POINTS = 150


class Holdings(Struct, frozen=True):
    chart: Chart
    counts: dict[int, list[int]]  # by seat, after the deal and after each move of a card


def holdings(record: Record, events: Sequence[Event], last: dict[int, int]) -> Holdings:
    """`last` is what each seat held at the end, when the winner may also have gathered the pile."""
    held = {seat: len(hand) for seat, hand in record.header.hands.items()}
    moments = [(0, held.copy())]
    for event in events:
        if isinstance(event, Flipped):
            held[event.seat] -= 1
        elif isinstance(event, Taken):
            held[event.seat] += event.count
        elif isinstance(event, Burned):
            held[event.seat] -= event.count
            if event.to:
                held[event.to] += event.count
        else:
            continue
        moments.append((event.t_us, held.copy()))
    moments.append((moments[-1][0], last))
    drawn = [*moments[:: len(moments) // MOST_POINTS + 1], moments[-1]]
    lines = {f"seat{seat}": [(t_us, counts[seat]) for t_us, counts in drawn] for seat in held}
    return Holdings(
        chart(lines, _clock_labels(moments[-1][0]), str),
        {seat: [counts[seat] for _, counts in moments] for seat in held},
    )


def run_chart(run: Run) -> Chart:
    points: list[Point] = [(0, 0)]
    for slap in run.slaps[:MOST_POINTS]:
        points += [(slap.t_us, points[-1][1]), (slap.t_us, slap.total)]
    return chart({f"seat{run.seat}": [*points, (END_US, run.total)]}, _clock_labels(END_US), "{:,}".format)


def _clock_labels(end_us: int) -> dict[float, str]:
    return {t_us: "{}:{:02}".format(*divmod(t_us // 1_000_000, 60)) for t_us in (0, end_us // 2, end_us)}
