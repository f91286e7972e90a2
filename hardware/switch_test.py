"""The switch test: how each button bounces, whether it is stuck or noisy, and the skew between seats."""

from collections import deque
from collections.abc import Iterable
from itertools import combinations
from statistics import median_low

from engine.contracts.scene import SwitchReading
from engine.contracts.wiring import Button, Delivery, Edge
from hardware.debounce import OPEN_US, Debouncer

STUCK_US = 3_000_000
NOISY_SPIKES = 3
QUIET_US = OPEN_US // 2  # edges nearer than this are one bounce
SAME_PRESS_US = 1_000
SKEW_PRESSES = 5  # two hands do not land within `SAME_PRESS_US` this many times running


class _Switch:
    def __init__(self, button: Button, held: bool, now_us: int) -> None:
        self.stamps: deque[int] = deque(maxlen=100)
        self._debouncer = Debouncer(button, held)
        self._down_us = now_us if held else None
        self._presses = self._spikes = self._bounce_us = 0
        self._burst_us = self._last_us = -OPEN_US

    def feed(self, edge: Edge) -> None:
        self.advance(edge.t_us)
        if edge.t_us - self._last_us > QUIET_US:
            self._burst_us = edge.t_us
        self._last_us = edge.t_us
        self._debouncer.feed(edge)

    def advance(self, t_us: int) -> None:
        undecided_us = self._debouncer.first_us
        clean = self._debouncer.advance(t_us)
        self.count(clean)
        if not clean and self._debouncer.first_us != undecided_us:
            self._spikes += 1
        if self._down_us is not None or clean:
            self._bounce_us = max(self._bounce_us, self._last_us - self._burst_us)

    def count(self, clean: list[Edge]) -> None:
        for edge in clean:
            self._down_us = edge.t_us if edge.down else None
            if edge.down:
                self._presses += 1
                self.stamps.append(edge.t_us)

    def reading(self, now_us: int) -> SwitchReading:
        down = self._down_us is not None
        facts = (self._debouncer.button, down, self._presses, self._bounce_us, self._spikes)
        if self._down_us is not None and (not self._presses or now_us - self._down_us >= STUCK_US):
            return SwitchReading(*facts, "stuck")
        if self._spikes >= NOISY_SPIKES:
            return SwitchReading(*facts, "noisy")
        return SwitchReading(*facts, "ok" if self._presses else "never pressed")


class SwitchTest:
    def __init__(self, buttons: Iterable[Button], held: Iterable[Button], bounces: bool, now_us: int) -> None:
        self._switches = {button: _Switch(button, button in set(held), now_us) for button in buttons}
        self._bounces = bounces
        self._now_us = now_us

    def watch(self, delivery: Delivery) -> None:
        for edge in delivery.edges:
            if switch := self._switches.get(edge.button):
                if self._bounces:
                    switch.feed(edge)
                else:
                    switch.count([edge])
        self._now_us = max(self._now_us, delivery.complete_us)
        for switch in self._switches.values():
            switch.advance(self._now_us)

    def readings(self) -> tuple[SwitchReading, ...]:
        return tuple(switch.reading(self._now_us) for switch in self._switches.values())

    def skew(self) -> tuple[Button, Button, int] | None:
        """Two inputs that one button is wired to, and by how much the first is stamped earlier (median)."""
        for (one, first), (other, second) in combinations(self._switches.items(), 2):
            gaps = []
            for first_us, second_us in zip(reversed(first.stamps), reversed(second.stamps), strict=False):
                if abs(second_us - first_us) > SAME_PRESS_US:
                    break
                gaps.append(second_us - first_us)
            if len(gaps) >= SKEW_PRESSES:
                skew_us = median_low(gaps)
                return (one, other, skew_us) if skew_us >= 0 else (other, one, -skew_us)
        return None
