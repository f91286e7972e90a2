"""What every mode does, what the table lends it, and what it hands to the next."""

from dataclasses import dataclass, field
from random import Random

from msgspec import Struct

from engine.events import NEVER
from engine.messages import Match, Orders
from engine.record import Header, Record
from engine.wiring import Delivery, Edge, Lamp
from hardware.scene import Answer, Scene
from ratscrew.table.alerts import Alerts
from ratscrew.table.dealer import Dealer
from ratscrew.table.events import StreamEvent
from ratscrew.table.house import House, Lineup
from ratscrew.table.journal import Journal

ANSWER_US = 1_500_000


@dataclass
class Context:
    """What outlasts a mode."""

    house: House
    dealer: Dealer
    journal: Journal
    random: Random
    bounces: bool  # the buttons' edges are raw
    alerts: Alerts = field(default_factory=Alerts)
    events: list[StreamEvent] = field(default_factory=list)  # to be announced after this step
    orders: Orders | None = None  # the dashboard's latest
    fault: str | None = None  # why the buttons cannot be read
    played_match: str = ""  # the last one, which the dashboard may not have heard of yet
    games_ended: int = 0
    answers: dict[int, Answer] = field(default_factory=dict)  # by seat

    @property
    def match(self) -> Match | None:
        """The match that this table is to call or play."""
        match = self.orders.match if self.orders else None
        return match if match and match.id != self.played_match else None

    def answer(self, t_us: int, seat: int, words: str) -> None:
        """Tell a seat why its press did what it did. Empty words take an earlier answer away."""
        self.answers = {other: answer for other, answer in self.answers.items() if other != seat}
        if words:
            self.answers[seat] = Answer(words, t_us + ANSWER_US)

    def withdraw(self, words: str) -> None:
        """Take away an answer that is no longer true."""
        self.answers = {seat: answer for seat, answer in self.answers.items() if answer.words != words}


class Handover(Struct, frozen=True):
    lineup: Lineup
    scene: Scene | None = None  # the end of a game
    stacked: Header | None = None  # cards to deal instead of a shuffle
    interrupted: Record | None = None  # a game to take up instead of a new one
    arriving: frozenset[int] = frozenset()  # in the line-up, though their slap to say so may still come


class Mode:
    """A mode is told presses and the time, in order. It ends by naming one of its ways out in `ending`."""

    due_us = NEVER  # when `tick` is next to be called
    ending: str | None = None  # see transitions.py
    match = ""  # the id of the match that it is calling or playing

    def __init__(self, context: Context, t_us: int, handover: Handover) -> None:
        self.context = context
        self.lineup = handover.lineup
        self._last_game = handover.scene

    def press(self, t_us: int, edges: list[Edge]) -> None:
        """Take all the clean edges of one instant."""

    def tick(self, t_us: int) -> None:
        self.ending = "idle"

    def watch(self, delivery: Delivery) -> None:
        """See what the buttons sent, before it is debounced."""

    def follow_orders(self) -> None:
        """Act on `context.match`. This is called at every step."""

    def fault_changed(self, t_us: int) -> None:
        """Act on `context.fault`."""

    @property
    def is_waiting(self) -> bool:
        """No game goes on unless somebody presses."""
        return True

    def scene(self) -> Scene:
        """What the mode knows of the scene. The table adds its seats and notices."""
        raise NotImplementedError

    def lamps(self) -> frozenset[Lamp]:
        return frozenset()

    def handover(self) -> Handover:
        return Handover(self.lineup, self._last_game)
