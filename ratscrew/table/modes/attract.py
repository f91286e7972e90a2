"""Attract mode: the house records and the demonstration in turn, until somebody presses a button."""

from collections.abc import Iterator
from itertools import pairwise

from msgspec.structs import replace

from engine.bots import DEFAULT_LEVEL
from engine.messages import Offer
from engine.wiring import SERVICE, Edge
from hardware.scene import Player, Scene
from ratscrew.table.context import Context
from ratscrew.table.demo import demo
from ratscrew.table.modes.mode import Handover, Mode

RANKING_US = 5_000_000


class AttractMode(Mode):
    def __init__(self, context: Context, t_us: int, handover: Handover) -> None:
        super().__init__(context, t_us, handover)
        self.lineup = context.house.lineup()
        context.registrar.invited.clear()
        self._show = self._scenes(t_us)
        self.tick(t_us)

    def press(self, t_us: int, edges: list[Edge]) -> None:
        for edge in (edge for edge in edges if edge.down):
            replied = self._replies(t_us, edge)
            if edge.button.kind == "slap" and not replied:
                self.lineup = self.lineup.with_player(edge.button.seat, "")
            if self.lineup.people or not replied:
                self.ending = "service" if edge.button == SERVICE else self.ending or "press"

    def tick(self, t_us: int) -> None:
        self._scene, self.due_us = next(self._show)

    def follow_orders(self) -> None:
        if self.context.house.bots_alone:
            self.ending = "bots"
        elif self.context.match:
            self.ending = "match"

    def scene(self) -> Scene:
        return self._scene

    def offers(self) -> dict[int, Offer]:
        return self.context.offers

    def handover(self) -> Handover:
        named = frozenset(seat for seat, player in self.lineup.players.items() if player.name)
        return Handover(self.lineup, arriving=named)

    def _scenes(self, t_us: int) -> Iterator[tuple[Scene, int]]:
        """Each with the time at which it ends."""
        seats = self.context.house.seats
        actors = replace(self.lineup, players={seats[0]: Player(bot=DEFAULT_LEVEL)}).with_opponent(seats)
        steps, stage = demo(actors.rules, actors.players), actors.scene("attract")
        while True:
            page = 0  # the rankings are asked for afresh, so that one that is hidden does not come up
            while rankings := self.context.scorekeeper.rankings()[page:]:
                t_us, page = t_us + RANKING_US, page + 1
                yield replace(stage, players={}, ranking=rankings[0]), t_us
            for step, after in pairwise(steps):
                yield replace(stage, caption=step.lesson, view=step.view, dealt_us=t_us), t_us + after.t_us
            t_us += steps[-1].t_us
