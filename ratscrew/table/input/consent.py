"""Saying yes to what a seat's panel asks, by holding both of its buttons.

Nothing else at the table is done that way, so no join, rematch, mashing or resting hand accepts a name.
At a seat that is asked, a single button therefore acts when it is let go. A flip refuses a phone's offer.
"""

from engine.contracts.messages import Offer, Reply
from engine.contracts.wiring import Button, Edge
from ratscrew.table.input.holds import Holds

MOST_REPLIES = 16
READ_US = 500_000  # hands that come down sooner were meant for what the panel said before
TOGETHER_US = 2_000_000  # a button that has been down for longer is stuck or leant on


class Consent:
    def __init__(self) -> None:
        self.replies: dict[str, Reply] = {}  # by the offer's id
        self.holds = Holds[Offer]()  # each by what its seat was asked as both buttons went down
        self.touched_us: dict[int, int] = {}  # each seat's latest edge
        self._is_tap: dict[Button, bool] = {}  # of each that went down while its seat was asked
        self._asked_us: dict[Offer, int] = {}  # when each question on the screen came up
        self._down_us: dict[Button, int] = {}

    def see(self, t_us: int, asked: dict[int, Offer]) -> None:
        self._asked_us = {offer: self._asked_us.get(offer, t_us) for offer in asked.values()}

    def sift(self, edges: list[Edge], asked: dict[int, Offer]) -> list[Edge]:
        """Returns the edges that are for the mode."""
        kept = []
        for edge in edges:
            self.touched_us[edge.button.seat] = edge.t_us
            offer = asked.get(edge.button.seat)
            if edge.down and offer:
                self._go_down(edge, offer)
            elif not edge.down and edge.button in self._is_tap:
                kept += self._let_go(edge, offer)
            else:
                kept.append(edge)
        return kept

    def reply(self, offer: Offer, reply: Reply) -> None:
        if offer.id:
            self.replies = dict([*self.replies.items(), (offer.id, reply)][-MOST_REPLIES:])

    def _go_down(self, edge: Edge, offer: Offer) -> None:
        seat, kind = edge.button
        other = Button(seat, "flip" if kind == "slap" else "slap")
        self._down_us[edge.button], self._is_tap[edge.button] = edge.t_us, True
        if other in self._is_tap and edge.t_us - self._down_us[other] < TOGETHER_US:
            self._is_tap[other] = self._is_tap[edge.button] = False
            if edge.t_us - self._asked_us.get(offer, edge.t_us) >= READ_US:
                self.holds.press(edge.t_us, offer)

    def _let_go(self, edge: Edge, offer: Offer | None) -> list[Edge]:
        """A tap whose question has gone does nothing, since a game may have begun."""
        for held in [each for each in self.holds.since_us if each.seat == edge.button.seat]:
            self.holds.release(held)
        if not (self._is_tap.pop(edge.button) and offer):
            return []
        if offer.id and edge.button.kind == "flip":
            self.reply(offer, "refused")
            return []
        return [Edge(edge.t_us, edge.button, True), edge]
