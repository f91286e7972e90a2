"""The games that are over, and which of them come after a dashboard's cursor.

A cursor is a journal's name and its size, since the latest can still grow by being signed.
"""

import shutil
from bisect import bisect_right, insort
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from dashboard.store.disk import write_whole
from engine.contracts.messages import MAX_BATCH_BYTES, MAX_RECORD_BYTES, Batch, SentGame
from engine.errors import RatscrewError
from engine.record import parse_record
from ratscrew.cabinet.journal.folder import JournalFolder, game_of, number_of, order_of

OWN = "own"
BATCH = 20  # games


class Recipient(Struct, frozen=True):
    scores: frozenset[str]  # the ids that go wherever the scores go
    place: frozenset[str]  # its token's id, and `OWN` if the table itself runs it


class _Run(Struct, frozen=True):
    last: int  # the number of its last journal. It begins after the run before.
    ids: frozenset[str]  # of the dashboard that took them. With none, each journal's header says which did.


class Deliveries:
    """A game belongs to the first dashboard that takes it, so a visiting table leaves its past behind."""

    def __init__(self, data: Path, newest: int) -> None:
        self._path, self._runs = data / "delivered.json", list[_Run]()
        with suppress(OSError, ValueError):  # then every game goes to the next dashboard that lacks it
            self._runs = msgspec.json.decode(self._path.read_bytes(), type=list[_Run])
        if (markers := data / "pending").is_dir():  # an older release marked the games that it owed
            owed = filter(None, (number_of(marker.name) for marker in markers.iterdir()))
            self._runs = self._runs or [_Run(min(owed, default=newest + 1) - 1, frozenset())]
            with suppress(OSError):
                write_whole(self._path, msgspec.json.encode(self._runs))
                shutil.rmtree(markers)

    @property
    def last(self) -> int:
        """The number of the latest journal that any dashboard has taken."""
        return self._runs[-1].last if self._runs else 0

    def is_for(self, recipient: Recipient, number: int, record: bytes) -> bool:
        theirs = [run for run in self._runs if run.ids & recipient.scores]
        run = next((run for run in self._runs if number <= run.last), None)
        if not run or run.ids:
            return not run or run in theirs
        ids = recipient.scores.union(recipient.place, *(run.ids for run in theirs))
        return bool(ids & (_named_in(record) or ids))

    def note(self, recipient: Recipient, number: int) -> None:
        ids = recipient.scores | recipient.place
        if number > self.last:
            is_the_same = self._runs and self._runs[-1].ids == ids
            self._runs = [*(self._runs[:-1] if is_the_same else self._runs), _Run(number, ids)]
            with suppress(OSError):  # the journal has a fault of its own then
                write_whole(self._path, msgspec.json.encode(self._runs))


def _named_in(record: bytes) -> set[str]:
    try:
        label = parse_record(record.partition(b"\n")[0], "").header.labels.dashboard
    except RatscrewError:
        return set()
    return set(label.split() or [OWN])


class Outbox:
    """The journal's thread calls `add`, and the link's does the rest."""

    def __init__(
        self, folder: JournalFolder, names: list[str], drafts: Callable[[], dict[str, bytearray]]
    ) -> None:
        """`drafts` gives the journals that may not have reached the disk."""
        self.deliveries = Deliveries(folder.data, number_of(names[-1]) if names else 0)
        self._folder, self._names, self._drafts = folder, names, drafts
        self._sizes: dict[str, int] = {}
        self._added = 0  # the number of the latest game to be scored since the start

    def add(self, name: str, size: int, scored: bool) -> None:
        """Also when a journal has grown."""
        self._sizes[name] = size
        if not self._place(name):
            insort(self._names, name, key=order_of)
        if scored:
            self._added = max(self._added, number_of(name))

    @property
    def end(self) -> str:
        return self._cursor(len(self._names))

    @property
    def has_new_games(self) -> bool:
        """That no dashboard has had."""
        return max(self._added, number_of(self._folder.finished)) > self.deliveries.last

    def count_after(self, cursor: str) -> int:
        return len(self._names) - self._place(cursor)

    def batch(self, table_id: str, cursor: str, recipient: Recipient) -> Batch:
        start = self._place(cursor)
        if start and cursor != self._cursor(start):  # it has been signed since
            start -= 1
        end, size = start, 0
        for name in self._names[start : start + BATCH]:
            if size < (MAX_BATCH_BYTES - MAX_RECORD_BYTES) // 2:
                end, size = end + 1, size + self._size(name)
        moved = self._cursor(end)  # first, so that a journal which grows from here on is seen next time
        return Batch(tuple(self._games(start, end, recipient)), table_id, cursor, moved)

    def note_stored(self, batch: Batch, recipient: Recipient) -> None:
        self.deliveries.note(recipient, number_of(batch.cursor.partition(" ")[0]))

    def _place(self, cursor: str) -> int:
        """How many journals it has passed. One that names no journal of ours has passed none."""
        name = cursor.partition(" ")[0]
        place = bisect_right(self._names, order_of(name), key=order_of)
        return place if place and self._names[place - 1] == name else 0

    def _cursor(self, place: int) -> str:
        return f"{self._names[place - 1]} {self._size(self._names[place - 1])}" if place else ""

    def _size(self, name: str) -> int:
        if name in self._sizes:
            return self._sizes[name]
        try:
            return self._sizes.setdefault(name, (self._folder.games / name).stat().st_size)
        except OSError:
            return 0

    def _games(self, start: int, end: int, recipient: Recipient) -> Iterator[SentGame]:
        for place, name in enumerate(self._names[start:end], start):
            number, first = number_of(name), 1 + (number_of(self._names[place - 1]) if place else 0)
            was_cleared = not place and number - 1 <= self.deliveries.last  # the oldest, to make room
            if first < number and not was_cleared and self.deliveries.is_for(recipient, number - 1, b""):
                others = f", as are all up to number {number - 1}" if first < number - 1 else ""
                yield SentGame(b"", f"before {name}", f"{first:06}-*", f"Its journal is missing{others}.")
            record, fault = self._read(name)
            if b'"abandoned": true' not in record and self.deliveries.is_for(recipient, number, record):
                yield SentGame(record, game_of(name), name, fault, again=number <= self.deliveries.last)

    def _read(self, name: str) -> tuple[bytes, str]:
        """A journal's text, or why there is none."""
        if self._size(name) > MAX_RECORD_BYTES:
            return b"", f"Its journal is over {MAX_RECORD_BYTES // 1_000_000} MB."
        try:
            return bytes(self._drafts().get(name, b"")) or (self._folder.games / name).read_bytes(), ""
        except FileNotFoundError:
            return b"", "Its journal is missing."
        except OSError as error:
            return b"", f"Its journal cannot be read: {error.strerror}."
