"""The names that phones have offered for seats. They are kept in memory alone, and not for long."""

from collections.abc import Callable
from dataclasses import dataclass
from secrets import token_urlsafe
from threading import Lock
from typing import Literal

from werkzeug.exceptions import Conflict, TooManyRequests

from dashboard.web.tries import Tries
from engine.messages import Live, Offer

LIFE_S = 60
LONGEST_S = 360  # with the time for which it waits for a game to end
OFFERS_AN_ADDRESS = 8  # in a minute
OFFERS_IN_ALL = 60
MOST_KEPT = 200  # so that a phone can still be told how its offer ended

State = Literal["sent", "shown", "accepted", "refused", "lapsed"]


@dataclass
class Sent:
    offer: Offer
    table: str
    address: str
    sent_s: float
    until_s: float
    state: State = "sent"

    @property
    def is_open(self) -> bool:
        return self.state in ("sent", "shown")


class Offers:
    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._sent: dict[str, Sent] = {}  # by id, oldest first
        self._tries = Tries(OFFERS_AN_ADDRESS, OFFERS_IN_ALL)
        self._lock = Lock()

    def make(self, table: str, seat: int, name: str, played: bool, address: str) -> Offer:
        """A seat has one offer at a time, so that nobody can swap the name as a hand comes down."""
        with self._lock:
            earlier = next((sent for sent in self._open(table) if sent.offer.seat == seat), None)
            if earlier and (earlier.offer.name, earlier.offer.played) == (name, played):
                return earlier.offer
            if earlier and earlier.address != address:
                raise Conflict(
                    f"Another name is on offer at seat {seat}. Refuse it with FLIP, or wait a minute."
                )
            if not self._tries.allow(address, self._clock()):
                raise TooManyRequests("Too many names have been sent. Wait a minute.")
            if earlier:
                earlier.state = "lapsed"
            offer = Offer(token_urlsafe(9), seat, name, played)
            self._sent[offer.id] = Sent(offer, table, address, self._clock(), self._clock() + LIFE_S)
            if len(self._sent) > MOST_KEPT:
                del self._sent[next(iter(self._sent))]
            return offer

    def exchange(self, live: Live) -> tuple[Offer, ...]:
        """Take a table's replies, and give it the offers that are still open."""
        with self._lock:
            for id_, accepted in live.naming.replies.items():
                if sent := self._sent.get(id_):
                    sent.state = "accepted" if accepted else "refused"
            waiting = self._open(live.table)
            for sent in waiting:
                sent.state = "shown" if sent.offer in live.naming.offers else "sent"
                if sent.state == "sent" and live.is_playing:
                    sent.until_s = min(self._clock() + LIFE_S, sent.sent_s + LONGEST_S)
            return tuple(sent.offer for sent in waiting)

    def find(self, id_: str) -> Sent | None:
        with self._lock:
            self._lapse()
            return self._sent.get(id_)

    def _open(self, table: str) -> list[Sent]:
        self._lapse()
        return [sent for sent in self._sent.values() if sent.is_open and sent.table == table]

    def _lapse(self) -> None:
        now_s = self._clock()
        for sent in self._sent.values():
            if sent.is_open and now_s >= sent.until_s:
                sent.state = "lapsed"
