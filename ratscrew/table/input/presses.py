"""Between a source and the game: debounce, then order by timestamp, and let out only what is complete."""

from operator import attrgetter

from msgspec.structs import replace

from engine.contracts.wiring import Button, Delivery, Edge
from engine.events import NEVER
from engine.races import Doubt
from hardware.debounce import Debouncer


class Presses:
    def __init__(self, bounces: bool) -> None:
        self.complete_us = -1  # every press up to here has been let out
        self.missed: list[Doubt] = []  # the spans in which the latest `take` may have missed a press
        self._bounces = bounces
        self._switches: dict[Button, Debouncer] = {}
        self._waiting: list[Edge] = []

    def wanted_us(self, timer_us: int = NEVER) -> int:
        """How far the source must be complete for the next thing to be decided, be it an edge or a timer."""
        held_at_us = self._undecided_us()
        ready = [t_us for t_us in (timer_us, *(edge.t_us for edge in self._waiting)) if t_us < held_at_us]
        return min([NEVER, *ready, *(switch.due_us for switch in self._switches.values())])

    def take(self, delivery: Delivery) -> list[Edge]:
        """The clean edges from the last call up to the new `complete_us`, in time order."""
        for edge in self._debounce(delivery) if self._bounces else delivery.edges:
            late_us = max(0, self.complete_us + 1 - edge.t_us)
            self._waiting.append(replace(edge, t_us=edge.t_us + late_us, late_us=late_us))

        self.complete_us = max(self.complete_us, min(delivery.complete_us, self._undecided_us() - 1))
        ready = [edge for edge in self._waiting if edge.t_us <= self.complete_us]
        if ready:
            self._waiting = [edge for edge in self._waiting if edge.t_us > self.complete_us]
        return sorted(ready, key=attrgetter("t_us"))

    def _undecided_us(self) -> int:
        """A contact that may yet be a press holds everything at its first edge."""
        return min([NEVER, *(switch.first_us for switch in self._switches.values())])

    def _debounce(self, delivery: Delivery) -> list[Edge]:
        if delivery.held is not None:
            self._switches = {button: Debouncer(button, held=True) for button in delivery.held}
        clean, self.missed = [], []
        for edge in delivery.edges:
            if edge.button not in self._switches:
                self._switches[edge.button] = Debouncer(edge.button)
            clean += self._switches[edge.button].feed(edge)
        for switch in self._switches.values():
            if switch.due_us <= delivery.complete_us:
                clean += switch.advance(delivery.complete_us)
            if switch.missed:
                self.missed += switch.missed
                switch.missed.clear()
        return clean
