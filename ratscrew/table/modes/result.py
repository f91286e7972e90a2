"""The end of a game: places and records on the screen, and the winner's lamp blinking."""

from msgspec.structs import replace

from engine.wiring import SERVICE, Button, Edge, Lamp
from hardware.scene import Player, Scene
from ratscrew.table.modes.mode import Context, Handover, Mode

BLINK_US = 500_000
LAST_LOOK_US = 1_500_000  # at the card that ended the game, before the result covers it
GUARD_US = 2_500_000  # hands that are still coming down must not skip the result
QUIET_US = 1_000_000  # nor must a button that has been hit ever since
SHORT_US = 10_000_000  # before the next match, or the bots' next game
LONG_US = 30_000_000


class ResultMode(Mode):
    def __init__(self, context: Context, t_us: int, handover: Handover) -> None:
        super().__init__(context, t_us, handover)
        assert handover.scene and handover.scene.view
        self.due_us = t_us + BLINK_US
        self._shown_us = 0
        self._since_us = t_us
        self._pressed_us: dict[Button, int] = {}
        self._slapped: set[int] = set()
        self._winner = handover.scene.view.places[0]
        self._last_look = handover.scene
        self._scene = replace(
            handover.scene,
            phase="result",
            dealt_us=t_us + LAST_LOOK_US,
            caption="Well played" if self.lineup.match else "",
        )

    def press(self, t_us: int, edges: list[Edge]) -> None:
        for button in (edge.button for edge in edges if edge.down):
            shown_us = t_us - self._since_us
            mashing = shown_us < SHORT_US and t_us - self._pressed_us.get(button, -QUIET_US) < QUIET_US
            self._pressed_us[button] = t_us
            if self.lineup.match or shown_us < GUARD_US or mashing:
                self.context.answer(
                    t_us, button.seat, "The match is over" if self.lineup.match else "One moment"
                )
            elif button == SERVICE:
                self._end("service")
            else:
                self._choose(button)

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

    def handover(self) -> Handover:
        return Handover(self.lineup, arriving=frozenset(self.lineup.people) - self._slapped)

    def _choose(self, button: Button) -> None:
        """Whoever slaps is in the lobby, and a leaver who flips is back for the rematch."""
        seat, players = button.seat, self.lineup.players
        was = self._scene.players.get(seat)
        if seat in self.lineup.people:
            self._slapped |= {seat} if button.kind == "slap" else set()
        elif button.kind == "slap" or (was and was.away):
            self.lineup = replace(self.lineup, players=players | {seat: Player(was.name if was else "")})
        self._end("rematch" if button.kind == "flip" and seat in self.lineup.people else "press")

    def _end(self, ending: str) -> None:
        """A match that is waiting goes before all else."""
        self.ending = "match" if self.context.match else ending
