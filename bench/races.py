"""Seeded races with a known truth, as the raw edges that real switches, wires and a kernel would give."""

from bisect import bisect_right
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

from engine.cards import SEATS
from engine.wiring import Button
from hardware.debounce import BOUNCE_US
from hardware.gpio.buttons import HOLD_BACK_US

LENGTH_US = 4_000_000
MAX_GAP_US = 50_000
MAX_BOUNCE_US = 6_000
TAP_US = 3_000
FLIP = Button(2, "flip")  # its card makes the double
BUTTONS = (FLIP, *(Button(seat, "slap") for seat in SEATS))


class RawEdge(NamedTuple):
    t_us: int
    closed: bool
    arrives_us: int
    reads_closed: bool


@dataclass
class Trial:
    gap_us: int
    presses: list[tuple[int, Button]]  # the truth, in order: the flip, then the slaps
    stall: range = range(0)  # while the process does not run
    edges: dict[Button, list[RawEdge]] = field(default_factory=dict)


def make_trial(random: Random, start_us: int) -> Trial:
    gap_us = round(MAX_GAP_US ** random.random())
    flip_us = start_us + 100_000
    first_us = flip_us + random.randint(150_000, 400_000)
    first, second, *rest = random.sample(SEATS, random.randint(2, 4))
    slaps = {first: first_us, second: first_us + gap_us}
    slaps |= {seat: first_us + gap_us + 1 + random.randint(0, 40_000) * 2 + n for n, seat in enumerate(rest)}
    presses = sorted([(flip_us, FLIP), *((t_us, Button(seat, "slap")) for seat, t_us in slaps.items())])
    trial = Trial(gap_us, presses)
    if random.random() < 0.1:
        stall_us = first_us + random.randint(-200_000, 10_000)
        trial.stall = range(stall_us, stall_us + random.randint(1_000, 200_000))

    everywhere = _spike_times(random, start_us, first_us) if random.random() < 0.2 else []
    pressed_us = {button: t_us for t_us, button in presses}
    for button in BUTTONS:
        bursts = _press(random, pressed_us[button]) if button in pressed_us else []
        alone = _spike_times(random, start_us, first_us) if random.random() < 0.1 else []
        for t_us in everywhere + alone:
            # A spike just before a press on its own line cannot be told from the press's first bounce.
            if all(not burst[0] - BOUNCE_US - 100 <= t_us <= burst[-1] + TAP_US for burst in bursts):
                bursts.append([t_us, t_us + random.randint(1, 99)])
        trial.edges[button] = _through_kernel(random, sorted(bursts), may_end_wrong=not trial.stall)
    return trial


def _spike_times(random: Random, start_us: int, race_us: int) -> list[int]:
    """Before the flip, where it would burn a card; before the slaps, where it would win; and among them."""
    return [start_us + random.randint(10_000, 90_000), race_us + random.randint(-140_000, 60_000)]


def _press(random: Random, t_us: int) -> list[list[int]]:
    closing = _bounce(random, t_us)
    kind = random.random()
    hold_us = TAP_US if kind < 0.05 else random.randint(30_000, 150_000) if kind < 0.95 else 3_000_000
    return [closing, _bounce(random, closing[-1] + hold_us)]


def _bounce(random: Random, t_us: int) -> list[int]:
    """The times of an odd number of edges. The mean bounce is about 1.6 ms."""
    span_us = min(int(random.expovariate(1 / 1600)), MAX_BOUNCE_US)
    pairs = min(random.randint(0, 5), span_us // 2)
    return [t_us, *sorted(random.sample(range(t_us + 1, t_us + span_us + 1), 2 * pairs))]


def _through_kernel(random: Random, bursts: list[list[int]], may_end_wrong: bool) -> list[RawEdge]:
    """Each edge is queued late, and its direction is read then. In a burst some are also simply wrong."""
    times = [t_us for burst in bursts for t_us in burst]
    edges: list[RawEdge] = []
    for burst in bursts:
        for t_us in burst:
            late_us = random.randint(0, HOLD_BACK_US) if random.random() < 0.1 else random.randint(10, 100)
            arrives_us = max(t_us + late_us, edges[-1].arrives_us if edges else 0)
            reads_closed = bisect_right(times, arrives_us) % 2 == 1
            if t_us != burst[-1] or may_end_wrong:
                reads_closed ^= random.random() < 0.1
            edges.append(RawEdge(t_us, len(edges) % 2 == 0, arrives_us, reads_closed))
    return edges
