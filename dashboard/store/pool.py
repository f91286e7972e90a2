"""The dashboard's connections. They are kept open between requests, unless the scores are to be replaced."""

from contextlib import suppress
from pathlib import Path

from dashboard.store import database
from dashboard.store.database import Database


class Pool:
    """Any thread may use it."""

    def __init__(self, data: Path) -> None:
        self._data = data
        self._idle: list[Database] = []

    def borrow(self) -> Database:
        self.make_way()
        try:
            return self._idle.pop()
        except IndexError:
            return database.connect(self._data)

    def give_back(self, db: Database) -> None:
        self._idle.append(db)
        self.make_way()

    def make_way(self) -> None:
        if (self._data / database.INCOMING).exists():
            self.close()

    def close(self) -> None:
        with suppress(IndexError):
            while True:
                self._idle.pop().close()
