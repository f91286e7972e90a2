"""Accepting a name during a game, by holding flip. A shorter press belongs to the game."""

from engine.events import NEVER
from engine.messages import Offer
from engine.wiring import Edge

HOLD_US = 1_000_000


class Holds:
    def __init__(self) -> None:
        self._due_us: dict[Offer, int] = {}  # for each offer whose seat's flip button is down

    @property
    def due_us(self) -> int:
        return min(self._due_us.values(), default=NEVER)

    def watch(self, edges: list[Edge], offers: dict[int, Offer]) -> None:
        for edge in (edge for edge in edges if edge.button.kind == "flip"):
            seat = edge.button.seat
            self._due_us = {offer: t_us for offer, t_us in self._due_us.items() if offer.seat != seat}
            if edge.down and seat in offers:
                self._due_us[offers[seat]] = edge.t_us + HOLD_US

    def take(self) -> Offer:
        """The one that is due."""
        offer = min(self._due_us, key=self._due_us.__getitem__)
        del self._due_us[offer]
        return offer
