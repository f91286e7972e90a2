"""Evening out reflexes: a seat's slaps in a race land later, the further it is ahead in races."""

from collections.abc import Iterable

from engine.events import Press
from engine.rules import Rules

STEP_CARDS = 5  # a lead that is worth `handicap_ms`: about one pile
MOST_STEPS = 5  # so that a seat which never slaps does not slow the others without end


class Handicap:
    def __init__(self, rules: Rules, seats: Iterable[int]) -> None:
        self.delays_us = dict.fromkeys(seats, 0)  # in the race that is open, or else in the latest
        self.next_delays_us = self.delays_us  # neither is changed in place, so a view may hold it
        self.won = dict.fromkeys(self.delays_us, 0)  # races
        self.held: dict[int, Press] = {}  # by seat, the slaps that have not landed yet
        self._cards = dict.fromkeys(self.delays_us, 0)  # what those races count for
        self._card_us = rules.handicap_ms * 1000 // STEP_CARDS
        self._by_races = rules.handicap_by == "races"

    def race_opened(self) -> None:
        self.delays_us = self.next_delays_us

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
        return slap.t_us + self.delays_us[slap.seat]

    def release(self) -> list[Press]:
        """Take the held slaps, in the order in which they land."""
        slaps = sorted(self.held.values(), key=self.lands_us)
        self.held.clear()
        return slaps
