"""Noticing that someone has walked away from a game. All times are game times.

Each person's seat adds up the time for which the table has waited on it, until a press there does something.
Nobody waits for a seat that is out, so there we count the races that it lets pass with no press.
"""

from collections import Counter

from engine.events import NEVER, Event, Judged, Taken
from ratscrew.table.game.play import Play

WARN_US = 5_000_000
LEAVE_US = 10_000_000
MOST_MISSED_RACES = 5


class Attendance:
    def __init__(self, play: Play) -> None:
        self._play = play
        self._waited_us: Counter[int] = Counter()
        self._missed_races: Counter[int] = Counter()
        self._awaited: set[int] = set()
        self._hinted = False
        self._now_us = play.referee.now_us

    @property
    def due_us(self) -> int:
        waits_us = (self._waited_us[seat] for seat in self._awaited)
        return self._now_us + min(
            ((WARN_US if us < WARN_US else LEAVE_US) - us for us in waits_us), default=NEVER
        )

    @property
    def warned(self) -> frozenset[int]:
        return frozenset(seat for seat in self._awaited if self._waited_us[seat] >= WARN_US)

    def is_trying(self, seat: int) -> bool:
        """Of a seat that may slap back in."""
        return self._missed_races[seat] < MOST_MISSED_RACES

    def watch(self, events: list[Event]) -> list[int]:
        """Take all that has happened up to the referee's present. Returns the seats that count as left."""
        referee = self._play.referee
        for seat in self._awaited:
            self._waited_us[seat] += referee.now_us - self._now_us
        if self._hinted and not self._play.hint:  # a pattern that all missed is held against nobody
            self._waited_us.clear()
        self._now_us, self._hinted = referee.now_us, bool(self._play.hint)
        for event in events:
            if isinstance(event, Judged):
                self._missed_races[event.seat] = 0
                if event.verdict != "ignored":
                    self._waited_us[event.seat] = 0
            elif isinstance(event, Taken) and event.reason != "challenge":
                self._missed_races.update(referee.out)

        people = set() if referee.places else self._play.seating.people
        left = sorted(seat for seat in people if self._waited_us[seat] >= LEAVE_US)
        for seat in left:
            self._waited_us[seat] = 0
        view = referee.view()
        # Until the hint, a race must look like any other turn.
        needed = {seat for seat, count in view.counts.items() if count} if self._hinted else {view.turn}
        self._awaited = set() if referee.is_settling else (people & needed) - {*left, *view.lockouts}
        return left
