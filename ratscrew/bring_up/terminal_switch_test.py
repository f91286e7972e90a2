"""The test of the switches and lamps in a terminal."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from select import select

from rich.console import Console
from rich.live import Live
from rich.table import Table

from engine.contracts.scene import SwitchReading
from engine.contracts.wiring import Button, Delivery, Lamp, Lamps, Source
from engine.errors import RatscrewError
from hardware.clock import now_us
from hardware.switch_test import SwitchTest

LAMP_US = 1_000_000
CURES = {
    "stuck": "is stuck down. Free it, move its wire from NC to NO, or list it in gpio.normally_closed.",
    "noisy": "is noisy. Tighten its connectors; on a long wire add a 10 kOhm pull-up and a 10 nF capacitor.",
    "never pressed": "was never pressed. If you did press it, check both its wires and its pin's number.",
}


class LampTest:
    """Each lamp is lit in its turn. After that, each button lights one of its seat's."""

    def __init__(self, driver: Lamps, lamps: Sequence[Lamp]) -> None:
        self.lamps = lamps
        self.were_lit: set[Lamp] = set()
        self._driver = driver

    def step(self, elapsed_us: int, readings: Sequence[SwitchReading]) -> list[Lamp]:
        """Returns those that are now lit."""
        turn, pressed = elapsed_us // LAMP_US, {reading.button.lamp for reading in readings if reading.down}
        lit = list(self.lamps[turn : turn + 1]) or [lamp for lamp in self.lamps if lamp in pressed]
        self._driver.show(frozenset(lit))
        self.were_lit.update(lit)
        return lit


def run_switch_test(
    source: Source, buttons: Sequence[Button], lamps: LampTest, seconds: int, show: bool
) -> SwitchTest:
    """Listen for so long, or until Ctrl-C."""
    start_us = now_us()
    end_us, test = start_us + seconds * 1_000_000, SwitchTest(buttons, (), source.bounces, start_us)
    console = Console(stderr=True, quiet=not show)
    with Live(console=console) as live, suppress(KeyboardInterrupt):
        for delivery in deliveries(source):
            if delivery.fault:
                raise RatscrewError(delivery.fault)
            if delivery.held is not None:
                test = SwitchTest(buttons, delivery.held, source.bounces, now_us())
            test.watch(delivery)
            lit = lamps.step(now_us() - start_us, test.readings())
            live.update(_table(test.readings(), lit, (end_us - now_us()) // 1_000_000))
            if delivery.complete_us >= end_us:
                break
    return test


def _table(readings: Sequence[SwitchReading], lit: Sequence[Lamp], left_s: int) -> Table:
    table = Table("Button", "Now", "Presses", "Bounce", "Spikes", "Verdict")
    table.caption = (
        f"Lit now: {', '.join(map(str, lit)) or 'no lamp'}.\n"
        f"Press each button a few times. {max(left_s, 0)} s left; Ctrl-C ends sooner."
    )
    for each in readings:
        state, bounce = "down" if each.down else "up", f"{each.bounce_us / 1000:.1f} ms"
        table.add_row(str(each.button), state, str(each.presses), bounce, str(each.spikes), each.verdict)
    return table


def deliveries(source: Source) -> Iterator[Delivery]:
    """What comes, and something at least every 20 ms."""
    while True:
        yield source.read(now_us())
        select(source.filenos(), [], [], 0.02)
