"""From a clean edge to its lockout lamp and to the finished frame, while the dashboard is busy."""

import json
import os
from bisect import bisect_right
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from itertools import count, pairwise
from multiprocessing import get_context
from pathlib import Path
from random import Random
from time import monotonic, sleep
from typing import NamedTuple

from bench.footprint import child_of, free_port, memory_mb, started
from bench.phones import HOST, Load
from bench.piped_pins import send_edge
from engine.cards import SEATS, deal_out, seeded_deck
from engine.contracts.wiring import Button
from engine.events import Judged, Press
from engine.record import Header, format_line
from engine.referee import Referee
from engine.rules import Rules
from hardware.gpio.pinout import DEFAULT_PINOUT

# Every slap is wrong and costs nothing, so that one game gives a thousand lamps.
RULES = Rules(patterns=(), burn=0, lockout_ms=20, settle_ms=100)


class Delays(NamedTuple):
    lamps_ms: list[float]
    frames_ms: list[float]
    load: Load
    dashboard_mb: float  # zero for the baseline, which has one process


def measure(subject: str, data: Path, seconds: int, load: Callable[[int, float], Load]) -> Delays:
    """`load(port, seconds)` runs beside the presses, in a process of its own."""
    header, port, deal = _long_game(), free_port(), data / "deal"
    deal.write_bytes(format_line(header))
    with started("bench.subjects", subject, data, port, deal) as process, ThreadPoolExecutor() as pool:
        assert process.stdin and process.stdout
        output = pool.submit(process.stdout.readlines)
        sleep(3)
        with closing(HTTPConnection(HOST, port, timeout=120)) as connection:  # until its checks are over
            connection.request("GET", "/api/scores")
            connection.getresponse().read()
        with ProcessPoolExecutor(1, get_context("spawn")) as phones:
            loading = phones.submit(load, port, seconds + 2)
            sleep(2)
            judged = _press(process.stdin.fileno(), header, seconds)
        dashboard_mb = memory_mb(child_of(process.pid)) if subject == "ours" else 0
        process.terminate()
        times = json.loads(output.result()[-1])

    lamps = {seat: [t_us for each, t_us in times["lamps"] if each == seat] for seat in SEATS}
    frames = [t_us for (before, _), (after, t_us) in pairwise(times["frames"]) if after != before]
    return Delays(
        [_until_next(press.t_us, lamps[press.seat]) for press in judged if press.verdict == "burned"],
        [_until_next(press.t_us, frames) for press in judged if press.verdict != "ignored" and frames],
        loading.result(),
        dashboard_mb,
    )


def flat_out(port: int, seconds: float) -> Load:
    """Four browsers that open one game's page after another, so that the dashboard is never idle."""
    os.nice(10)  # they stand for other machines, and should not take the table's processor
    load, until_s = Load(), monotonic() + seconds

    def browse(random: Random) -> None:
        while (began_s := monotonic()) < until_s:
            with closing(HTTPConnection(HOST, port, timeout=30)) as connection:
                connection.request("GET", f"/games/{random.randint(1, 10_000)}")
                response = connection.getresponse()
                response.read()
            load.failures += response.status != 200
            load.pages_ms.append(1000 * (monotonic() - began_s))

    with ThreadPoolExecutor(4) as browsers:
        list(browsers.map(browse, map(Random, range(4))))
    return load


def _until_next(t_us: int, times: list[int]) -> float:
    return (times[bisect_right(times, t_us)] - t_us) / 1000


def _press(fileno: int, header: Header, seconds: int) -> list[Judged]:
    """About twenty presses a second, one in six a flip. Our own referee says which are wrong slaps."""
    referee, random = Referee(header.hands, header.first, header.rules), Random(0)
    judged = []
    for number in range(20 * seconds):
        holders = [seat for seat, hand in referee.hands.items() if hand]
        assert referee.turn
        button = (
            Button(holders[number % len(holders)], "slap") if number % 6 else Button(referee.turn, "flip")
        )
        t_us = send_edge(fileno, DEFAULT_PINOUT.buttons[button], False)
        sleep(0.02)
        send_edge(fileno, DEFAULT_PINOUT.buttons[button], True)
        events = referee.judge([Press(t_us, button.seat, "slap" if number % 6 else "flip")])
        judged += [event for event in events if isinstance(event, Judged)]
        sleep(random.uniform(0.025, 0.035))
    return judged


def _long_game() -> Header:
    for seed in count():
        referee = Referee(hands := deal_out(seeded_deck(seed), SEATS, 1), 1, RULES)
        while referee.turn:
            referee.judge([Press(referee.now_us + 1_000_000, referee.turn, "flip")])
            if referee.flips > 1000:
                return Header(hands, 1, RULES)
    raise AssertionError
