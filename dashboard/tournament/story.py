"""A night's story: the list of what has happened. The night as it stands is a fold over that list.

An entry is one cause, which is an act of the host's or a fact from a table, with the draw that followed
from it. Undo leaves an entry out of the fold, and keeps all the later ones.
"""

from collections.abc import Iterable
from itertools import count

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from dashboard.tournament.acts import Act, Arrived, Closed, Left, Merged, Planned, Removed, Undone
from dashboard.tournament.facts import Began, Called, Drawn, Event, Finished, Unanswered
from dashboard.tournament.formats import format_of
from dashboard.tournament.match_acts import Entered, Missed, PutBack, Released, Replayed, Voided
from dashboard.tournament.night import Group, Night
from engine.errors import RatscrewError

Stored = (
    Arrived | Left | Removed | Merged | Planned | Closed | Undone
    | PutBack | Released | Missed | Entered | Voided | Replayed
    | Drawn | Called | Unanswered | Began | Finished
)  # fmt: skip
_LEAVE_RESULTS = (Arrived, Left, Planned, Undone)


class Entry(Struct, frozen=True):
    events: tuple[Event, ...]
    form: str = ""  # the id of the form that the host sent


class _StoredEntry(Struct):
    events: tuple[Stored, ...]
    form: str


def decode_entry(stored: bytes) -> Entry:
    entry = msgspec.json.decode(stored, type=_StoredEntry)
    return Entry(entry.events, entry.form)


class Story(Struct, frozen=True):
    opening: Night
    entries: tuple[Entry, ...]  # numbered from 1
    night: Night

    @staticmethod
    def told(opening: Night, entries: tuple[Entry, ...] = ()) -> "Story":
        night = opening
        for number, entry in _standing(entries):
            night = _apply(night, number, entry.events)
        return Story(opening, entries, night)

    @property
    def turn(self) -> int:
        """How many forms the host has sent."""
        return sum(bool(entry.form) for entry in self.entries)

    @property
    def next_group(self) -> int:
        """A group's id is never used again, even after an undo."""
        drawn = (event for entry in self.entries for event in entry.events if isinstance(event, Drawn))
        groups = (*self.opening.groups, *(group for event in drawn for group in event.groups))
        return 1 + max((group.id for group in groups), default=0)

    def entry_of(self, form: str) -> int | None:
        return next((n for n, entry in enumerate(self.entries, 1) if form and entry.form == form), None)

    def hear(self, *facts: Event) -> "Story":
        """A closed night keeps them, in case it is opened again."""
        return self._add(self.night, facts, "", keeps_title=False)

    def act(self, act: Act, form: str = "") -> "Story":
        """Raises an error for the host if it cannot be done. A form that comes again does nothing."""
        if self.entry_of(form):
            return self
        if isinstance(act, Undone):
            return self._undo(act, form)
        if self.night.closed:
            raise RatscrewError("that night has been closed.")
        act.check(self.night)
        return self._checked(self._add(self.night, (act,), form, isinstance(act, _LEAVE_RESULTS)))

    def _undo(self, act: Undone, form: str) -> "Story":
        night = self._without(act.entry)
        later = [e for number, entry in _standing(self.entries) if number > act.entry for e in entry.events]
        if not later:  # this is a night that has stood before
            return self._add(night, (act,), form, keeps_title=True)
        cause = self.entries[act.entry - 1].events[0]
        keeps_title = all(isinstance(event, _LEAVE_RESULTS) for event in (cause, *later))
        return self._checked(self._add(night, (act,), form, keeps_title))

    def _checked(self, after: "Story") -> "Story":
        if _has_twice(after.night.unplayed):
            raise RatscrewError("one of its players is in another match now. Wait until that is over.")
        format_of(after.night).check(self.night, after.night)
        return after

    def _add(self, night: Night, events: tuple[Event, ...], form: str, keeps_title: bool) -> "Story":
        """Once the title is won, only a change to the results has the night drawn again."""
        story = replace(self, entries=(*self.entries, Entry(events, form)))
        night = _apply(night, len(story.entries), events)
        if night.closed or (night.champion and keeps_title):
            return replace(story, night=night)
        drawn = format_of(night).draw(night, count(story.next_group))
        if drawn == night:
            return replace(story, night=night)
        draw = Drawn.between(night, drawn)
        return Story(self.opening, (*self.entries, Entry((*events, draw), form)), draw.apply(night))

    def _without(self, undone: int) -> Night:
        """The night without one act, if all that came later still makes sense in it."""
        if not any(line.entry == undone for line in self.night.log if undone):
            raise RatscrewError("that has been undone already, or cannot be.")
        act, night = self.entries[undone - 1].events[0], self.opening
        assert isinstance(act, Act)
        for number, entry in _standing((*self.entries, Entry((Undone(undone),)))):
            if number > undone and _depends(entry.events[0], act, night):
                raise RatscrewError("something that you did later depends on that. Undo the later one first.")
            night = _apply(night, number, entry.events)
        if not self.night.closed and _in_play(self.night) - _in_play(night):
            raise RatscrewError("a match has begun since, which depends on that. Put that match back first.")
        lost = _from_tables(self.night, self.entries) - _from_tables(night, self.entries)
        if lost or not _could_have_happened(night):
            raise RatscrewError("a match has been played since, which depends on that. Correct it instead.")
        return night


def _standing(entries: tuple[Entry, ...]) -> Iterable[tuple[int, Entry]]:
    undone = {event.entry for entry in entries if isinstance(event := entry.events[0], Undone)}
    return ((number, entry) for number, entry in enumerate(entries, 1) if number not in undone)


def _apply(night: Night, number: int, events: Iterable[Event]) -> Night:
    for event in () if night.closed else events:
        if isinstance(event, Act) and not isinstance(event, Undone):
            line = replace(event.line(night), entry=0 if isinstance(event, Removed) else number)
            night = replace(night, log=(*night.log, line))
        night = event.apply(night)
    return night


def _in_play(night: Night) -> set[str]:
    """The calls of the games that are being played."""
    return {group.call for group in night.groups if group.started}


def _could_have_happened(night: Night) -> bool:
    """The matches that have begun make one night between them."""
    begun = [group for group in night.groups if group.is_begun]
    rounds = [[group for group in begun if group.round == number] for number in night.rounds]
    return (
        all(set(group.players) <= set(night.players) for group in begun)
        and sum(group.kind == "final" for group in begun) <= 1
        and not any(_has_twice(groups) or len({group.kind for group in groups}) > 1 for groups in rounds)
    )


def _has_twice(groups: list[Group]) -> bool:
    players = [player for group in groups for player in group.players]
    return len(set(players)) < len(players)


def _depends(later: Event, undone: Act, night: Night) -> bool:
    """`night` is what the later event would meet without the undone one."""
    if not isinstance(later, Act):
        return False
    try:
        later.check(night)
    except RatscrewError:
        return True
    return isinstance(later, Closed) or (undone.subject is not None and later.subject == undone.subject)


def _from_tables(night: Night, entries: tuple[Entry, ...]) -> set[int]:
    """The games that tables have sent, and that are results of this night."""
    sent = {event.result.game for entry in entries if isinstance(event := entry.events[0], Finished)}
    return sent & {group.result.game for group in night.groups if group.result}
