"""The schema, as the steps that made it.

Step N takes a database from version N to N + 1. All the steps that a file needs run in one transaction,
so a step must not call `executescript`, which commits. Add steps, and never edit one that is released.
"""

from collections.abc import Callable
from sqlite3 import Connection

APPLICATION_ID = 0x52415453  # "RATS"


def _first_tables(db: Connection) -> None:
    for statement in (
        f"PRAGMA application_id = {APPLICATION_ID}",
        "CREATE TABLE revision (stamp INTEGER NOT NULL)",
        "INSERT INTO revision (stamp) VALUES (0)",
        "CREATE TABLE seasons (id INTEGER PRIMARY KEY, first_game INTEGER NOT NULL)",
        "INSERT INTO seasons (id, first_game) VALUES (1, 1)",
        "CREATE TABLE players (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT, key TEXT UNIQUE)",
        "CREATE TABLE nights (id INTEGER PRIMARY KEY, night BLOB NOT NULL)",
        """CREATE TABLE games (
            id INTEGER PRIMARY KEY, uid TEXT UNIQUE, started TEXT NOT NULL, title TEXT NOT NULL,
            length_s INTEGER, void INTEGER NOT NULL
        )""",
        "CREATE TABLE records (game INTEGER PRIMARY KEY REFERENCES games, record BLOB NOT NULL)",
        """CREATE TABLE seats (
            game INTEGER REFERENCES games, seat INTEGER, player INTEGER REFERENCES players, bot TEXT,
            place INTEGER NOT NULL, cards INTEGER, wrong_slaps INTEGER NOT NULL, slaps_us TEXT,
            PRIMARY KEY (game, seat)
        ) WITHOUT ROWID""",
        """CREATE INDEX seats_of_players ON seats (player, game, wrong_slaps, slaps_us)
            WHERE player IS NOT NULL""",
        """CREATE TABLE ratings (
            player INTEGER REFERENCES players, game INTEGER REFERENCES games, mu REAL NOT NULL,
            sigma REAL NOT NULL, games INTEGER NOT NULL, wins INTEGER NOT NULL, PRIMARY KEY (player, game)
        ) WITHOUT ROWID""",
        "CREATE INDEX ratings_of_games ON ratings (game)",
        "CREATE TABLE walk_ups (seat INTEGER PRIMARY KEY, games INTEGER NOT NULL, wins INTEGER NOT NULL)",
    ):
        db.execute(statement)


MIGRATIONS: list[Callable[[Connection], None]] = [_first_tables]
