"""Attract mode: two bots act out the rules in twenty seconds, before the real referee."""

from msgspec.structs import replace

from engine.events import Action, Press
from engine.referee import Referee
from engine.rules import CLASSIC
from engine.wiring import SERVICE, Edge
from hardware.scene import Player, Scene
from ratscrew.table.house import Lineup
from ratscrew.table.modes.mode import Context, Handover, Mode

_HANDS = {1: ("4H", "9S", "3D", "5C", "QD", "KC", "AH"), 3: ("9D", "7C", "7H", "8S", "2S", "6C", "4S", "JD")}
_ACTORS = Lineup(dict.fromkeys(_HANDS, Player(bot="medium")), "classic", CLASSIC)
_FLIP = "Take turns to FLIP a card"
_DOUBLE = "Two alike? First to SLAP takes the pile"
_SANDWICH = "Two alike with one between? SLAP"
_BURN = "A wrong slap burns a card"
_CHALLENGE = "J, Q, K, A: answer with one in 1, 2, 3, 4 flips"
_LOST = "...or lose the pile. Take every card to win"

# Milliseconds, the lesson, and the press that goes with it.
_SCRIPT: tuple[tuple[int, str, int, Action], ...] = (
    (800, _FLIP, 1, "flip"),
    (1900, _FLIP, 3, "flip"),
    (3000, _DOUBLE, 1, "flip"),
    (4400, _DOUBLE, 3, "slap"),
    (4412, _DOUBLE, 1, "slap"),
    (6000, _SANDWICH, 3, "flip"),
    (6800, _SANDWICH, 1, "flip"),
    (7600, _SANDWICH, 3, "flip"),
    (8900, _SANDWICH, 1, "slap"),
    (8947, _SANDWICH, 3, "slap"),
    (10500, _BURN, 1, "flip"),
    (11300, _BURN, 3, "slap"),
    (13000, _BURN, 3, "flip"),
    (13800, _CHALLENGE, 1, "flip"),
    (15400, _CHALLENGE, 3, "flip"),
    (17000, _LOST, 3, "flip"),
)
LENGTH_US = 20_000_000


class AttractMode(Mode):
    def __init__(self, context: Context, t_us: int, handover: Handover) -> None:
        super().__init__(context, t_us, handover)
        self.lineup = context.house.lineup()
        self._start(t_us)

    def press(self, t_us: int, edges: list[Edge]) -> None:
        if pressed := [edge.button for edge in edges if edge.down]:
            self.lineup.players.update({button.seat: Player() for button in pressed if button.kind == "slap"})
            self.ending = "service" if SERVICE in pressed else "press"

    def tick(self, t_us: int) -> None:
        game_us = t_us - self._dealt_us
        if game_us >= LENGTH_US:
            self._start(t_us)
            return
        self._referee.advance(game_us)
        for ms, lesson, seat, button in _SCRIPT:
            if ms * 1000 == game_us:
                self._lesson = lesson
                self._referee.judge([Press(game_us, seat, button)])
        self._plan()

    def follow_orders(self) -> None:
        if self.context.house.bots_alone:
            self.ending = "bots"
        elif self.context.match:
            self.ending = "match"

    def scene(self) -> Scene:
        view = self._referee.view()
        return replace(_ACTORS.scene("attract"), caption=self._lesson, view=view, dealt_us=self._dealt_us)

    def _start(self, t_us: int) -> None:
        self._dealt_us = t_us
        self._referee = Referee(_HANDS, 1, CLASSIC)
        self._lesson = _FLIP
        self._plan()

    def _plan(self) -> None:
        steps = (ms * 1000 for ms, *_ in _SCRIPT if ms * 1000 > self._referee.now_us)
        self.due_us = self._dealt_us + min(next(steps, LENGTH_US), self._referee.next_change_us)
