"""The rig's races on a real kernel's lines: gpiozero on lgpio, beside its model and beside our table.

`measure` runs this module under `tools/gpio-vm`. A line has one owner at a time, so each program gets
the same planned edges in turn, and is judged by the times at which they were really made.
"""

import json
import os
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from multiprocessing import Pipe, Process
from multiprocessing.connection import Connection
from pathlib import Path
from random import Random
from select import select
from tempfile import mkdtemp

import gpiozero

from bench.baseline import BOUNCE_TIME_US, modelled_winner
from bench.fairness import OneRaceGames, verdict_of
from bench.races import BUTTONS, Trial, close_hands, make_trial, people
from engine.contracts.wiring import Button
from hardware.clock import now_us
from hardware.gpio.pinout import DEFAULT_PINOUT

ROOT = Path(__file__).parents[1]
GAPS = {"close": close_hands, "people's": people}
QUIET_US = 80_000  # a longer wait between two edges is cut to this
DRIVER_PRIORITY = 20  # below the kernel's interrupt threads

Changes = dict[Button, list[int]]
Outcome = tuple[int | None, str | None]  # the winner, and the race's mark


def measure(races: int) -> dict[str, Counter[str]]:
    """Counts for each of `GAPS`."""
    command = [str(ROOT / "tools/gpio-vm"), sys.executable, "-m", "bench.kernel_races", str(races)]
    patient = os.environ | {"GPIO_VM_TIMEOUT": str(300 + 5 * races)}
    guest = subprocess.run(command, cwd=ROOT, env=patient, stdout=subprocess.PIPE, text=True)
    if guest.returncode:
        raise RuntimeError(f"The guest failed:\n{guest.stdout}")
    return {gaps: Counter(counts) for gaps, counts in json.loads(guest.stdout.splitlines()[-1]).items()}


def usual_program(driver: Connection) -> None:
    from gpiozero.pins.lgpio import LGPIOFactory

    def slapped(seat: int) -> Callable[[], None]:
        return lambda: calls.append(seat)

    pins, calls, buttons = LGPIOFactory(chip=0), list[int](), []
    for button in BUTTONS:
        gpio = DEFAULT_PINOUT.buttons[button]
        buttons.append(gpiozero.Button(gpio, bounce_time=BOUNCE_TIME_US / 1e6, pin_factory=pins))
        if button.kind == "slap":
            buttons[-1].when_pressed = slapped(button.seat)
    while driver.recv():
        outcome = (calls[0] if calls else None, None)
        calls.clear()
        driver.send(outcome)


def our_table(driver: Connection) -> None:
    from hardware.gpio.kernel_pins import KernelFactory

    games = OneRaceGames(now_us(), KernelFactory())
    games.deal(now_us())
    while True:
        wait_s = min(max(games.table.due_us - now_us(), 0) / 1e6, 0.2)
        readable, _, _ = select([driver.fileno(), *games.source.filenos()], [], [], wait_s)
        games.table.step(now_us())
        if driver.fileno() in readable:
            if not driver.recv():
                return
            outcome = games.outcome()
            games.deal(now_us())
            driver.send(outcome)


def _play(program: Callable[[Connection], None], trials: list[Trial]) -> Iterator[tuple[Changes, Outcome]]:
    """Asked for an outcome, the program also gets ready for the next race."""
    here, there = Pipe()
    process = Process(target=program, args=[there])
    process.start()
    there.close()
    here.send(True)
    here.recv()
    for trial in trials:
        made = _drive(trial.changes)
        here.send(True)
        yield made, here.recv()
    here.send(False)
    process.join()


def _drive(planned: Changes) -> Changes:
    made: Changes = {button: [] for button in planned}
    lines = Path(os.environ["GPIO_SIM"])
    files = {b: os.open(lines / f"sim_gpio{DEFAULT_PINOUT.buttons[b]}/pull", os.O_WRONLY) for b in planned}
    edges = sorted((t_us, button) for button, times in planned.items() for t_us in times)
    due_us, last_us = now_us(), 0
    for t_us, button in edges:
        due_us, last_us = due_us + min(t_us - last_us, QUIET_US), t_us
        if (wait_us := due_us - now_us()) > 0:
            time.sleep(wait_us / 1e6)
        made[button].append(now_us())
        os.pwrite(files[button], b"pull-down" if len(made[button]) % 2 else b"pull-up", 0)
        if now_us() - due_us > BOUNCE_TIME_US:  # the emulator stood still: do not hurry through what follows
            due_us = now_us()
    time.sleep(2 * QUIET_US / 1e6)
    for file in files.values():
        os.close(file)
    return made


def _first_seat(made: Changes) -> int:
    return min((times[0], button.seat) for button, times in made.items() if times and button.kind == "slap")[
        1
    ]


def _count(trials: list[Trial]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for made, (winner, _) in _play(usual_program, trials):
        counts["lgpio wrong"] += winner != _first_seat(made)
        counts["model wrong"] += modelled_winner(made) != _first_seat(made)
        counts["same winner"] += modelled_winner(made) == winner
    for made, (winner, mark) in _play(our_table, trials):
        counts[verdict_of(_first_seat(made), winner, mark)] += 1
        counts["ours wrong"] += winner != _first_seat(made)
    return counts


if __name__ == "__main__":
    os.chdir(mkdtemp())  # lgpio makes a pipe in the current folder
    os.sched_setscheduler(0, os.SCHED_FIFO | os.SCHED_RESET_ON_FORK, os.sched_param(DRIVER_PRIORITY))
    random, numbers = Random(0), range(int(sys.argv[1]))
    plans = {gaps: [make_trial(random, 0, hands, faults=0) for _ in numbers] for gaps, hands in GAPS.items()}
    print(json.dumps({gaps: _count(trials) for gaps, trials in plans.items()}))
