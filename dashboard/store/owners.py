"""Whose a name is.

When a player is renamed, merged or removed, a table may still have the old name on a seat or in a game that
it has yet to send. From that table it goes on meaning the same player, until the table is seen to be clear
of it. After that it is free for somebody new. Only a digest of it is kept.
"""

from collections.abc import Iterable
from hashlib import sha256

from dashboard.store.database import Database
from engine.names import name_key

_CLEARED = "coalesce((SELECT former_names FROM cursors WHERE table_id = ?), 0)"


def note_former(db: Database, player: int) -> None:
    """They are about to lose their name."""
    [name] = db.execute("SELECT name FROM players WHERE id = ?", [player]).fetchone()
    if name:
        db.execute("INSERT INTO former_names (digest, player) VALUES (?, ?)", [_digest(name), player])


def meant(db: Database, table_id: str, name: str) -> int | None:
    """By a name that comes from this table."""
    player = _former_owner(db, table_id, name)
    return heir(db, player) if player else find(db, name)


def find(db: Database, name: str) -> int | None:
    """Older scores may have two players whose names look the same. Then the very spelling decides."""
    query = "SELECT id FROM players WHERE key = ? ORDER BY name = ? DESC, id"
    row = db.execute(query, [name_key(name), name]).fetchone()
    return row["id"] if row else None


def heir(db: Database, player: int) -> int:
    """Who has their games now: they themselves, unless they were merged."""
    row = db.execute("SELECT merged_into FROM players WHERE id = ? AND merged_into", [player]).fetchone()
    return heir(db, row["merged_into"]) if row else player


def can_clear(db: Database, table_id: str, names: Iterable[str]) -> bool:
    """Of a table that owes no game, and has only these names."""
    has_any = db.execute(f"SELECT 1 FROM former_names WHERE id > {_CLEARED}", [table_id]).fetchone()
    return bool(has_any) and not any(_former_owner(db, table_id, name) for name in names)


def clear(db: Database, table_id: str) -> None:
    db.execute("INSERT OR IGNORE INTO cursors (table_id, cursor) VALUES (?, '')", [table_id])
    latest = "(SELECT max(id) FROM former_names)"
    db.execute(f"UPDATE cursors SET former_names = {latest} WHERE table_id = ?", [table_id])


def _former_owner(db: Database, table_id: str, name: str) -> int | None:
    query = f"SELECT player FROM former_names WHERE digest = ? AND id > {_CLEARED} ORDER BY id"
    row = db.execute(query, [_digest(name), table_id]).fetchone()
    return row["player"] if row else None


def _digest(name: str) -> str:
    return sha256(name_key(name).encode()).hexdigest()[:16]
