"""A night's timeline: the list of what has happened. The night as it stands is a fold over that list.

An entry is one cause, which is an act of the host's or an event from a table, with the draw that followed
from it. Undo leaves an entry out of the fold, and keeps all the later ones.
"""

from collections.abc import Iterable
from itertools import count

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from dashboard.tournament.acts import Act, Arrived, Closed, Left, Merged, Opened, Planned, Removed, Undone
from dashboard.tournament.events import (
    Began,
    Called,
    Discarded,
    Drawn,
    Finished,
    NightEvent,
    TakenBack,
    Unanswered,
)
from dashboard.tournament.formats import format_of
from dashboard.tournament.match_acts import Entered, MatchAct, Missed, PutBack, Released, Replayed, Voided
from dashboard.tournament.night import Group, Line, Night
from engine.errors import RatscrewError

Stored = (
    Opened | Arrived | Left | Removed | Merged | Planned | Closed | Undone
    | PutBack | Released | Missed | Entered | Voided | Replayed
    | Drawn | Called | Unanswered | Began | Finished | Discarded | TakenBack
)  # fmt: skip
_LEAVE_RESULTS = (Opened, Arrived, Left, Planned, Undone)
_REMOVAL = Line("A player was removed, which cannot be undone.")


class InTheWay(RatscrewError):
    """Matches have begun that an act would not leave standing."""

    def __init__(self, titles: dict[int, str]) -> None:
        matches = tuple(sorted(titles))
        self.taking_back = TakenBack(matches, tuple(titles[match] for match in matches))
        super().__init__(
            f"that would change who went on, and these have begun: {'; '.join(self.taking_back.titles)}. "
            "Do it on the operator's page, which can take them back."
        )


class UndoLaterFirst(RatscrewError):
    def __init__(self, later: Line) -> None:
        self.later = later
        super().__init__("something that you did later depends on that. Undo the later one first.")


class Entry(Struct, frozen=True):
    events: tuple[NightEvent, ...]
    form: str = ""  # the id of the form that the host sent


class _StoredEntry(Struct):
    events: tuple[Stored, ...]
    form: str


def decode_entry(stored: bytes) -> Entry:
    entry = msgspec.json.decode(stored, type=_StoredEntry)
    return Entry(entry.events, entry.form)


class Timeline(Struct, frozen=True):
    opening: Night
    entries: tuple[Entry, ...]  # numbered from 1
    night: Night

    @staticmethod
    def replayed(opening: Night, entries: tuple[Entry, ...] = ()) -> "Timeline":
        night = opening
        for number, entry in _standing(entries):
            night = _apply(night, number, entry.events)
        return Timeline(opening, entries, night)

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

    def hear(self, *events: NightEvent) -> "Timeline":
        """A closed night keeps them, in case it is opened again.

        A silent table may have played a match that has been drawn again since. That counts if it still fits.
        """
        heard, event = self._add(self.night, events, "", keeps_title=False), events[0]
        if not isinstance(event, Began | Finished) or any(g.call == event.call for g in self.night.unplayed):
            return heard
        if not format_of(self.night).in_the_way(self.night, heard.night):
            return heard
        return self.hear(Discarded(event.call, event.result.game)) if isinstance(event, Finished) else self

    def act(self, act: Act, form: str = "", taking_back: TakenBack | None = None) -> "Timeline":
        """Raises an error for the host if it cannot be done. A form that comes again does nothing.

        After `InTheWay` it can be tried again with that error's `taking_back`.
        """
        if self.entry_of(form):
            return self
        if isinstance(act, Undone):
            night = self._without(act.entry)
            later = [
                e for number, entry in _standing(self.entries) if number > act.entry for e in entry.events
            ]
            if not later:  # this is a night that has stood before
                return self._add(night, (act,), form, keeps_title=True)
            causes = (self.entries[act.entry - 1].events[0], *later)
        elif self.night.closed:
            raise RatscrewError("that night has been closed.")
        else:
            act.check(self.night)
            night, causes = self.night, (act,)
        events = (act, taking_back) if taking_back else (act,)
        keeps_title = not taking_back and all(isinstance(event, _LEAVE_RESULTS) for event in causes)
        after = self._add(night, events, form, keeps_title)
        self._check(after.night, act, taking_back or TakenBack((), ()))
        return after

    def _check(self, after: Night, act: Act, taking_back: TakenBack) -> None:
        taken_back = dict(zip(taking_back.matches, taking_back.titles, strict=True))
        matches = {group.id: group for group in format_of(after).in_the_way(self.night, after)}
        if isinstance(act, MatchAct) and act.match in matches:
            raise RatscrewError("somebody there did not go on into this round. Pick those who did.")
        if isinstance(act, Undone):
            matches |= {g.id: g for g in self._lost(after, act.entry) if g.id not in taken_back}
        if matches:
            known = (self.night.group(number) or group for number, group in matches.items())
            raise InTheWay(taken_back | {group.id: self.night.title(group) for group in known})
        if _has_twice(after.unplayed):
            raise RatscrewError("one of its players is in another match now. Wait until that is over.")

    def _lost(self, after: Night, undone: int) -> list[Group]:
        """The matches that have begun, and have no place in the night without that entry."""
        act = self.entries[undone - 1].events[0]
        own = act.match if isinstance(act, Entered) else None
        return [
            group
            for group in self.night.groups
            if group.is_begun and group.id != own and not _is_same_game(group, after.group(group.id))
        ]

    def _add(self, night: Night, events: tuple[NightEvent, ...], form: str, keeps_title: bool) -> "Timeline":
        """Once the title is won, only a change to the results has the night drawn again."""
        timeline = replace(self, entries=(*self.entries, Entry(events, form)))
        night = _apply(night, len(timeline.entries), events)
        if night.closed or (night.champion and keeps_title):
            return replace(timeline, night=night)
        timeline = replace(timeline, night=night)._drawn()
        too_late = tuple(player for player in night.present if player in night.barred)
        if too_late and not timeline.night.champion:  # the title is open again, so they are in time
            timeline = timeline._followed_by(Arrived(too_late))._drawn()
        return timeline

    def _drawn(self) -> "Timeline":
        drawn = format_of(self.night).draw(self.night, count(self.next_group))
        return self if drawn == self.night else self._followed_by(Drawn.between(self.night, drawn))

    def _followed_by(self, event: NightEvent) -> "Timeline":
        """The event joins the latest entry."""
        *earlier, latest = self.entries
        entries = (*earlier, replace(latest, events=(*latest.events, event)))
        return Timeline(self.opening, entries, event.apply(self.night))

    def _without(self, undone: int) -> Night:
        """The night without one act, if all that came later still makes sense in it."""
        if not any(line.entry == undone for line in self.night.log if undone):
            raise RatscrewError("that has been undone already, or cannot be.")
        act, night = self.entries[undone - 1].events[0], self.opening
        assert isinstance(act, Act)
        for number, entry in _standing((*self.entries, Entry((Undone(undone),)))):
            if number > undone and _depends(entry.events[0], act, night):
                raise UndoLaterFirst(
                    next((line for line in self.night.log if line.entry == number), _REMOVAL)
                )
            night = _apply(night, number, entry.events)
        if odd := _impossible(night):
            raise RatscrewError(
                f"{self.night.title(odd)} has been played since, and depends on that. Correct it instead."
            )
        return night


def _standing(entries: tuple[Entry, ...]) -> Iterable[tuple[int, Entry]]:
    undone = {event.entry for entry in entries if isinstance(event := entry.events[0], Undone)}
    return ((number, entry) for number, entry in enumerate(entries, 1) if number not in undone)


def _apply(night: Night, number: int, events: Iterable[NightEvent]) -> Night:
    for index, event in enumerate(() if night.closed else events):
        if _is_moot(event, night):
            continue
        if index == 0 and isinstance(event, Act) and not isinstance(event, Undone):
            line = replace(event.line(night), entry=0 if isinstance(event, Removed) else number)
            night = replace(night, log=(*night.log, line))
        night = event.apply(night)
    return night


def _is_moot(event: NightEvent, night: Night) -> bool:
    """It was done to a match that, since an undo, was never drawn."""
    return isinstance(event, MatchAct) and not night.group(event.match)


def _is_same_game(was: Group, now: Group | None) -> bool:
    """One that was in play may have ended, if the night was closed meanwhile."""
    if was.result:
        return bool(now and now.result and now.result.game == was.result.game)
    return bool(now and now.is_begun and now.players == was.players)


def _impossible(night: Night) -> Group | None:
    """A match that has begun, and does not make one night with those before it."""
    begun = [group for group in night.groups if group.is_begun]
    for index, group in enumerate(begun):
        same_round = [each for each in begun[: index + 1] if each.round == group.round]
        is_mixed = _has_twice(same_round) or same_round[0].kind != group.kind
        if is_mixed or not set(group.players) <= set(night.players):
            return group
    return None


def _has_twice(groups: list[Group]) -> bool:
    players = [player for group in groups for player in group.players]
    return len(set(players)) < len(players)


def _depends(later: NightEvent, undone: Act, night: Night) -> bool:
    """`night` is what the later event would meet without the undone one."""
    if not isinstance(later, Act) or _is_moot(later, night):
        return False
    try:
        later.check(night)
    except RatscrewError:
        return True
    return isinstance(later, Closed) or (undone.subject is not None and later.subject == undone.subject)
