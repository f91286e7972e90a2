"""What every mode does, and what it hands to the next."""

from collections.abc import Callable, Iterable

from msgspec import Struct

from engine.contracts.messages import Offer
from engine.contracts.scene import Scene
from engine.contracts.wiring import Button, Delivery, Edge, Lamp
from engine.record import Header, Record
from ratscrew.table.context import Context
from ratscrew.table.events import Named
from ratscrew.table.game.outcome import Outcome
from ratscrew.table.house import Lineup

Timers = dict[Callable[[int], object], int]  # of two that are due together, the first goes first


class Handover(Struct, frozen=True):
    lineup: Lineup
    outcome: Outcome | None = None
    stacked: Header | None = None  # cards to deal instead of a shuffle
    interrupted: Record | None = None  # a game to take up instead of a new one
    arriving: frozenset[int] = frozenset()  # in the line-up, though their slap to say so may still come
    held: frozenset[Button] = frozenset()  # since power-on, to open the menu
    starter: int = 0  # the seat that asked for the next game


class Mode:
    """A mode is told presses and the time, in order. It ends by naming one of its ways out in `ending`."""

    ending: str | None = None  # see transitions.py
    match = ""  # the id of the match that it is calling or playing

    def __init__(self, context: Context, t_us: int, handover: Handover) -> None:
        self.context = context
        self.lineup = handover.lineup

    def press(self, t_us: int, edges: list[Edge]) -> None:
        """Take all the clean edges of one instant."""

    def timers(self) -> Timers:
        """Each method that is waiting, with the time at which to call it. It is asked after each change."""
        return {}

    def watch(self, delivery: Delivery) -> None:
        """See what the buttons sent, before it is debounced."""

    def follow_orders(self) -> None:
        """Act on `context.dashboard.match`. This is called at every step."""

    def fault_changed(self, t_us: int) -> None:
        """Act on `context.buttons.fault`."""

    @property
    def is_waiting(self) -> bool:
        """No game goes on unless somebody presses."""
        return True

    def scene(self) -> Scene:
        """What the mode knows of the scene. The table adds its seats and notices."""
        raise NotImplementedError

    def lamps(self) -> frozenset[Lamp]:
        return frozenset()

    def gathered(self) -> Iterable[int] | None:
        """The seats that are in so far, if it is gathering the players of a game."""
        return None

    def asked(self) -> dict[int, Offer]:
        """What each seat's panel asks, and the holding of both its buttons would accept."""
        return {}

    def accept(self, t_us: int, offer: Offer) -> None:
        """A seat has said yes to what it was asked. As it stands, this takes the seat."""
        if self.context.claim(t_us, offer, self.lineup.names):
            self.lineup = self.lineup.with_player(offer.seat, offer.name)
            self.context.events.append(Named(offer.seat, offer.name))

    def unsigned(self) -> tuple[int, ...]:
        """The seats that may sign what is on the screen."""
        return ()

    def handover(self) -> Handover:
        return Handover(self.lineup)
