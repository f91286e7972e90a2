"""What the operator should read about afterwards: a file that was mended, or a game that cannot be read."""

from datetime import datetime
from sqlite3 import Connection

from msgspec import Struct


class Incident(Struct, frozen=True):
    id: int
    at: str
    what: str
    game: str | None  # the id of one that cannot be read


def note(db: Connection, what: str, game: str | None = None) -> bool:
    """Returns whether it is news: a game is noted once, however often it is sent."""
    insert = "INSERT OR IGNORE INTO incidents (at, what, game) VALUES (?, ?, ?)"
    return bool(
        db.execute(insert, [datetime.now().astimezone().isoformat("T", "seconds"), what, game]).rowcount
    )


def latest(db: Connection, most: int, seen: bool) -> list[Incident]:
    query = "SELECT id, at, what, game FROM incidents WHERE seen = ? ORDER BY id DESC LIMIT ?"
    return [Incident(*row) for row in db.execute(query, [seen, most])]


def mark_seen(db: Connection, first: int = 0, last: int = 2**62) -> None:
    db.execute("UPDATE incidents SET seen = 1 WHERE id BETWEEN ? AND ?", [first, last])


def forget_unread_games(db: Connection) -> None:
    db.execute("DELETE FROM incidents WHERE game IS NOT NULL AND NOT seen")
