"""The serial board's errors and delay: the real firmware in simavr, through the table's debounce and referee.

All is on simulated time. The baseline takes the same edges, and stamps them when the host reads them.
"""

from contextlib import closing
from itertools import product
from pathlib import Path
from random import Random
from statistics import quantiles
from tempfile import TemporaryDirectory

import click

from engine.contracts.wiring import Button
from tests.firmware_bridge.chip import Chip, Programs, build_programs
from tests.firmware_bridge.rig import Rig, race
from tests.firmware_bridge.traffic import at_rest, bouncing, send_commands

GAPS_US = (1, 2, 3, 5, 7, 10, 20, 100, 1_000, 10_000)
DRIFT_PPM = 2000
TIMES = 10_000


@click.command()
@click.option("--races", default=200, show_default=True, help="At each gap.")
def main(races: int) -> None:
    with TemporaryDirectory() as folder:
        programs = build_programs(Path(folder))
        print_races(programs, races)
        print_lost_commands(programs)


def print_lost_commands(programs: Programs) -> None:
    for hands, together in product((at_rest, bouncing), (1, 2)):
        with closing(Chip(programs)) as chip:
            overruns, disobeyed = send_commands(chip, TIMES, together, hands)
        case = f"{hands.__name__}, {together} together"
        print(f"{case}: {disobeyed} of {TIMES} lost, by {overruns} overruns")


def print_races(programs: Programs, races: int) -> None:
    random, delays_ms = Random(1), []
    with closing(Chip(programs, DRIFT_PPM)) as chip:
        rig = Rig(chip, step_us=250)
        rig.run(1_500_000)
        print("gap, us  wrong  dead heats  worst margin error, us  the same if stamped on arrival")
        for gap_us in GAPS_US:
            outcomes = [race(rig, [gap_us], random) for _ in range(races)]
            verdicts = [outcome.verdict for outcome in outcomes]
            worst_us = max(outcome.error_us for outcome in outcomes)
            baseline_us = max(outcome.arrival_error_us for outcome in outcomes)
            wrong, dead_heats = verdicts.count("wrong"), verdicts.count("dead heat")
            print(f"{gap_us:7}  {wrong:5}  {dead_heats:10}  {worst_us:22}  {baseline_us:30.0f}")
            delays_ms += [outcome.delay_us / 1000 for outcome in outcomes]
        cuts = quantiles(delays_ms, n=100)
        print(f"First contact to verdict, with bounce: median {cuts[49]:.1f} ms, p99 {cuts[98]:.1f} ms")
        cuts = quantiles([clean_delay_us(rig, random) / 1000 for _ in range(races)], n=100)
        print(f"Clean edge to verdict: median {cuts[49]:.1f} ms, p99 {cuts[98]:.1f} ms")


def clean_delay_us(rig: Rig, random: Random) -> float:
    pressed_us = rig.chip.now_us + random.uniform(0, 2_000)
    rig.chip.edge(pressed_us, Button(1, "slap"), True)
    rig.chip.edge(pressed_us + 8_000, Button(1, "slap"), False)
    rig.run(32_000)
    return rig.decided_us[-1] - pressed_us


if __name__ == "__main__":
    main()
