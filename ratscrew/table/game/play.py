"""One game as it is played: the referee, the bots and the journal, kept in step. All times are game times."""

from collections import Counter
from collections.abc import Mapping
from random import Random

from msgspec.structs import replace

from engine.bot_seats import BotSeats
from engine.bots import DEFAULT_LEVEL, LEVELS
from engine.contracts.scene import GO_US
from engine.events import NEVER, Action, Event, Flipped, Judged, Press, Taken
from engine.races import HINT_US
from engine.record import Mark, Record
from engine.replay import replay
from engine.seating import last_seating
from engine.sight import BotFactory
from engine.view import View
from ratscrew.table.game.journal import Journal

MOST_IGNORED = 1000  # of one button's presses in a game


class Play:
    def __init__(
        self,
        record: Record,
        journal: Journal,
        random: Random,
        own_bots: Mapping[str, BotFactory],
        counts_in: bool,
    ) -> None:
        """Go on from where the record ends."""
        self.record = record  # its marks are kept up to date, but not its presses
        self.referee, self.events = replay(record)
        self.counts_in = counts_in
        self.seating = last_seating(record)
        self.left_out: list[tuple[int, Action]] = []  # of the journal, at the latest instant
        self._own_bots = own_bots
        factories = {seat: self._maker(name) for seat, name in self.seating.bots.items()}
        self._bots = BotSeats(factories, record.header, random)
        self._bots.resume(self.events, self.referee.now_us)
        if counts_in:
            self._bots.wait_to_begin(GO_US)
        self._journal = journal
        self._written_us = record.end_us
        self._ignored: Counter[tuple[int, Action]] = Counter()
        self._pile = self.referee.pile.copy()  # unlike the referee's, it is still there when the game ends

    @property
    def due_us(self) -> int:
        race = self.referee.open_race
        hint_us = race[1] + HINT_US if race and not self.hint else NEVER
        return min(self.moves_us, hint_us)

    @property
    def moves_us(self) -> int:
        """When the game next changes with no person's press."""
        return min(self._bots.due_us, self.referee.next_change_us)

    @property
    def hint(self) -> str:
        """The pattern that everybody has missed, if there is one."""
        race = self.referee.open_race
        return race[0] if race and self.referee.now_us >= race[1] + HINT_US else ""

    def view(self) -> View:
        return replace(self.referee.view(), pile=tuple(self._pile))

    def whole_record(self) -> Record:
        """`record`, ending where the journal does."""
        return replace(self.record, marks=(*self.record.marks, Mark(self._written_us)))

    def judge(self, t_us: int, presses: list[Press]) -> list[Event]:
        """Judge people's presses of this instant, with the bots'. With none, let time pass."""
        if self._bots.due_us == t_us:
            presses = presses + self._bots.press()
        is_due, refusals = self.referee.next_change_us <= t_us, len(self.referee.refusals)
        events = self.referee.judge(presses) if presses else self.referee.advance(t_us)
        ignored = [(e.seat, e.button) for e in events if isinstance(e, Judged) and e.verdict == "ignored"]
        self._ignored.update(ignored)
        is_evidence = len(self.referee.refusals) > refusals  # that a fastest slap was prompted
        self.left_out = [button for button in ignored if self.chatters(*button) and not is_evidence]
        written = [press for press in presses if (press.seat, press.button) not in self.left_out]
        for press in written:
            self._write(press)
        if is_due and not written:
            self._write(Mark(t_us))
        return self._see(events)

    def chatters(self, seat: int, button: Action) -> bool:
        """So many of its presses have done nothing that no more such need be journalled."""
        return self._ignored[seat, button] > MOST_IGNORED

    def mark(self, mark: Mark) -> list[Event]:
        """Write a mark in the journal, and act on it."""
        self._write(mark)
        self.record = replace(self.record, marks=(*self.record.marks, mark))
        self.seating.follow(mark)
        if mark.left:
            self._bots.stand_in(mark.left, self._maker(self.seating.bots[mark.left]), mark.t_us)
        if mark.joined:
            self._bots.give_up(mark.joined)
        return self._see(self.referee.stop()) if mark.stopped else []

    def _write(self, line: Press | Mark) -> None:
        self._journal.write(line)
        self._written_us = line.t_us

    def _see(self, events: list[Event]) -> list[Event]:
        self._bots.watch(events)
        self.events += (event for event in events if not isinstance(event, Judged))
        for event in events:
            if isinstance(event, Flipped):
                self._pile.append(event.card)
            elif isinstance(event, Taken):
                self._pile.clear()
        return events

    def _maker(self, name: str) -> BotFactory:
        return self._own_bots.get(name) or LEVELS.get(name, LEVELS[DEFAULT_LEVEL])
