"""The end of a game: places and records on the screen, and the winner's lamp blinking."""

from msgspec.structs import replace

from engine.wiring import SERVICE, Edge, Lamp
from hardware.scene import Scene
from ratscrew.table.modes.mode import Context, Handover, Mode

BLINK_US = 500_000
LAST_LOOK_US = 1_500_000  # at the card that ended the game, before the result covers it
GUARD_US = 2_500_000  # hands that are still coming down must not skip the result
SHORT_US = 10_000_000  # before the next match, or the bots' next game
LONG_US = 30_000_000


class ResultMode(Mode):
    def __init__(self, context: Context, t_us: int, handover: Handover) -> None:
        super().__init__(context, t_us, handover)
        assert handover.scene and handover.scene.view
        self.due_us = t_us + BLINK_US
        self._shown_us = 0
        self._since_us = t_us
        self._winner = handover.scene.view.places[0]
        self._last_look = handover.scene
        self._scene = replace(
            handover.scene, phase="result", caption="Well played" if self.lineup.match else ""
        )

    def press(self, t_us: int, edges: list[Edge]) -> None:
        if t_us - self._since_us < GUARD_US or self.lineup.match:
            return
        for button in (edge.button for edge in edges if edge.down):
            is_rematch = button.kind == "flip" and button.seat in self.lineup.people
            self._end("service" if button == SERVICE else "rematch" if is_rematch else "press")

    def tick(self, t_us: int) -> None:
        self.due_us = t_us + BLINK_US
        self._shown_us = t_us - self._since_us
        if self._shown_us >= (LONG_US if self.lineup.people and not self.lineup.match else SHORT_US):
            self._end("idle")

    def follow_orders(self) -> None:
        if self.context.match and self._shown_us >= SHORT_US:
            self.ending = "match"

    def scene(self) -> Scene:
        return self._last_look if self._shown_us < LAST_LOOK_US else self._scene

    def lamps(self) -> frozenset[Lamp]:
        return frozenset() if self._shown_us // BLINK_US % 2 else frozenset({Lamp(self._winner, "turn")})

    def _end(self, ending: str) -> None:
        """A match that is waiting goes before all else."""
        self.ending = "match" if self.context.match else ending
