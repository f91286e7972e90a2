"""Changing the players on file. A removed player keeps their row and loses their name."""

from collections.abc import Iterable

from dashboard.store import owners, public, tallies
from dashboard.store.database import Database
from dashboard.store.ratings import rate_from
from engine.bots import LEVELS
from engine.cards import SEATS
from engine.errors import RatscrewError
from engine.names import name_key, parse_name
from engine.wording import player_name

_RESERVED = (public.REMOVED, *map(player_name, SEATS), *(player_name(0, bot=level) for level in LEVELS))


def enrol(db: Database, name: str) -> int:
    """The player of this name, who is put on file if new."""
    insert = "INSERT INTO players (name, key) VALUES (?, ?)"
    player = owners.find(db, name) or db.execute(insert, [name, name_key(name)]).lastrowid
    assert player
    return player


def own_names(db: Database, players: Iterable[int]) -> dict[int, str]:
    """Hidden ones too, for a table to seat them. Its orders also say which it may show."""
    query = "SELECT coalesce(name, ?) FROM players WHERE id = ?"
    return {
        each: db.execute(query, [public.REMOVED, owners.heir(db, each)]).fetchone()[0] for each in players
    }


def is_reserved(name: str) -> bool:
    return name_key(name) in map(name_key, _RESERVED)


def checked_name(db: Database, typed: str) -> str:
    """One that the operator has typed."""
    name = parse_name(typed)
    if is_reserved(name):
        raise RatscrewError(f"{name} is what the table calls someone with no name. Pick another.")
    if public.is_hidden(db, name):
        raise RatscrewError(
            f"{name} is a hidden name. Show it again under Names and records, or pick another."
        )
    return name


def rename(db: Database, player: int, typed: str) -> None:
    name = checked_name(db, typed)
    if owners.find(db, name) not in (None, player):
        raise RatscrewError(f"there is already a player called {name}. Merge the two, or pick another name.")
    owners.note_former(db, player)
    db.execute("UPDATE players SET name = ?, key = ? WHERE id = ?", [name, name_key(name), player])


def remove(db: Database, player: int) -> None:
    owners.note_former(db, player)
    db.execute("UPDATE players SET name = NULL, key = NULL WHERE id = ?", [player])
    db.execute("UPDATE players SET merged_name = NULL WHERE merged_into = ?", [player])


def hide(db: Database, name: str) -> None:
    db.execute("INSERT OR IGNORE INTO hidden_names (key, name) VALUES (?, ?)", [name_key(name), name])


def show(db: Database, name: str) -> None:
    db.execute("DELETE FROM hidden_names WHERE key = ? OR name = ?", [name_key(name), name])


def hidden(db: Database) -> list[str]:
    return [name for [name] in db.execute("SELECT name FROM hidden_names")]


def check_merge(db: Database, player: int, into: int) -> None:
    met = "SELECT game FROM seats WHERE player = ? INTERSECT SELECT game FROM seats WHERE player = ?"
    if row := db.execute(met, [player, into]).fetchone():
        raise RatscrewError(f"these two both played game {row['game']}, so they are not one person.")


def merge(db: Database, player: int, into: int) -> None:
    """Give all of a player's games to another. A closed night keeps the first, under the other's name."""
    pair = {"player": player, "into": into}
    owners.note_former(db, player)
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
    namesake = db.execute("SELECT 1 FROM players WHERE key = ? AND id != ?", [name_key(name or ""), into])
    if namesake.fetchone():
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
