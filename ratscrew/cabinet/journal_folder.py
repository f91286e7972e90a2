"""The journals' files in a data folder.

DATA/games/000042-GAME.jsonl    a journal, never moved or removed
DATA/pending/000042-GAME.jsonl  an empty marker: that game is in play, or has no receipt yet
"""

import fcntl
import os
import re
from pathlib import Path

from dashboard.disk import make_folder
from engine.errors import RatscrewError

_NAME = re.compile(r"[0-9]+-[!-~]*\.jsonl")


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
        make_folder(self.games)
        make_folder(self.pending)


def number_of(name: str) -> int:
    return int(name.partition("-")[0])


def game_of(name: str) -> str:
    """The game's id."""
    return name.partition("-")[2].removesuffix(".jsonl")


def names_in(folder: Path) -> list[str]:
    """Of the journals or the markers, oldest first."""
    with os.scandir(folder) as entries:
        return sorted((entry.name for entry in entries if _NAME.fullmatch(entry.name)), key=number_of)
