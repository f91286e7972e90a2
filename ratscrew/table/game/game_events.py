"""A game's own events, made by the same code as it is played and from its record afterwards.

Within an instant, lockouts end first. Then come the referee's events, and then the marks in their order.
"""

from collections.abc import Iterator
from operator import itemgetter

from msgspec.structs import replace

from engine.events import NEVER, Burned, Ended, Event, Judged
from engine.races import Doubt, Race
from engine.record import Header, Mark, Record
from engine.referee import Referee
from engine.replay import replay_run, steps
from engine.seating import last_seating
from ratscrew.table.events import (
    Abandoned,
    Booked,
    Dealt,
    Doubted,
    Named,
    RunBegan,
    Seated,
    StreamEvent,
    Unlocked,
)


class GameEvents:
    def __init__(self, record: Record, referee: Referee) -> None:
        """Go on from where the record ends. The referee is there too."""
        self._header, self._referee = record.header, referee
        self._seating = last_seating(record)
        self._lockouts = referee.view().lockouts
        self._doubts = record.doubts
        self._doubted = {race.won_us for race in referee.races if race.is_in_doubt(self._doubts)}
        self._marks: list[Mark] = []  # whose instant the referee has yet to judge

    def deal(self, resumed: bool = False) -> Dealt:
        header, seating, view = self._header, self._seating, self._referee.view()
        return Dealt(
            header.labels.game,
            header.first,
            view.counts,
            dict(seating.bots),
            {seat: name for seat, name in seating.names.items() if name},
            header.labels.title,
            header.rules,
            view.turn,
            view.pile,
            view.burned,
            view.chances,
            tuple(sorted(view.lockouts)),
            None if resumed else 0,
        )

    def follow(self, events: list[Event], mark: Mark | None = None) -> list[StreamEvent]:
        """Take what the referee has just done in one instant, and the mark that has just been written."""
        now_us = self._referee.now_us
        told: list[StreamEvent] = [*self._unlock(now_us)]
        for event in events:
            told += self._tell_event(event)
        if any(isinstance(event, Judged) and event.verdict in ("won", "beaten") for event in events):
            told += self._doubt(self._referee.races[-1:], self._doubts)
        marks = [*self._marks, mark] if mark else self._marks
        self._marks = [each for each in marks if each.t_us > now_us]
        for each in marks:
            if each.t_us <= now_us:
                told += self._tell_mark(each)
        return told

    def _tell_event(self, event: Event) -> Iterator[StreamEvent]:
        match event:
            case Judged(margin_us=int(margin_us), late=False):
                event = replace(event, dead_heat=margin_us < self._header.labels.resolution_us)
            case Burned() if lockout_ms := event.lockout_ms or self._header.rules.lockout_ms:
                self._lockouts[event.seat] = event.t_us + lockout_ms * 1000
            case Ended():
                yield from self._unlock(NEVER)
        yield event

    def _tell_mark(self, mark: Mark) -> Iterator[StreamEvent]:
        self._seating.follow(mark)
        if mark.doubt_us:
            self._doubts.append(mark.doubt_us)
            yield from self._doubt(self._referee.races, [mark.doubt_us])
        if mark.left in self._header.hands:
            yield Seated(mark.t_us, mark.left, self._seating.bots.get(mark.left))
        if mark.joined:
            yield Seated(mark.t_us, mark.joined, None)
        if mark.booked:
            yield Booked(mark.t_us, mark.booked)
        if mark.named:
            yield Named(mark.named, mark.name, None if self._referee.places else mark.t_us)
        if mark.abandoned:
            yield from self._unlock(NEVER)
            yield Abandoned(mark.t_us, mark.reason)

    def _unlock(self, until_us: int) -> Iterator[Unlocked]:
        """End the lockouts that are due by then. One that is cut short ends now."""
        for seat, free_us in sorted(self._lockouts.items(), key=itemgetter(1, 0)):
            if free_us <= until_us:
                del self._lockouts[seat]
                yield Unlocked(min(free_us, self._referee.now_us), seat)

    def _doubt(self, races: list[Race], doubts: list[Doubt]) -> Iterator[Doubted]:
        for race in races:
            if race.won_us not in self._doubted and race.is_in_doubt(doubts):
                self._doubted.add(race.won_us)
                yield Doubted(race.won_us, race.slaps[0].seat)


def run_began(header: Header) -> RunBegan:
    return RunBegan(0, header.labels.game, header.first, header.labels.names.get(header.first, ""))


def events_of(record: Record) -> list[StreamEvent]:
    """The events that the table announced for this game or run."""
    header = record.header
    if header.reflex:
        abandoned = [Abandoned(mark.t_us, mark.reason) for mark in record.marks if mark.abandoned]
        signed = [Named(mark.named, mark.name) for mark in record.marks if mark.named]
        return [run_began(header), *replay_run(record)[1], *abandoned, *signed]
    referee = Referee(header.hands, header.first, header.rules)
    game_events = GameEvents(Record(header), referee)
    told: list[StreamEvent] = [game_events.deal()]
    for events, mark in steps(record, referee):
        told += game_events.follow(events, mark)
    return told
