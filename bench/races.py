"""Seeded races with a known truth, and a model of what switches, wires and a kernel make of them.

Nothing here is taken from the table's own constants, and no fault is kept away from any moment.
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

from engine.cards import SEATS
from engine.contracts.wiring import Button

LENGTH_US = 5_000_000
MAX_GAP_US = 50_000
MAX_BOUNCE_US = 6_000
TAP_US = 3_000
SLOWEST_WAKE_US = 320  # of a healthy kernel's thread
LATEST_US = 20_000
FLIP = Button(1, "flip")  # its card is a jack
BUTTONS = (FLIP, *(Button(seat, "slap") for seat in SEATS))

Reactions = Callable[[Random, int], list[int]]  # of so many hands, in order


class Report(NamedTuple):
    """An edge as the kernel queues it."""

    stamp_us: int
    closed: bool
    arrives_us: int


@dataclass
class Trial:
    presses: list[tuple[int, Button]]  # the truth, in order: the flip, then the slaps
    stall: range = range(0)  # while the process does not run
    changes: dict[Button, list[int]] = field(default_factory=dict)  # each wire closes, opens, closes...
    reports: dict[Button, list[Report]] = field(default_factory=dict)

    @property
    def gap_us(self) -> int:
        return self.presses[2][0] - self.presses[1][0]

    @property
    def first_seat(self) -> int:
        return self.presses[1][1].seat


def close_hands(random: Random, hands: int) -> list[int]:
    """The second follows by 1 us to 50 ms, with as many gaps in each power of ten."""
    first_us = random.randint(150_000, 400_000)
    second_us = first_us + round(MAX_GAP_US ** random.random())
    return [first_us, second_us, *sorted(second_us + random.randint(1, 80_000) for _ in range(hands - 2))]


def people(random: Random, hands: int) -> list[int]:
    """A model of well-matched players: each reacts in about 400 ms, give or take 15%."""
    return sorted(round(400_000 * random.lognormvariate(0, 0.15)) for _ in range(hands))


def make_trial(random: Random, start_us: int, reactions: Reactions, faults: float) -> Trial:
    """`faults` scales the chance of every spike, late edge and misread direction: 0 gives clean lines."""
    flip_us, seats = start_us + 100_000, random.sample(SEATS, random.randint(2, 4))
    slaps_us = [flip_us + reaction_us for reaction_us in reactions(random, len(seats))]
    trial = Trial([(flip_us, FLIP), *zip(slaps_us, (Button(seat, "slap") for seat in seats), strict=True)])
    if random.random() < 0.1:
        stall_us = slaps_us[0] + random.randint(-200_000, 10_000)
        trial.stall = range(stall_us, stall_us + random.randint(1_000, 200_000))

    everywhere = _spike_times(random, start_us, slaps_us[0]) if random.random() < 0.2 * faults else []
    pressed_us = {button: t_us for t_us, button in trial.presses}
    for button in BUTTONS:
        times = _press(random, pressed_us[button]) if button in pressed_us else []
        alone = _spike_times(random, start_us, slaps_us[0]) if random.random() < 0.1 * faults else []
        for t_us in everywhere + alone:
            times += [t_us, t_us + random.randint(1, 99)]
        trial.changes[button] = sorted(t_us for t_us, count in Counter(times).items() if count % 2)
        trial.reports[button] = _through_kernel(random, trial.changes[button], faults)
    return trial


def _spike_times(random: Random, start_us: int, race_us: int) -> list[int]:
    """Before the flip, and round the slaps, where it would win."""
    return [start_us + random.randint(10_000, 90_000), race_us + random.randint(-140_000, 60_000)]


def _press(random: Random, t_us: int) -> list[int]:
    closing = _bounce(random, t_us)
    kind = random.random()
    hold_us = TAP_US if kind < 0.05 else random.randint(30_000, 150_000) if kind < 0.95 else 3_000_000
    return closing + _bounce(random, closing[-1] + hold_us)


def _bounce(random: Random, t_us: int) -> list[int]:
    """The times of an odd number of edges. The mean bounce is about 1.6 ms."""
    span_us = min(int(random.expovariate(1 / 1600)), MAX_BOUNCE_US)
    pairs = min(random.randint(0, 5), span_us // 2)
    return [t_us, *sorted(random.sample(range(t_us + 1, t_us + span_us + 1), 2 * pairs))]


def _through_kernel(random: Random, changes: list[int], faults: float) -> list[Report]:
    """As in Linux's gpiolib-cdev.c. Each interrupt writes the line's one stamp, and wakes its thread.

    The thread takes whichever stamp is there by then, reads the level, and queues the two.
    """
    stamps: list[int] = []
    for t_us in changes:
        stamps.append(max([t_us + random.randint(7, 20), *stamps[-1:]]))
    reports, taken, free_us = [], 0, 0
    while taken < len(stamps):
        wake_us = random.randint(10, SLOWEST_WAKE_US if random.random() < 0.01 else 100)
        runs_us = reads_us = max(stamps[taken] + wake_us, free_us)
        if random.random() < 0.1 * faults:
            reads_us = max(runs_us, stamps[taken] + round(100 * (LATEST_US / 100) ** random.random()))
            if random.random() < 0.5:  # else it was held up after it had taken the stamp
                runs_us = reads_us
        taken, free_us = bisect_right(stamps, runs_us), reads_us
        closed = bisect_right(changes, reads_us) % 2 == 1
        reports.append(Report(stamps[taken - 1], closed ^ (random.random() < 0.1 * faults), reads_us))
    return reports
