"""Whose games are whose. A game belongs to the first dashboard that takes it, so a table that visits another
does not bring its past along."""

import shutil
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from dashboard.disk import write_whole
from engine.errors import RatscrewError
from engine.record import parse_record
from ratscrew.cabinet.journal_folder import number_of

OWN = "own"  # among the ids of the dashboard that the table itself runs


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

    def is_for(self, ids: frozenset[str], number: int, record: bytes) -> bool:
        run = next((run for run in self._runs if number <= run.last), None)
        ids = ids.union(*(run.ids for run in self._runs if run.ids & ids))
        return not run or bool(ids & (run.ids or _named_in(record) or ids))

    def note(self, ids: frozenset[str], number: int) -> None:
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
