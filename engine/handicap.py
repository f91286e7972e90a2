"""Evening out reflexes: a seat's slaps in a race land later for each race that it is ahead."""

from collections.abc import Iterable

from engine.events import Press

MOST_RACES = 5  # so that a seat which never slaps does not slow the others without end


class Handicap:
    def __init__(self, step_ms: int, seats: Iterable[int]) -> None:
        self.delays_us = dict.fromkeys(seats, 0)  # in the race that is open, or else in the latest
        self.next_delays_us = self.delays_us  # neither is changed in place, so a view may hold it
        self.won = dict.fromkeys(self.delays_us, 0)  # races
        self.held: dict[int, Press] = {}  # by seat, the slaps that have not landed yet
        self._step_us = step_ms * 1000

    def race_opened(self) -> None:
        self.delays_us = self.next_delays_us

    def race_won(self, seat: int) -> None:
        """Each seat's next delay goes by how far it is ahead of the seat that has won fewest races."""
        self.won[seat] += 1
        if self._step_us:
            fewest = min(self.won.values())
            self.next_delays_us = {
                each: min(won - fewest, MOST_RACES) * self._step_us for each, won in self.won.items()
            }

    def lands_us(self, slap: Press) -> int:
        return slap.t_us + self.delays_us[slap.seat]

    def release(self) -> list[Press]:
        """Take the held slaps, in the order in which they land."""
        slaps = sorted(self.held.values(), key=self.lands_us)
        self.held.clear()
        return slaps
