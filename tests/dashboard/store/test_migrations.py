"""A later release's migration, tried on a database in use."""

import json
from contextlib import closing

import pytest

from dashboard.store import database, games, integrity, recovery
from dashboard.store.migrations import MIGRATIONS
from engine.errors import RatscrewError
from tests.dashboard.conftest import Bar, typed_game


@pytest.fixture
def migrate(bar, monkeypatch):
    def run(step):
        for module in (recovery, integrity):
            monkeypatch.setattr(module, "MIGRATIONS", [*MIGRATIONS, step])
        bar.upkeep.close()
        recovery.prepare(bar.data).close()

    return run


def rows(bar, query):
    with closing(database.connect(bar.data)) as db:
        return [tuple(row) for row in db.execute(query)]


def add_notes(db):
    for [table] in db.execute("SELECT name FROM sqlite_schema WHERE type = 'table'").fetchall():
        if not table.startswith("sqlite_"):
            db.execute(f"ALTER TABLE {table} ADD COLUMN note TEXT")
            db.execute(f"UPDATE {table} SET note = 'old'")
    db.execute(
        """CREATE TRIGGER noted AFTER INSERT ON games
        BEGIN UPDATE games SET note = 'new' WHERE id = new.id; END"""
    )


def test_games_are_stored_and_shown_after_a_new_column_in_every_table_and_a_trigger(bar, migrate):
    bar.send(typed_game())
    bar.start(["Ann", "Bo"])
    migrate(add_notes)
    bar = Bar(bar.data)
    assert not bar.send(typed_game(game="second"))
    bar.play()
    assert rows(bar, "SELECT note FROM games") == [("old",), ("new",), ("new",)]
    assert rows(bar, "SELECT note FROM nights") == [("old",)]
    assert rows(bar, "PRAGMA user_version") == [(len(MIGRATIONS) + 1,)]
    assert (len(bar.scores["players"]), bar.scores["seats"][0]) == (2, {"seat": 1, "games": 2, "wins": 2})
    for path in ("/", "/leaderboard", "/games/3", "/players/1", "/operator/results.csv"):
        assert "Ann" in bar.operator.get(path).text


def test_a_step_can_convert_stored_json(bar, migrate):
    def date_the_nights(db):
        for number, text in db.execute("SELECT id, night FROM nights").fetchall():
            night = json.loads(text)
            night["date"] = "1999-01-02"
            db.execute("UPDATE nights SET night = ? WHERE id = ?", [json.dumps(night).encode(), number])

    bar.do("sign-up", name="Ann")
    migrate(date_the_nights)
    assert "2 Jan 1999" in bar.guest.get("/nights/1").text


def test_a_step_that_fails_changes_nothing(bar, migrate):
    def fail_half_way(db):
        add_notes(db)
        db.execute("nonsense")

    bar.send(typed_game())
    before = rows(bar, "SELECT sql FROM sqlite_schema"), rows(bar, "PRAGMA user_version")
    with pytest.raises(RatscrewError):
        migrate(fail_half_way)
    assert (rows(bar, "SELECT sql FROM sqlite_schema"), rows(bar, "PRAGMA user_version")) == before
    with closing(database.connect(bar.data)) as db:
        assert games.count(db) == 1
