"""The real firmware on a simulated chip, whose time passes only when it is run."""

import subprocess
from heapq import heappop, heappush
from pathlib import Path
from random import Random
from subprocess import PIPE
from typing import NamedTuple

from engine.contracts.wiring import Button, Lamp
from firmware_bridge import flashing
from firmware_bridge.pins import BUTTON_PINS, LAMP_PINS

# The Uno's printed names, as the chip's port and bit.
HEADER = {
    **{f"D{bit}": ("D", bit) for bit in range(8)},
    **{f"D{8 + bit}": ("B", bit) for bit in range(6)},
    **{f"A{bit}": ("C", bit) for bit in range(6)},
}


class Programs(NamedTuple):
    harness: Path
    image: Path


def build_programs(folder: Path) -> Programs:
    sources, harness = Path(__file__).parent.glob("*.c"), folder / "harness"
    subprocess.run(["cc", "-O2", "-I/usr/include/simavr", *sources, "-lsimavr", "-o", harness], check=True)
    return Programs(harness, flashing.build(folder))


class Chip:
    """Its times are true microseconds, which its resonator may get wrong by `ppm`."""

    def __init__(self, programs: Programs, ppm: int = 0) -> None:
        self.now_us = 0.0
        self.overruns = 0  # bytes that its UART has lost since power-up
        self.high_pins: set[str] = set()
        self._programs = programs
        self._cycles_per_us = 16 * (1 + ppm / 1e6)
        self._edges: list[tuple[float, Button, bool]] = []
        self._closed: set[Button] = set()
        self._power_up()

    @property
    def lit(self) -> set[Lamp]:
        return {lamp for lamp, pin in LAMP_PINS.items() if pin in self.high_pins}

    def edge(self, t_us: float, button: Button, closed: bool) -> None:
        heappush(self._edges, (t_us, button, closed))

    def press(self, t_us: float, button: Button, random: Random, hold_us: float = 9_000) -> None:
        """Close and open a switch that bounces for up to 6 ms each time."""
        for start_us, closed in ((t_us, True), (t_us + hold_us, False)):
            self.edge(start_us, button, closed)
            span_us = random.uniform(100, 6_000)
            bounces = sorted(random.uniform(5, span_us) for _ in range(2 * random.randint(1, 8)))
            for count, after_us in enumerate(bounces):
                self.edge(start_us + after_us, button, closed == (count % 2 == 1))

    def run(self, span_us: float, received: bytes = b"") -> bytes:
        """Give the UART these bytes, let time pass, and return what it sent."""
        self.now_us += span_us
        self._commands += (f"u {byte}" for byte in received)
        while self._edges and self._edges[0][0] <= self.now_us:
            t_us, button, closed = heappop(self._edges)
            self._run_to(t_us)
            self._drive(button, closed)
        self._run_to(self.now_us)
        assert self._process.stdin and self._process.stdout
        print(*self._commands, "?", sep="\n", file=self._process.stdin, flush=True)
        self._commands.clear()
        sent, outputs, overruns = self._process.stdout.readline().split(":")
        self.overruns = int(overruns)
        ports = dict(zip("BCD", bytes.fromhex(outputs), strict=True))
        self.high_pins = {pin for pin, (port, bit) in HEADER.items() if ports[port] >> bit & 1}
        return bytes.fromhex(sent)

    def reset(self) -> None:
        self.close()
        self._power_up()

    def close(self) -> None:
        self._process.communicate()

    def _power_up(self) -> None:
        self._process = subprocess.Popen(self._programs, stdin=PIPE, stdout=PIPE, text=True)
        self._powered_us = self.now_us
        self._commands: list[str] = []
        self.high_pins = set()
        for button in list(self._closed):
            self._drive(button, True)

    def _run_to(self, t_us: float) -> None:
        self._commands.append(f"r {max(0, round((t_us - self._powered_us) * self._cycles_per_us))}")

    def _drive(self, button: Button, closed: bool) -> None:
        port, bit = HEADER[BUTTON_PINS[button]]
        self._closed = self._closed | {button} if closed else self._closed - {button}
        self._commands.append(f"p {port} {bit} {closed:d}")
