"""Which of the tables' journals the scores have, and which the operator has given up."""

from collections.abc import Iterable

from dashboard.store.database import Database


def note(db: Database, uid: str, size: int) -> None:
    """A journal grows when a finished game is given a name."""
    db.execute("INSERT OR REPLACE INTO journals (uid, size) VALUES (?, ?)", [uid, size])


def give_up(db: Database, uid: str) -> None:
    db.execute("INSERT OR REPLACE INTO journals (uid, size) VALUES (?, NULL)", [uid])


def given_up(db: Database, uids: Iterable[str]) -> tuple[str, ...]:
    query = "SELECT 1 FROM journals WHERE uid = ? AND size IS NULL"
    return tuple(uid for uid in uids if db.execute(query, [uid]).fetchone())


def lacking(db: Database, sizes: dict[str, int]) -> frozenset[str]:
    """The size of a game's journal is not known if an older release stored it."""
    query = """SELECT coalesce(
        (SELECT coalesce(size < :size, 0) FROM journals WHERE uid = :uid),
        NOT EXISTS (SELECT 1 FROM games WHERE uid = :uid)
    )"""
    return frozenset(
        uid for uid, size in sizes.items() if db.execute(query, {"uid": uid, "size": size}).fetchone()[0]
    )
