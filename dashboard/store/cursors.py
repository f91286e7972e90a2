"""What the scores keep of each table: its name, and how far its games have come."""

from typing import NamedTuple

from dashboard.store.database import Database


class Claim(NamedTuple):
    id: str  # the table's own
    asked: str  # the name that it asked for


def names(db: Database) -> dict[str, Claim]:
    return {name: Claim(*claim) for name, *claim in db.execute("SELECT name, id, asked FROM table_names")}


def save_name(db: Database, name: str, claim: Claim) -> None:
    db.execute("INSERT OR REPLACE INTO table_names (name, id, asked) VALUES (?, ?, ?)", [name, *claim])


def cursor(db: Database, table_id: str) -> str:
    row = db.execute("SELECT cursor FROM cursors WHERE table_id = ?", [table_id]).fetchone()
    return row["cursor"] if row else ""


def save_cursor(db: Database, table_id: str, cursor: str) -> None:
    insert = "INSERT INTO cursors (table_id, cursor) VALUES (?, ?)"
    db.execute(f"{insert} ON CONFLICT (table_id) DO UPDATE SET cursor = excluded.cursor", [table_id, cursor])


def ask_for_everything(db: Database) -> None:
    db.execute("DELETE FROM cursors")


def dashboard_ids(db: Database) -> frozenset[str]:
    """By which a table knows these scores again, on any machine."""
    return frozenset(id_ for [id_] in db.execute("SELECT id FROM dashboard_ids"))


def adopt_if_empty(db: Database, id_: str) -> None:
    """Scores that take the place of others, and have no game from a table, want all that was played there."""
    if not db.execute("SELECT 1 FROM games WHERE uid NOT NULL").fetchone():
        db.execute("INSERT OR IGNORE INTO dashboard_ids (id) VALUES (?)", [id_])
