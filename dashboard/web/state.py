"""What all requests share: the data folder, the database, the tables and the clock."""

import threading
from collections.abc import Callable
from pathlib import Path

from flask import current_app

from dashboard.store import database
from dashboard.store.keys import kept_secret
from dashboard.web.address import guest_url
from dashboard.web.tables import Tables
from engine.messages import TOKEN_FILE

ADDRESS_KEPT_S = 10


class AppState:
    def __init__(self, data: Path, host: str, port: int, clock: Callable[[], float]) -> None:
        database.prepare(data).close()
        self.data = data
        self.clock = clock  # monotonic seconds
        self.tables = Tables(clock)
        self.token = kept_secret(data / TOKEN_FILE)
        self._host, self._port = host, port
        self._address = (clock(), guest_url(host, port))
        self._thread = threading.local()

    @property
    def db(self) -> database.Database:
        """This thread's connection."""
        if not hasattr(self._thread, "db"):
            self._thread.db = database.connect(self.data)
        db: database.Database = self._thread.db
        return db

    @property
    def guest_url(self) -> str:
        if self.clock() - self._address[0] > ADDRESS_KEPT_S:
            self._address = (self.clock(), guest_url(self._host, self._port))
        return self._address[1]


def app_state() -> AppState:
    current: AppState = current_app.extensions["state"]
    return current
