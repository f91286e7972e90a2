"""The journals' files in a data folder.

DATA/games/000042-GAME.jsonl    a journal, never moved or removed
DATA/pending/000042-GAME.jsonl  an empty marker: that game is in play, or not yet in the dashboard
"""

import fcntl
import os
from pathlib import Path

from engine.errors import RatscrewError


class JournalFolder:
    def __init__(self, data: Path) -> None:
        self.data, self.games, self.pending = data, data / "games", data / "pending"
        self._lock: int | None = None

    def lock(self) -> None:
        """Make the folders, and keep other tables out of them."""
        self._make()
        self._lock = os.open(self.games, os.O_RDONLY)
        try:
            fcntl.flock(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            self.unlock()
            cure = "Stop that one, or give this one its own folder with --data."
            raise RatscrewError(f"Another table is using {self.data}. {cure}") from None

    def unlock(self) -> None:
        if self._lock is not None:
            os.close(self._lock)
            self._lock = None

    def write(self, name: str, offset: int, text: bytearray) -> list[Path]:
        """Replace a journal from `offset` on. Returns the files and folders that need a sync."""
        path = self.games / name
        if new := offset == 0:
            self._make()
            self.mark(name)
        with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT, 0o644), "wb") as file:
            file.seek(offset)
            file.write(text)
            file.truncate()
        return [self.pending, self.games, path] if new else [path]

    def mark(self, name: str) -> None:
        (self.pending / name).touch()

    def unmark(self, name: str) -> None:
        (self.pending / name).unlink(missing_ok=True)

    def _make(self) -> None:
        self.games.mkdir(parents=True, exist_ok=True)
        self.pending.mkdir(exist_ok=True)


def numbered(folder: Path) -> list[tuple[int, str]]:
    """The number and the name of each journal or marker, oldest first."""
    with os.scandir(folder) as entries:
        parts = (entry.name.partition("-") for entry in entries if entry.name.endswith(".jsonl"))
        return sorted(
            (int(number), number + dash + rest) for number, dash, rest in parts if number.isdecimal()
        )
