"""People coming and going in a walk-up game. It writes marks, and changes no rule. Times are game times."""

from collections.abc import Callable, Iterable

from engine.bots import DEFAULT_LEVEL
from engine.events import NEVER, Event
from engine.record import Mark
from engine.wiring import Button
from hardware.scene import Player
from ratscrew.table.attendance import Attendance
from ratscrew.table.events import Booked, Seated, StreamEvent, Warned
from ratscrew.table.house import House
from ratscrew.table.play import Play

DESERTED_US = 30_000_000  # for which the bots play on after the last person has left


class WalkUp:
    def __init__(self, play: Play, announce: Callable[[Iterable[StreamEvent]], None]) -> None:
        self.warned: frozenset[int] = frozenset()
        self.deserted_us = NEVER  # when to give the game up
        self._play, self._seating = play, play.seating
        self._attendance = Attendance(play)
        self._announce = announce

    @property
    def due_us(self) -> int:
        return min(self._attendance.due_us, self.deserted_us)

    def arrive(self, t_us: int, button: Button) -> str | None:
        """Take a press at a seat with no person. If it seats one, return the answer to it."""
        seat, seating = button.seat, self._seating
        if seat in seating.booked or not (button.kind == "slap" or seat in seating.away):
            return None
        if seat in seating.away or (seat in seating.bots and self._can_play(seat)):
            answer = "Welcome back" if seat in seating.away else "These cards are yours"
            self._play.mark(Mark(t_us, joined=seat))
            self._attendance.heard(seat)
            self._announce([Seated(seat, None)])
            return answer
        self._play.mark(Mark(t_us, booked=seat))
        self._announce([Booked(seat)])
        return ""

    def stand_in(self, seat: int) -> None:
        self._play.mark(Mark(self._play.referee.now_us, left=seat))
        self._announce([Seated(seat, self._seating.bots[seat])])

    def watch(self, events: list[Event]) -> None:
        """Act on what the referee has just done."""
        seating, now_us = self._seating, self._play.referee.now_us
        for seat in self._attendance.watch(events):
            self.stand_in(seat)
        self._announce(Warned(seat) for seat in sorted(self._attendance.warned - self.warned))
        self.warned = self._attendance.warned

        someone_is_here = bool(seating.people or seating.booked)
        if self._play.referee.places or someone_is_here or not seating.away:
            self.deserted_us = NEVER
        else:
            self.deserted_us = min(self.deserted_us, now_us + DESERTED_US)
        if someone_is_here and not self._play.referee.places and not any(map(self._can_play, seating.people)):
            self._announce(self._play.mark(Mark(now_us, stopped=True)))

    def next_players(self, players: dict[int, Player], house: House) -> dict[int, Player]:
        """Who is in the next game: not the leavers, nor a bot that was only there to make two."""
        seating = self._seating
        staying = {seat: player for seat, player in players.items() if seat not in seating.away}
        if seating.booked and len(players) == 2:
            staying = {s: p for s, p in staying.items() if p.bot != DEFAULT_LEVEL or s in house.bots}
        return staying | dict.fromkeys(seating.booked, Player())

    def _can_play(self, seat: int) -> bool:
        referee = self._play.referee
        return seat not in referee.out or seat in referee.view().hopefuls
