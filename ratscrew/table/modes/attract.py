"""Attract mode: the house records and the demonstration in turn, until somebody presses a button."""

from collections.abc import Iterator
from itertools import pairwise

from msgspec.structs import replace

from engine.bots import DEFAULT_LEVEL
from engine.contracts.messages import Offer
from engine.contracts.scene import Player, Scene
from engine.contracts.wiring import SERVICE, Edge
from ratscrew.table.context import Context
from ratscrew.table.modes.demo import demo
from ratscrew.table.modes.mode import Handover, Mode, Timers

RANKING_US = 5_000_000


class AttractMode(Mode):
    def __init__(self, context: Context, t_us: int, handover: Handover) -> None:
        super().__init__(context, t_us, handover)
        self.lineup = context.house.lineup()
        self._show = self._scenes(t_us)
        self._turn_page(t_us)

    def press(self, t_us: int, edges: list[Edge]) -> None:
        for edge in (edge for edge in edges if edge.down):
            if edge.button.kind == "slap":
                self.lineup = self.lineup.with_player(edge.button.seat, "")
            self.ending = "service" if edge.button == SERVICE else self.ending or "press"

    def timers(self) -> Timers:
        return {self._turn_page: self._page_ends_us}

    def follow_orders(self) -> None:
        if self.context.house.bots_alone:
            self.ending = "bots"
        elif self.context.dashboard.match:
            self.ending = "match"

    def scene(self) -> Scene:
        if isinstance(self._showing, Scene):
            return self._showing
        rankings = self.context.dashboard.rankings
        ranking = rankings[self._showing % len(rankings)] if rankings else None
        return replace(self.lineup.scene("attract"), players={}, ranking=ranking)

    def asked(self) -> dict[int, Offer]:
        return self.context.offers()

    def accept(self, t_us: int, offer: Offer) -> None:
        super().accept(t_us, offer)
        self.ending = "press"

    def handover(self) -> Handover:
        return Handover(self.lineup, arriving=frozenset(self.lineup.names))

    def _turn_page(self, t_us: int) -> None:
        self._showing, self._page_ends_us = next(self._show)

    def _scenes(self, t_us: int) -> Iterator[tuple[Scene | int, int]]:
        """A ranking is only its page's number, so that it is shown as it stands. Each comes with its end."""
        seats = self.context.house.seats
        actors = replace(self.lineup, players={seats[0]: Player(bot=DEFAULT_LEVEL)}).with_opponent(seats)
        steps, stage = demo(actors.rules, actors.players), actors.scene("attract")
        while True:
            page = 0
            while page < len(self.context.dashboard.rankings):
                t_us += RANKING_US
                yield page, t_us
                page += 1
            for step, after in pairwise(steps):
                yield replace(stage, caption=step.lesson, view=step.view, dealt_us=t_us), t_us + after.t_us
            t_us += steps[-1].t_us
