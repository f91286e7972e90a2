"""Whose games are whose. A game belongs to the first dashboard that takes it, so a table that visits another
does not bring its past along."""

import shutil
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from dashboard.store.disk import write_whole
from engine.errors import RatscrewError
from engine.record import parse_record
from ratscrew.cabinet.journal.folder import number_of

OWN = "own"


class Recipient(Struct, frozen=True):
    scores: frozenset[str]  # the ids that go wherever the scores go
    place: frozenset[str]  # its token's id, and `OWN` if the table itself runs it


class _Run(Struct, frozen=True):
    last: int  # the number of its last journal. It begins after the run before.
    ids: frozenset[str]  # of the dashboard that took them. With none, each journal's header says which did.


class Deliveries:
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
