"""What all requests share: the data folder, the database, the tables, the records and the clock."""

import threading
from collections.abc import Callable
from pathlib import Path

from flask import current_app

from dashboard.store import database
from dashboard.store.evenings import Moment
from dashboard.store.keys import kept_secret
from dashboard.web import clocks
from dashboard.web.address import guest_url
from dashboard.web.house_records import HouseRecords, Latest
from dashboard.web.offers import Offers
from dashboard.web.tables import Tables
from engine.messages import TOKEN_FILE

ADDRESS_KEPT_S = 10


class AppState:
    def __init__(self, data: Path, host: str, port: int, clock: Callable[[], float]) -> None:
        database.prepare(data).close()
        self.data = data
        self.clock = clock  # seconds since the machine started
        self.tables = Tables(clock)
        self.offers = Offers(clock)
        self._records = HouseRecords()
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
    def now(self) -> Moment:
        return clocks.moment(self.clock())

    def house_records(self) -> Latest:
        return self._records.latest(self.db, self.now)

    @property
    def guest_url(self) -> str:
        if self.clock() - self._address[0] > ADDRESS_KEPT_S:
            self._address = (self.clock(), guest_url(self._host, self._port))
        return self._address[1]


def app_state() -> AppState:
    current: AppState = current_app.extensions["state"]
    return current
