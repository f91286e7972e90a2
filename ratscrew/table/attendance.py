"""Noticing that someone has walked away from a game. All times are game times.

Each person's seat adds up the time for which the table has waited on it, until a press there does something.
"""

from collections import Counter

from engine.events import NEVER, Event, Judged, Taken
from ratscrew.table.play import Play

WARN_US = 5_000_000
LEAVE_US = 10_000_000
MISSED_RACE_US = (
    2_000_000  # nobody waits for a seat that is out, so each race that it lets pass counts as this
)


class Attendance:
    def __init__(self, play: Play) -> None:
        self._play = play
        self._waited_us: Counter[int] = Counter()
        self._awaited: set[int] = set()
        self._hopefuls: set[int] = set()
        self._now_us = play.referee.now_us

    @property
    def due_us(self) -> int:
        waits = (self._waited_us[seat] for seat in self._awaited)
        return min(
            (self._now_us + (WARN_US if us < WARN_US else LEAVE_US) - us for us in waits), default=NEVER
        )

    @property
    def warned(self) -> frozenset[int]:
        return frozenset(seat for seat in self._awaited | self._hopefuls if self._waited_us[seat] >= WARN_US)

    def watch(self, events: list[Event]) -> list[int]:
        """Take all that has happened up to the referee's present. Returns the seats that count as left."""
        referee = self._play.referee
        for seat in self._awaited:
            self._waited_us[seat] += referee.now_us - self._now_us
        self._now_us = referee.now_us
        for event in events:
            if isinstance(event, Judged) and (event.verdict != "ignored" or event.seat in self._hopefuls):
                self.heard(event.seat)
            elif isinstance(event, Taken) and event.reason != "challenge":
                self._waited_us.update(dict.fromkeys(self._hopefuls - {event.seat}, MISSED_RACE_US))

        people = set() if referee.places else self._play.seating.people
        left = sorted(seat for seat in people if self._waited_us[seat] >= LEAVE_US)
        people.difference_update(left)
        view = referee.view()
        # Until the hint, a race must look like any other turn.
        needed = {seat for seat, count in view.counts.items() if count} if self._play.hint else {view.turn}
        self._awaited = set() if referee.is_settling else (people & needed) - view.lockouts.keys()
        self._hopefuls = people & view.hopefuls
        return left

    def heard(self, seat: int) -> None:
        self._waited_us[seat] = 0
