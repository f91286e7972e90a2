"""Attract mode: the demonstration, over and over, until somebody presses a button."""

from msgspec.structs import replace

from engine.bots import DEFAULT_LEVEL
from engine.wiring import SERVICE, Edge
from hardware.scene import Player, Scene
from ratscrew.table.demo import demo
from ratscrew.table.modes.mode import Context, Handover, Mode


class AttractMode(Mode):
    def __init__(self, context: Context, t_us: int, handover: Handover) -> None:
        super().__init__(context, t_us, handover)
        self.lineup, seats = context.house.lineup(), context.house.seats
        self._actors = replace(self.lineup, players={seats[0]: Player(bot=DEFAULT_LEVEL)}).with_opponent(
            seats
        )
        self._steps = demo(self.lineup.rules, self._actors.players)
        self._dealt_us = t_us
        self.tick(t_us)

    def press(self, t_us: int, edges: list[Edge]) -> None:
        if pressed := [edge.button for edge in edges if edge.down]:
            self.lineup.players.update({button.seat: Player() for button in pressed if button.kind == "slap"})
            self.ending = "service" if SERVICE in pressed else "press"

    def tick(self, t_us: int) -> None:
        if t_us - self._dealt_us >= self._steps[-1].t_us:
            self._dealt_us = t_us
        past = sum(step.t_us <= t_us - self._dealt_us for step in self._steps)
        self._step, self.due_us = self._steps[past - 1], self._dealt_us + self._steps[past].t_us

    def follow_orders(self) -> None:
        if self.context.house.bots_alone:
            self.ending = "bots"
        elif self.context.match:
            self.ending = "match"

    def scene(self) -> Scene:
        scene = self._actors.scene("attract")
        return replace(scene, caption=self._step.lesson, view=self._step.view, dealt_us=self._dealt_us)
