"""The finished games that the dashboard has not yet stored."""

from collections import deque
from collections.abc import Callable
from contextlib import suppress

from ratscrew.cabinet.journal_folder import JournalFolder


class Outbox:
    """The journal's thread adds names, and the uplink's takes them."""

    def __init__(self, folder: JournalFolder, unsaved: Callable[[str], bytes | None]) -> None:
        """`unsaved` gives a journal that has not reached the disk."""
        self.names: deque[str] = deque()  # oldest first
        self._folder = folder
        self._unsaved = unsaved

    def read(self, name: str) -> bytes:
        return self._unsaved(name) or (self._folder.games / name).read_bytes()

    def remove(self, name: str) -> None:
        self.names.remove(name)
        with suppress(OSError):  # it would be sent again after a restart, which does no harm
            self._folder.unmark(name)
