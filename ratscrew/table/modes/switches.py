"""The switch test on the cabinet's screen. The service button opens and closes it."""

from engine.wiring import SERVICE, Button, Delivery, Edge, Lamp
from hardware.scene import Scene
from hardware.switch_test import SwitchTest
from ratscrew.table.context import Context
from ratscrew.table.modes.mode import Handover, Mode

IDLE_US = 120_000_000


class SwitchesMode(Mode):
    def __init__(self, context: Context, t_us: int, handover: Handover) -> None:
        super().__init__(context, t_us, handover)
        buttons = [b for seat in context.house.seats for b in (Button(seat, "slap"), Button(seat, "flip"))]
        self._test = SwitchTest(buttons, context.alerts.down_us, context.bounces, t_us)
        self.due_us = t_us + IDLE_US

    def press(self, t_us: int, edges: list[Edge]) -> None:
        self.due_us = t_us + IDLE_US
        if any(edge.down and edge.button == SERVICE for edge in edges):
            self.ending = "service"

    def watch(self, delivery: Delivery) -> None:
        self._test.watch(delivery)

    def scene(self) -> Scene:
        skew = self._test.skew()
        return Scene("switches", (), switches=self._test.readings(), skew_us=skew[2] if skew else None)

    def lamps(self) -> frozenset[Lamp]:
        """Each button lights one of its seat's lamps, which tests those too."""
        down = [reading.button for reading in self._test.readings() if reading.down]
        return frozenset(Lamp(seat, "lockout" if kind == "slap" else "turn") for seat, kind in down)
