"""The players on file. A removed player keeps their row and loses their name.

A hidden one reads the same, but keeps their key, so that nobody can take the name again.
"""

import json
from collections.abc import Iterable

from dashboard.names import name_key, parse_name
from dashboard.store import tallies
from dashboard.store.database import Database
from dashboard.store.ratings import rate_from
from engine.errors import RatscrewError

REMOVED = "Removed player"


def find(db: Database, name: str) -> int | None:
    row = db.execute("SELECT id FROM players WHERE key = ?", [name_key(name)]).fetchone()
    return row["id"] if row else None


def enrol(db: Database, name: str) -> int:
    """The player of this name, who is put on file if new."""
    insert = "INSERT INTO players (name, key) VALUES (?, ?)"
    player = find(db, name) or db.execute(insert, [name, name_key(name)]).lastrowid
    assert player
    return player


def name_of(db: Database, player: int) -> str | None:
    row = db.execute("SELECT name FROM players WHERE id = ?", [player]).fetchone()
    return row["name"] if row else None


def shown_name(db: Database, player: int) -> str:
    name, into = db.execute("SELECT name, merged_into FROM players WHERE id = ?", [player]).fetchone()
    return name or (shown_name(db, into) if into else REMOVED)


def names(db: Database, players: Iterable[int]) -> dict[int, str]:
    """As one row, because a thread gives up the interpreter for each, and on a busy server waits for it."""
    wanted = list(players)
    query = "SELECT json_group_object(players.id, name) FROM json_each(?) JOIN players ON players.id = value"
    found = json.loads(db.execute(query, [json.dumps(wanted)]).fetchone()[0])
    return {player: found.get(str(player)) or shown_name(db, player) for player in wanted}


def removed(db: Database) -> set[int]:
    return {player for [player] in db.execute("SELECT id FROM players WHERE name IS NULL")}


def everyone(db: Database) -> dict[int, str]:
    return dict(db.execute("SELECT id, name FROM players WHERE name IS NOT NULL ORDER BY key").fetchall())


def rename(db: Database, player: int, typed: str) -> None:
    name = parse_name(typed)
    if is_hidden(db, name):
        raise RatscrewError(
            f"{name} is a hidden name. Show it again under Names and records, or pick another."
        )
    if find(db, name) not in (None, player):
        raise RatscrewError(f"there is already a player called {name}. Merge the two, or pick another name.")
    db.execute("UPDATE players SET name = ?, key = ? WHERE id = ?", [name, name_key(name), player])


def remove(db: Database, player: int) -> None:
    db.execute("UPDATE players SET name = NULL, key = NULL WHERE id = ?", [player])
    db.execute("UPDATE players SET merged_name = NULL WHERE merged_into = ?", [player])


def hide(db: Database, name: str) -> None:
    update = "UPDATE players SET hidden_name = name, name = NULL WHERE id = ? AND name IS NOT NULL"
    db.execute(update, [enrol(db, name)])


def show(db: Database, name: str) -> None:
    update = "UPDATE players SET name = hidden_name, hidden_name = NULL WHERE key = ? AND name IS NULL"
    db.execute(update, [name_key(name)])


def is_hidden(db: Database, name: str) -> bool:
    return bool(
        db.execute("SELECT 1 FROM players WHERE key = ? AND name IS NULL", [name_key(name)]).fetchone()
    )


def hidden(db: Database) -> list[str]:
    return [name for [name] in db.execute("SELECT hidden_name FROM players WHERE hidden_name IS NOT NULL")]


def latest(db: Database, most: int) -> list[str]:
    """The names in the latest games, newest first."""
    rows = db.execute(
        """SELECT name FROM (SELECT game, player FROM seats ORDER BY game DESC LIMIT 2000)
        JOIN players ON id = player WHERE name IS NOT NULL GROUP BY id ORDER BY max(game) DESC LIMIT ?""",
        [most],
    )
    return [name for [name] in rows]


def check_merge(db: Database, player: int, into: int) -> None:
    met = "SELECT game FROM seats WHERE player = ? INTERSECT SELECT game FROM seats WHERE player = ?"
    if row := db.execute(met, [player, into]).fetchone():
        raise RatscrewError(f"these two both played game {row['game']}, so they are not one person.")


def merge(db: Database, player: int, into: int) -> None:
    """Give all of a player's games to another. A closed night keeps the first, under the other's name."""
    pair = {"player": player, "into": into}
    db.execute(
        """INSERT INTO merged_seats (player, game, seat)
        SELECT player, game, seat FROM seats WHERE player = :player""",
        pair,
    )
    db.execute("UPDATE seats SET player = :into WHERE player = :player", pair)
    db.execute(
        """UPDATE players SET merged_into = :into, merged_name = name, name = NULL, key = NULL
        WHERE id = :player""",
        pair,
    )
    _recount(db, player, into)


def unmerge(db: Database, player: int, into: int) -> None:
    [name] = db.execute("SELECT merged_name FROM players WHERE id = ?", [player]).fetchone()
    if name and find(db, name):
        raise RatscrewError(f"another player is called {name} now. Rename that one first.")
    db.execute(
        "UPDATE players SET name = ?, key = ?, merged_into = NULL, merged_name = NULL WHERE id = ?",
        [name, name and name_key(name), player],
    )
    db.execute(
        """UPDATE seats SET player = :player WHERE player = :into
        AND (game, seat) IN (SELECT game, seat FROM merged_seats WHERE player = :player)""",
        {"player": player, "into": into},
    )
    _recount(db, player, into)
    db.execute("DELETE FROM merged_seats WHERE player = ?", [player])


def _recount(db: Database, player: int, into: int) -> None:
    [first] = db.execute("SELECT min(game) FROM merged_seats WHERE player = ?", [player]).fetchone()
    if first:
        rate_from(db, first)
    tallies.recount(db, [player, into])
