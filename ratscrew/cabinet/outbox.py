"""The finished games that are owed to the dashboard."""

from collections import OrderedDict
from collections.abc import Callable, Iterable
from contextlib import suppress
from threading import Lock

from ratscrew.cabinet.journal_folder import JournalFolder, names_in, number_of


class Outbox:
    """The journal's thread adds names, and the uplink's does the rest. An amended game is added again."""

    def __init__(self, folder: JournalFolder, drafts: Callable[[], dict[str, bytearray]]) -> None:
        """`drafts` gives the journals that are in play, or have not reached the disk."""
        self.stuck: dict[str, str] = {}  # why each could not be stored. They wait behind all others.
        self.again: set[str] = set()  # those that have had a receipt before
        self._folder = folder
        self._drafts = drafts
        self._sends: OrderedDict[str, int] = OrderedDict()  # how many each still needs, oldest first
        self._lock = Lock()

    def __len__(self) -> int:
        return len(self._sends)

    @property
    def names(self) -> list[str]:
        with self._lock:
            return list(self._sends)

    def first(self) -> str | None:
        with self._lock:
            return next(iter(self._sends), None)

    def add(self, name: str) -> None:
        with self._lock, suppress(OSError):  # the journal has a fault of its own then
            self._sends[name] = self._sends.get(name, 0) + 1
            self._folder.mark(name)

    def owe(self, names: Iterable[str], again: bool = False) -> None:
        """Put some journals in their places in the queue."""
        with self._lock:
            new = {name: 1 for name in names if name not in self._sends}
            self.again.update(new.keys() - self.stuck if again else ())
            self._sends = OrderedDict(
                sorted((new | self._sends).items(), key=lambda each: number_of(each[0]))
            )

    def read(self, name: str) -> bytes:
        return bytes(self._drafts().get(name, b"")) or (self._folder.games / name).read_bytes()

    def settle(self, name: str) -> None:
        """It has a receipt, or is not to be scored."""
        with self._lock, suppress(OSError):  # it would be sent again after a restart, which does no harm
            self.stuck.pop(name, None)
            self.again.discard(name)
            self._sends[name] = self._sends.get(name, 1) - 1
            if not self._sends[name]:
                del self._sends[name]
                self._folder.unmark(name)

    def set_aside(self, name: str, cause: str) -> None:
        with self._lock, suppress(OSError):
            self.stuck[name] = cause
            del self._sends[name]
            self._folder.mark(name)

    def on_file(self) -> list[str]:
        """All the journals that the table has finished with, oldest first."""
        try:
            names = names_in(self._folder.games)
        except OSError:  # the journal has a fault of its own then
            return []
        drafts = self._drafts()  # after the listing, so that a game which is dealt meanwhile is among them
        return [name for name in names if name not in drafts]

    def size(self, name: str) -> int:
        try:
            return (self._folder.games / name).stat().st_size
        except OSError:
            return 0
