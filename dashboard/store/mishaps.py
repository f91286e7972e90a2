"""What the dashboard has put right by itself, for the operator to read afterwards."""

from datetime import datetime
from sqlite3 import Connection

from msgspec import Struct


class Mishap(Struct, frozen=True):
    id: int
    at: str
    what: str
    set_aside: str  # if the scores were replaced, the name that the old file was given
    games_lost: int  # that the old file is known to have had, and the new one had not
    games_back: int  # from the tables, since
    seen: bool


def note(db: Connection, what: str, set_aside: str = "", games_lost: int = 0) -> None:
    insert = "INSERT INTO mishaps (at, what, set_aside, games_lost) VALUES (?, ?, ?, ?)"
    db.execute(insert, [datetime.now().astimezone().isoformat("T", "seconds"), what, set_aside, games_lost])


def latest(db: Connection, most: int) -> list[Mishap]:
    query = (
        "SELECT id, at, what, set_aside, games_lost, games_back, seen FROM mishaps ORDER BY id DESC LIMIT ?"
    )
    return [Mishap(*row) for row in db.execute(query, [most])]


def mark_seen(db: Connection, mishap: int) -> None:
    db.execute("UPDATE mishaps SET seen = 1 WHERE id = ?", [mishap])


def close_all(db: Connection) -> None:
    """In a backup, they are as they stood long ago."""
    db.execute("UPDATE mishaps SET seen = 1")


def count_game_back(db: Connection) -> None:
    db.execute(
        """UPDATE mishaps SET games_back = games_back + 1
        WHERE id = (SELECT max(id) FROM mishaps WHERE set_aside != '')"""
    )


def last_set_aside(db: Connection) -> str:
    name: str = db.execute("SELECT set_aside FROM mishaps ORDER BY id DESC LIMIT 1").fetchone()[0]
    return name
