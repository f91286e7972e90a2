"""The name that each table was given, so that it has the same after a restart."""

from typing import NamedTuple

from dashboard.store.database import Database


class Claim(NamedTuple):
    id: str  # the table's own
    asked: str  # the name that it asked for


def read(db: Database) -> dict[str, Claim]:
    return {name: Claim(*claim) for name, *claim in db.execute("SELECT name, id, asked FROM table_names")}


def save(db: Database, name: str, claim: Claim) -> None:
    db.execute("INSERT OR REPLACE INTO table_names (name, id, asked) VALUES (?, ?, ?)", [name, *claim])
