"""The chip, the host's session and the table's debounce, together on simulated time."""

from collections.abc import Callable, Sequence
from itertools import accumulate, groupby
from random import Random
from typing import Literal, NamedTuple

from engine.cards import SEATS
from engine.contracts.wiring import Button, Delivery, Edge, Lamp
from engine.events import Press
from engine.races import Doubt
from engine.referee import Referee
from engine.rules import CLASSIC
from firmware_bridge.board import Board
from firmware_bridge.codec import Command, Hello
from firmware_bridge.session import Session
from ratscrew.table.input.presses import Presses
from tests.firmware_bridge.chip import Chip

Line = Callable[[bytes], bytes]
Verdict = Literal["right", "dead heat", "wrong"]

HANDS = {1: ("5H", "2C"), 2: ("5S", "3C"), 3: ("9C",), 4: ("8D",)}


class Rig:
    """`uplink` and `downlink` are the cable, towards the host and the board."""

    def __init__(self, chip: Chip, step_us: int = 2_000) -> None:
        self.chip = chip
        self.step_us = step_us
        self.uplink: Line = bytes
        self.downlink: Line = bytes
        self.lit: frozenset[Lamp] = frozenset()
        self.deliveries: list[Delivery] = []
        self.presses: list[Edge] = []
        self.decided_us: list[float] = []  # when each press came out of the debounce
        self.came_us: dict[int, float] = {}  # when the edge with each stamp was read
        self._random = Random(1)
        self._debounce = Presses(bounces=True)
        chip.run(3_000)
        self._session = Session(Hello(ticks_per_us=16, session=1), 0, round(chip.now_us))
        self._commands = Command.BEGIN.encode(1)

    @property
    def edges(self) -> list[Edge]:
        return [edge for delivery in self.deliveries for edge in delivery.edges]

    @property
    def doubts(self) -> list[Doubt]:
        return [doubt for delivery in self.deliveries for doubt in delivery.doubts]

    def run(self, span_us: float) -> None:
        end_us = self.chip.now_us + span_us
        while self.chip.now_us < end_us:
            self.stall(self.step_us * self._random.uniform(0.5, 1.5))

    def stall(self, span_us: float) -> None:
        """Let this long pass, and only then read."""
        data = self.uplink(self.chip.run(span_us, self.downlink(self._commands)))
        delivery = self._session.receive(data, round(self.chip.now_us))
        self._commands = self._session.commands(self.lit)
        self.deliveries.append(delivery)
        self.came_us |= {edge.t_us: self.chip.now_us for edge in delivery.edges}
        presses = [edge for edge in self._debounce.take(delivery) if edge.down]
        self.presses += presses
        self.decided_us += [self.chip.now_us] * len(presses)


class Outcome(NamedTuple):
    """A race as the referee judged it, against the truth."""

    verdict: Verdict
    error_us: int  # of the margin that is furthest out
    arrival_error_us: float  # the same, had the host stamped the edges as they came
    delay_us: float  # from the winner's first contact to its verdict


def race(rig: Rig, gaps_us: Sequence[int], random: Random) -> Outcome:
    """Two flips make a double. While they still bounce, random seats slap, these gaps apart."""
    seats = random.sample(SEATS, len(gaps_us) + 1)
    behind_us = dict(zip(seats, accumulate(gaps_us, initial=0), strict=True))
    first_us = rig.chip.now_us + random.uniform(2_000, 3_000)
    rig.chip.press(first_us - 2_000, Button(1, "flip"), random)
    rig.chip.press(first_us - 1_000, Button(2, "flip"), random)
    for seat in seats:
        rig.chip.press(first_us + behind_us[seat], Button(seat, "slap"), random)
    rig.presses.clear()
    rig.decided_us.clear()
    rig.run(sum(gaps_us) + 37_000)

    referee = Referee(HANDS, 1, CLASSIC)
    for _, edges in groupby(rig.presses, lambda edge: edge.t_us):
        referee.judge(
            [Press(e.t_us, e.button.seat, e.button.kind) for e in edges if e.button.kind != "service"]
        )
    judged = referee.view().race
    assert judged and len(rig.presses) == 2 + len(seats), "a press was lost or made up"
    verdict: Verdict = "right" if [slap.seat for slap in judged.slaps] == seats else "wrong"
    came_us = {press.button.seat: rig.came_us[press.t_us] for press in rig.presses[2:]}
    return Outcome(
        "dead heat" if judged.is_dead_heat(Board.resolution_us) else verdict,
        max(abs(slap.margin_us - behind_us[slap.seat]) for slap in judged.slaps),
        max(abs(came_us[seat] - came_us[seats[0]] - behind_us[seat]) for seat in seats),
        rig.decided_us[2] - first_us,
    )
