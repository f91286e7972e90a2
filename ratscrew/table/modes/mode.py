"""What every mode does, and what it hands to the next."""

from msgspec import Struct

from engine.events import NEVER
from engine.messages import Offer
from engine.record import Header, Record
from engine.wiring import Delivery, Edge, Lamp
from hardware.scene import Scene
from ratscrew.table.context import Context
from ratscrew.table.events import Named
from ratscrew.table.honours import Outcome
from ratscrew.table.house import Lineup


class Handover(Struct, frozen=True):
    lineup: Lineup
    outcome: Outcome | None = None
    stacked: Header | None = None  # cards to deal instead of a shuffle
    interrupted: Record | None = None  # a game to take up instead of a new one
    arriving: frozenset[int] = frozenset()  # in the line-up, though their slap to say so may still come
    starter: int = 0  # the seat that asked for the next game
    staying: frozenset[int] = frozenset()  # the seats that may still sign their earlier games after it


class Mode:
    """A mode is told presses and the time, in order. It ends by naming one of its ways out in `ending`."""

    due_us = NEVER  # when `tick` is next to be called
    ending: str | None = None  # see transitions.py
    match = ""  # the id of the match that it is calling or playing

    def __init__(self, context: Context, t_us: int, handover: Handover) -> None:
        self.context = context
        self.lineup = handover.lineup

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

    def offers(self) -> dict[int, Offer]:
        """The offers of a name that can be accepted now, by seat."""
        return {}

    def rename(self, seat: int, name: str) -> None:
        """The person in this seat has this name from now on, or none."""
        self.lineup = self.lineup.with_player(seat, name)

    def hide(self, names: tuple[str, ...]) -> None:
        for seat, player in self.lineup.players.items():
            if player.name in names:
                self.rename(seat, "")

    def handover(self) -> Handover:
        return Handover(self.lineup)

    def _replies(self, t_us: int, edge: Edge) -> bool:
        """Between games, slap accepts a seat's offer and flip refuses it. Such a press does nothing else."""
        offer = self.offers().get(edge.button.seat) if edge.down else None
        if offer and edge.button.kind == "slap":
            self._accept(offer, signs=offer.played and offer.seat in self.context.registrar.seats(t_us))
        elif offer:
            self.context.registrar.reply(offer, False)
        return offer is not None

    def _accept(self, offer: Offer, signs: bool) -> None:
        self.context.registrar.reply(offer, True)
        self._name(offer.seat, offer.name, signs)

    def _name(self, seat: int, name: str, signs: bool) -> None:
        if signs:
            self.context.registrar.sign(seat, name)
        self.rename(seat, name)
        self.context.events.append(Named(seat, name))
