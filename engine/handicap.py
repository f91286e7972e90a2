"""Slaps that count later than they were made.

A handicap evens out reflexes: it slows a seat, the further it is ahead in races. And a seat that has just
tried to flip on the pattern is slowed, or a refused flip would be a way to find patterns without looking.
"""

from collections.abc import Iterable

from engine.events import Press
from engine.rules import Rules

STEP_CARDS = 5  # a lead that is worth `handicap_ms`: about one pile
MOST_STEPS = 5  # so that a seat which never slaps does not slow the others without end


class Handicap:
    def __init__(self, rules: Rules, seats: Iterable[int]) -> None:
        self.next_delays_us = dict.fromkeys(seats, 0)  # never changed in place, so a view may hold it
        self.won = dict.fromkeys(self.next_delays_us, 0)  # races
        self.held: dict[int, Press] = {}  # by seat, the slaps that have not landed yet
        self._delays_us = self.next_delays_us  # in the race that is open, or else in the latest
        self._busy_us: dict[int, int] = {}  # in that race, the soonest that a seat's slap can land
        self._penalty_us = rules.flip_penalty_ms * 1000
        self._cards = dict.fromkeys(self.won, 0)  # what those races count for
        self._card_us = rules.handicap_ms * 1000 // STEP_CARDS
        self._by_races = rules.handicap_by == "races"

    def race_opened(self) -> None:
        self._delays_us, self._busy_us = self.next_delays_us, {}

    def flip_refused(self, flip: Press) -> None:
        self._busy_us.setdefault(flip.seat, flip.t_us + self._penalty_us)

    def race_won(self, seat: int, cards: int) -> None:
        """Each seat's next delay goes by how far it is ahead of the seat that has won least in races."""
        self.won[seat] += 1
        if self._card_us:
            self._cards[seat] += STEP_CARDS if self._by_races else cards
            least, most_lead = min(self._cards.values()), MOST_STEPS * STEP_CARDS
            self.next_delays_us = {
                each: min(won - least, most_lead) * self._card_us for each, won in self._cards.items()
            }

    def lands_us(self, slap: Press) -> int:
        return max(slap.t_us, self._busy_us.get(slap.seat, 0)) + self._delays_us[slap.seat]

    def delay_us(self, slap: Press) -> int:
        return self.lands_us(slap) - slap.t_us

    def release(self) -> list[Press]:
        """Take the held slaps, in the order in which they land."""
        slaps = sorted(self.held.values(), key=self.lands_us)
        self.held.clear()
        return slaps
