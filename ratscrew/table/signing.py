"""Signing the result that is on the screen, by phone or with initials. A name covers that one game."""

from collections.abc import Container

from engine.events import NEVER
from engine.messages import Offer
from engine.record import Mark
from engine.wiring import Edge
from hardware.scene import Initials
from ratscrew.table.context import Context
from ratscrew.table.events import Named
from ratscrew.table.initials import Wheel
from ratscrew.table.outcome import Outcome

IDLE_US = 20_000_000  # with no press, after which initials are given up


class Signing:
    def __init__(self, context: Context, outcome: Outcome) -> None:
        self.wheels: dict[int, Wheel] = {}  # of the seats that are entering initials
        self._context, self._outcome = context, outcome
        self._signed: dict[int, str] = {}

    @property
    def names(self) -> dict[int, str]:
        """Those on the game, by seat. The operator has the last word."""
        dealt = {seat: player.name for seat, player in self._outcome.scene.players.items()}
        return dealt | self._signed | self._context.about_game.corrected

    @property
    def unsigned(self) -> tuple[int, ...]:
        seats = self._outcome.signable if self._context.house.takes_names else ()
        return tuple(seat for seat in seats if seat not in self._signed | self._context.about_game.corrected)

    @property
    def due_us(self) -> int:
        return min((min(w.spin_us, self._until_us(seat)) for seat, w in self.wheels.items()), default=NEVER)

    @property
    def is_on_at_the_table(self) -> bool:
        return bool(self.wheels or self._context.consent.holds)

    @property
    def is_on_by_phone(self) -> bool:
        orders = self._context.orders
        has_offer = any(offer.game for offer in self._context.offers(self.unsigned).values())
        return has_offer or bool(self.unsigned and orders and orders.typing)

    def asked(self, seated: Container[int]) -> dict[int, Offer]:
        """What each panel asks. Whoever has signed is asked next whether to keep the seat."""
        game = self._context.game
        invited = {seat: Offer(seat, "", game) for seat in self.unsigned if self._takes_initials()}
        keep = {
            seat: Offer(seat, name)
            for seat, name in self._signed.items()
            if seat not in seated and self.names[seat] == name and self._is_allowed(name)
        }
        asked = invited | keep | self._context.offers(self.unsigned)
        for seat, wheel in self.wheels.items():
            asked.pop(seat, None)
            if wheel.is_done:
                asked[seat] = Offer(seat, wheel.name, game)
        return asked

    def initials(self) -> dict[int, Initials]:
        return {seat: wheel.initials(self._until_us(seat)) for seat, wheel in self.wheels.items()}

    def press(self, edge: Edge) -> None:
        wheel = self.wheels[edge.button.seat]
        wheel.press(edge)
        if wheel.is_done and not wheel.name:
            del self.wheels[edge.button.seat]

    def tick(self, t_us: int) -> None:
        for seat, wheel in list(self.wheels.items()):
            if t_us >= self._until_us(seat) or not self._takes_initials() or seat not in self.unsigned:
                del self.wheels[seat]
            elif t_us >= wheel.spin_us:
                wheel.spin()

    def accept(self, t_us: int, offer: Offer) -> None:
        context, seat = self._context, offer.seat
        if not offer.name:
            self.wheels[seat] = Wheel()
        elif not self._is_allowed(offer.name):
            context.answer(t_us, seat, "Pick other letters")
        elif context.claim(t_us, offer, self.names):
            context.journal.sign(Mark(self._outcome.end_us, named=seat, name=offer.name))
            context.events.append(Named(seat, offer.name))
            context.answer(t_us, seat, "This game is signed")
            self._signed[seat] = offer.name
            self.wheels.pop(seat, None)

    def _is_allowed(self, name: str) -> bool:
        return bool(self._context.shown_as.get(name, name))

    def _takes_initials(self) -> bool:
        return not self._context.orders or self._context.orders.initials

    def _until_us(self, seat: int) -> int:
        return self._context.consent.touched_us[seat] + IDLE_US
