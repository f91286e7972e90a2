"""Running a record through the referee, or through that of a Reflex run."""

from itertools import groupby
from operator import attrgetter

from engine.errors import RatscrewError
from engine.events import Event
from engine.record import Record
from engine.referee import Referee
from engine.reflex import Run

MAX_AUTO_FLIPS = 100_000  # with auto flip, two short lines can ask for a game without end


def replay(record: Record) -> tuple[Referee, list[Event]]:
    """The referee as the record leaves it, and all that happened on the way."""
    header = record.header
    referee = Referee(header.hands, header.first, header.rules)
    events: list[Event] = []

    def fire_timers(before_us: int) -> None:
        while referee.timer_us < before_us:
            events.extend(referee.advance(referee.timer_us))
            if referee.flips > MAX_AUTO_FLIPS + len(record.presses):
                raise RatscrewError(f"the game has over {MAX_AUTO_FLIPS:,} auto flips. Let less time pass.")

    time = attrgetter("t_us")
    presses = {t_us: list(together) for t_us, together in groupby(sorted(record.presses, key=time), time)}
    stops = {mark.t_us for mark in record.marks if mark.stopped}
    for t_us in sorted({*presses, *stops, record.end_us}):
        fire_timers(t_us)
        events += referee.judge(presses[t_us]) if t_us in presses else referee.advance(t_us)
        if t_us in stops:
            events += referee.stop()
    return referee, events


def replay_run(record: Record) -> tuple[Run, list[Event]]:
    seat = record.header.first
    run = Run(seat, record.header.hands[seat])
    slaps_us = sorted(press.t_us for press in record.presses if (press.seat, press.button) == (seat, "slap"))
    return run, [*(event for t_us in slaps_us for event in run.slap(t_us)), *run.advance(record.end_us)]


def is_finished(record: Record) -> bool:
    return replay_run(record)[0].is_finished if record.header.reflex else bool(replay(record)[0].winner)
