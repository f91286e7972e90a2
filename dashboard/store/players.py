"""The players on file. A removed player keeps their row and loses their name."""

from statistics import median_low

import msgspec
from msgspec import Struct

from dashboard.names import name_key, parse_name
from dashboard.store.database import Database
from dashboard.store.ratings import rate_from
from engine.errors import RatscrewError
from engine.races import GUESS_US

REMOVED = "Removed player"


class SlapStats(Struct, frozen=True):
    """How a player slapped in the season's games that count."""

    slaps: int
    fastest_us: int | None
    median_us: int | None
    wrong_slaps: int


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


def names(db: Database, players: tuple[int, ...]) -> dict[int, str]:
    return {player: name_of(db, player) or REMOVED for player in players}


def removed(db: Database) -> set[int]:
    return {player for [player] in db.execute("SELECT id FROM players WHERE key IS NULL")}


def everyone(db: Database) -> dict[int, str]:
    return dict(db.execute("SELECT id, name FROM players WHERE name IS NOT NULL ORDER BY key").fetchall())


def rename(db: Database, player: int, typed: str) -> None:
    name = parse_name(typed)
    if find(db, name) not in (None, player):
        raise RatscrewError(f"there is already a player called {name}. Merge the two, or pick another name.")
    db.execute("UPDATE players SET name = ?, key = ? WHERE id = ?", [name, name_key(name), player])


def remove(db: Database, player: int) -> None:
    db.execute("UPDATE players SET name = NULL, key = NULL WHERE id = ?", [player])


def merge(db: Database, player: int, into: int) -> None:
    """Give all of a player's games to another."""
    met = "SELECT game FROM seats WHERE player = ? INTERSECT SELECT game FROM seats WHERE player = ?"
    if row := db.execute(met, [player, into]).fetchone():
        raise RatscrewError(f"these two both played game {row['game']}, so they are not one person.")
    [first] = db.execute("SELECT min(game) FROM seats WHERE player = ?", [player]).fetchone()
    db.execute("UPDATE seats SET player = ? WHERE player = ?", [into, player])
    if first:
        rate_from(db, first)
    remove(db, player)


def slap_stats(db: Database, player: int) -> SlapStats:
    wrong_slaps, listed = db.execute(
        """SELECT total(wrong_slaps), group_concat(slaps_us)
        FROM ratings JOIN seats INDEXED BY seats_of_players USING (player, game) WHERE player = ?""",
        [player],
    ).fetchone()
    slaps_us = msgspec.json.decode(f"[{listed or ''}]", type=list[int])
    median_us = median_low(slaps_us) if slaps_us else None
    fastest_us = min((us for us in slaps_us if us >= GUESS_US), default=None)
    return SlapStats(len(slaps_us), fastest_us, median_us, int(wrong_slaps))
