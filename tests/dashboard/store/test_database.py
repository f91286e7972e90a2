import sqlite3
from contextlib import closing

import pytest

from dashboard.store import database

FULL = 2


class Hasty(sqlite3.Connection):
    """Most builds of SQLite sync in full unasked, which would hide a failure to ask."""

    def __init__(self, *args, **kwargs):
        super().__init__(*args, **kwargs)
        self.execute("PRAGMA synchronous = OFF")


@pytest.mark.parametrize("open_", [database.connect, database.prepare])
def test_every_commit_is_forced_to_the_disk_whatever_sqlites_default(tmp_path, monkeypatch, open_):
    monkeypatch.setattr(sqlite3, "connect", Hasty)
    with closing(open_(tmp_path)) as db:
        assert db.execute("PRAGMA synchronous").fetchone()[0] == FULL
