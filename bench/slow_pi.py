"""Effects and cards on a part of a core, as a stand-in for a slow Pi.

A real table draws a flat screen at 1080p, and is stopped between slices of a millisecond. Each pile is
slapped, and the next card is flipped while that pile flies. The table itself is `python -m bench.slow_pi`.
"""

import json
import os
import signal
import sys
from bisect import bisect_right
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from threading import Event
from time import sleep
from typing import Any, NamedTuple

from bench.footprint import memory_mb, started
from bench.piped_pins import send_edge
from bench.subjects import our_table
from engine.cards import SEATS, deal_out, seeded_deck
from engine.contracts.wiring import Button
from engine.events import Action, Press
from engine.record import Header, format_line
from engine.referee import Referee
from engine.rules import Rules
from hardware.clock import now_us
from hardware.gpio.pinout import DEFAULT_PINOUT
from hardware.screen.pages.effects import FLIGHT_US, IMPACT_US
from hardware.screen.painter import Painter

RULES = Rules(patterns=("double", "sandwich", "tens"), chances={}, settle_ms=100)
PILES = 60
SLICE_S = 0.001


class Showing(NamedTuple):
    """The lists are from a flip's edge to its card's finished frame."""

    at_rest_ms: list[float]
    in_an_effect_ms: list[float]
    frames_per_s: float  # while a pile flies
    memory_mb: float


def measure(parts: int) -> Showing:
    """On one part in so many of a core."""
    header, done = Header(deal_out(seeded_deck(1), SEATS, 1), 1, RULES), Event()
    with TemporaryDirectory() as data, ThreadPoolExecutor() as pool:
        (deal := Path(data, "deal")).write_bytes(format_line(header))
        with started("bench.slow_pi", data, deal) as table:
            assert table.stdin and table.stdout
            output = pool.submit(table.stdout.readlines)
            sleep(3)
            holding = pool.submit(_hold_back, table.pid, parts, done)
            try:
                calm_us, flights_us = _play(table.stdin.fileno(), header)
            finally:
                done.set()
            holding.result()
            memory = memory_mb(table.pid)
            table.terminate()
            times = json.loads(output.result()[-1])

    def delays_ms(flips_us: list[int]) -> list[float]:
        return [(times["cards"][bisect_right(times["cards"], t_us)] - t_us) / 1000 for t_us in flips_us]

    frames = sum(from_us < t_us < to_us for from_us, to_us in flights_us for t_us in times["others"])
    flying_s = sum(to_us - from_us for from_us, to_us in flights_us) / 1e6
    return Showing(
        delays_ms(calm_us), delays_ms([to_us for _, to_us in flights_us]), frames / flying_s, memory
    )


def _hold_back(pid: int, parts: int, done: Event) -> None:
    while parts > 1 and not done.is_set():
        os.kill(pid, signal.SIGSTOP)
        sleep((parts - 1) * SLICE_S)
        os.kill(pid, signal.SIGCONT)
        sleep(SLICE_S)


def _play(fileno: int, header: Header) -> tuple[list[int], list[tuple[int, int]]]:
    """The flips made when nothing moved, and the spans from a pile's leaving to the next flip."""
    referee, random = Referee(header.hands, header.first, header.rules), Random(0)
    calm_us: list[int] = []
    flights_us: list[tuple[int, int]] = []
    taken_us = 0

    def press(seat: int, kind: Action) -> int:
        t_us = send_edge(fileno, gpio := DEFAULT_PINOUT.buttons[Button(seat, kind)], False)
        referee.judge([Press(t_us, seat, kind)])
        sleep(0.02)
        send_edge(fileno, gpio, True)
        return t_us

    for _ in range(PILES):
        while referee.turn:
            sleep(random.uniform(0.12, 0.16))
            if (t_us := press(referee.turn, "flip")) > taken_us + 1_500_000:
                calm_us.append(t_us)
        sleep(0.15)
        holders = [seat for seat, hand in referee.hands.items() if hand]
        taken_us = press(min(holders, key=lambda seat: len(referee.hands[seat])), "slap")
        sleep((IMPACT_US + random.uniform(0.3, 0.8) * FLIGHT_US) / 1e6)
        assert referee.turn
        flights_us.append((taken_us + IMPACT_US, press(referee.turn, "flip")))
    sleep(0.5)
    return calm_us, flights_us


def _table(data: Path, deal: Path) -> dict[str, list[int]]:
    """When it finished each frame."""
    times: dict[str, list[int]] = {"cards": [], "others": []}
    paint = Painter.paint

    def timed(painter: Painter, *arguments: Any) -> Any:
        if areas := paint(painter, *arguments):
            times["cards" if painter.is_card_only else "others"].append(now_us())
        return areas

    setattr(Painter, "paint", timed)  # noqa: B010, as mypy allows no plain assignment to a method
    cabinet = our_table(data, 0, deal, [], "flat")
    cabinet.dashboard = False
    with closing(cabinet.console):
        cabinet.run()
    return times


if __name__ == "__main__":
    print(json.dumps(_table(*map(Path, sys.argv[1:]))), flush=True)
