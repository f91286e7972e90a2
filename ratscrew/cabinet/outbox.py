"""The finished games that the dashboard has not yet stored."""

from collections import deque
from collections.abc import Callable
from contextlib import suppress
from threading import Lock

from ratscrew.cabinet.journal_folder import JournalFolder


class Outbox:
    """The journal's thread adds names, and the uplink's takes them. A game that is amended is added again."""

    def __init__(self, folder: JournalFolder, unsaved: Callable[[str], bytes | None]) -> None:
        """`unsaved` gives a journal that has not reached the disk."""
        self.names: deque[str] = deque()  # oldest first
        self._folder = folder
        self._unsaved = unsaved
        self._lock = Lock()

    def add(self, name: str) -> None:
        with self._lock, suppress(OSError):  # the journal has a fault of its own then
            self.names.append(name)
            self._folder.mark(name)

    def read(self, name: str) -> bytes:
        return self._unsaved(name) or (self._folder.games / name).read_bytes()

    def remove(self, name: str) -> None:
        with self._lock, suppress(OSError):  # it would be sent again after a restart, which does no harm
            self.names.remove(name)
            if name not in self.names:
                self._folder.unmark(name)
