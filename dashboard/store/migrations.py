"""The schema, as the steps that made it.

Step N takes a database from version N to N + 1. All the steps that a file needs run in one transaction,
so a step must not call `executescript`, which commits. Add steps, and let the released ones be.
A step need not fill `tallies`, which is counted afresh after the last.
"""

import secrets
import zlib
from collections.abc import Callable
from sqlite3 import Connection

import msgspec
from msgspec.structs import replace

from dashboard.store import incidents
from dashboard.tournament import version_1
from engine.high_scores import RUNS, SLAPS
from engine.names import name_key
from engine.record import parse_record
from engine.replay import replay
from engine.slap_times import fastest_slaps, proven_slaps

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


def _names_and_records(db: Connection) -> None:
    for statement in (
        "ALTER TABLE players ADD COLUMN hidden_name TEXT",
        "ALTER TABLE games ADD COLUMN score INTEGER",
        "ALTER TABLE seats ADD COLUMN rated INTEGER NOT NULL DEFAULT 1",
        "ALTER TABLE seats ADD COLUMN best_us INTEGER",
        "ALTER TABLE seats ADD COLUMN best_score INTEGER",
        "CREATE INDEX nameless_slaps ON seats (seat, best_us) WHERE player IS NULL AND best_us IS NOT NULL",
        """CREATE INDEX nameless_scores ON seats (seat, best_score)
            WHERE player IS NULL AND best_score IS NOT NULL""",
        """CREATE TABLE tallies (
            player INTEGER REFERENCES players, span TEXT, category TEXT, merit INTEGER NOT NULL,
            since INTEGER NOT NULL, game INTEGER NOT NULL, seat INTEGER NOT NULL,
            PRIMARY KEY (player, span, category)
        ) WITHOUT ROWID""",
        "CREATE INDEX tallies_by_merit ON tallies (span, category, merit DESC, game)",
        """CREATE TABLE hidden_scores (
            game INTEGER, seat INTEGER, category TEXT, since INTEGER, value INTEGER NOT NULL,
            PRIMARY KEY (game, seat, category, since)
        ) WITHOUT ROWID""",
        "CREATE TABLE evening (first_game INTEGER NOT NULL, last_played TEXT)",
        "INSERT INTO evening (first_game) SELECT coalesce(max(id), 0) + 1 FROM games",
        "CREATE TABLE naming (phones INTEGER NOT NULL, initials INTEGER NOT NULL)",
        "INSERT INTO naming (phones, initials) VALUES (1, 1)",
    ):
        db.execute(statement)


def _stories(db: Connection) -> None:
    for statement in (
        """CREATE TABLE night_entries (
            night INTEGER REFERENCES nights, number INTEGER, entry BLOB NOT NULL, PRIMARY KEY (night, number)
        ) WITHOUT ROWID""",
        "ALTER TABLE games ADD COLUMN night INTEGER",
        "ALTER TABLE games ADD COLUMN correction TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE players ADD COLUMN merged_into INTEGER",
        "ALTER TABLE players ADD COLUMN merged_name TEXT",
        """CREATE TABLE merged_seats (
            player INTEGER, game INTEGER, seat INTEGER, PRIMARY KEY (player, game, seat)
        ) WITHOUT ROWID""",
    ):
        db.execute(statement)
    stored = db.execute("SELECT id, night FROM nights ORDER BY id").fetchall()
    for number, old in stored:
        night = version_1.opening(old, closed=number < stored[-1][0])
        db.executemany(
            "UPDATE games SET night = ?, correction = ? WHERE id = ?",
            [(number, group.result.correction, group.result.game) for group in night.groups if group.result],
        )
        first = min((group.result.game for group in night.groups if group.result), default=0)
        [date] = db.execute("SELECT started FROM games WHERE id = ?", [first]).fetchone() or [""]
        opening = msgspec.json.encode(replace(night, date=date))
        db.execute("UPDATE nights SET night = ? WHERE id = ?", [opening, number])


def _recovery(db: Connection) -> None:
    for statement in (
        "ALTER TABLE revision ADD COLUMN writes INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE revision ADD COLUMN edition INTEGER NOT NULL DEFAULT 0",
        "CREATE TABLE journals (uid TEXT PRIMARY KEY, size INTEGER) WITHOUT ROWID",  # no size if given up
        "CREATE TABLE lost_calls (game INTEGER PRIMARY KEY REFERENCES games, call TEXT NOT NULL)",
        "CREATE TABLE table_names (name TEXT PRIMARY KEY, id TEXT NOT NULL UNIQUE, asked TEXT NOT NULL)",
        """CREATE TABLE mishaps (
            id INTEGER PRIMARY KEY, at TEXT NOT NULL, what TEXT NOT NULL, set_aside TEXT NOT NULL,
            games_lost INTEGER NOT NULL, games_back INTEGER NOT NULL DEFAULT 0,
            seen INTEGER NOT NULL DEFAULT 0
        )""",
    ):
        db.execute(statement)


def _proven_slaps(db: Connection) -> None:
    """Count each game's fastest slaps again. A hidden one stays hidden, at its new time if it has one."""
    db.execute("UPDATE seats SET best_us = NULL WHERE best_us IS NOT NULL")
    slapped = "SELECT game FROM seats WHERE bot IS NULL AND slaps_us IS NOT NULL"
    for game, packed in db.execute(f"SELECT game, record FROM records WHERE game IN ({slapped})"):
        record = parse_record(zlib.decompress(packed), f"game {game}")
        for seat, slap in fastest_slaps(record, replay(record)[0]).items():
            fields = [slap.reaction_us, game, seat]
            db.execute("UPDATE seats SET best_us = ? WHERE game = ? AND seat = ?", fields)
            db.execute(
                "UPDATE hidden_scores SET value = ? WHERE game = ? AND seat = ? AND category = ?",
                [*fields, SLAPS],
            )


def _cursors(db: Connection) -> None:
    """With no cursor, each table sends all its games once more, and those that are known change nothing."""
    for statement in (
        "CREATE TABLE cursors (table_id TEXT PRIMARY KEY, cursor TEXT NOT NULL) WITHOUT ROWID",
        "CREATE TABLE dashboard_ids (id TEXT PRIMARY KEY) WITHOUT ROWID",
        """CREATE TABLE incidents (
            id INTEGER PRIMARY KEY, at TEXT NOT NULL, what TEXT NOT NULL, game TEXT UNIQUE,
            seen INTEGER NOT NULL DEFAULT 0
        )""",
        """INSERT INTO incidents (at, what, game, seen)
            SELECT '', 'Game ' || uid || ' could not be read, and was given up.', uid, 1
            FROM journals WHERE size IS NULL""",
        "INSERT INTO incidents (at, what, seen) SELECT at, what, seen FROM mishaps ORDER BY id",
        "DROP TABLE journals",
        "DROP TABLE lost_calls",
        "DROP TABLE mishaps",
        "ALTER TABLE revision DROP COLUMN edition",
        "ALTER TABLE revision ADD COLUMN checksum INTEGER NOT NULL DEFAULT 0",
    ):
        db.execute(statement)
    # The scores and their older backups must come to the same id, so it is that of their first game.
    [first] = db.execute("SELECT uid FROM games WHERE uid NOT NULL ORDER BY id").fetchone() or [None]
    ids = {first or secrets.token_hex(8)}
    for [packed] in db.execute("SELECT record FROM records"):  # a joined table's journals had an id for us
        header = zlib.decompress(packed).partition(b"\n")[0]
        ids.update(msgspec.json.decode(header).get("dashboard", "").split()[-1:])
    db.executemany("INSERT INTO dashboard_ids (id) VALUES (?)", [(id_,) for id_ in ids])


def _one_public_view(db: Connection) -> None:
    players = db.execute("SELECT id, name, hidden_name, merged_into, merged_name FROM players").fetchall()
    hidden_scores = db.execute("SELECT game, seat, category, since, value FROM hidden_scores").fetchall()
    for statement in (
        "PRAGMA defer_foreign_keys = ON",  # the players are back before the commit
        "DROP TABLE players",
        """CREATE TABLE players (
            id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT, key TEXT, merged_into INTEGER, merged_name TEXT
        )""",
        "CREATE INDEX players_by_key ON players (key)",
        "CREATE TABLE hidden_names (key TEXT NOT NULL UNIQUE, name TEXT NOT NULL)",
        "CREATE TABLE former_names (id INTEGER PRIMARY KEY, digest TEXT NOT NULL, player INTEGER NOT NULL)",
        "CREATE INDEX former_names_by_digest ON former_names (digest)",
        "ALTER TABLE cursors ADD COLUMN former_names INTEGER",
        "ALTER TABLE seats ADD COLUMN corrected INTEGER NOT NULL DEFAULT 0",
        "DROP TABLE hidden_scores",
        """CREATE TABLE hidden_scores (
            game INTEGER, seat INTEGER, category TEXT, since INTEGER, value INTEGER,
            PRIMARY KEY (game, seat, category, since, value)
        ) WITHOUT ROWID""",
    ):
        db.execute(statement)

    first_with: dict[str, str] = {}
    for player, shown, hidden, *merged in players:
        name = shown or hidden
        key = name and name_key(name)
        db.execute("INSERT INTO players VALUES (?, ?, ?, ?, ?)", [player, name, key, *merged])
        if hidden:
            db.execute("INSERT OR IGNORE INTO hidden_names (key, name) VALUES (?, ?)", [key, name])
        if name and (first := first_with.setdefault(key, name)) != name:
            cure = "They are still two players. Merge them, or rename one. Hiding either hides both."
            incidents.note(db, f"The names {first} and {name} look the same. {cure}")

    # Hiding a slap used to hide all its seat's slaps in that game, so each of those is now hidden by itself.
    for game, seat, category, since, value in hidden_scores:
        values = {value}
        if category == SLAPS:
            [packed] = db.execute("SELECT record FROM records WHERE game = ?", [game]).fetchone()
            record = parse_record(zlib.decompress(packed), f"game {game}")
            values |= {s.reaction_us for s in proven_slaps(record, replay(record)[0]) if s.seat == seat}
        for each in sorted(values):
            db.execute(
                "INSERT INTO hidden_scores VALUES (?, ?, ?, ?, ?)", [game, seat, category, since, each]
            )
        if column := {SLAPS: "best_us", RUNS: "best_score"}.get(category):
            db.execute(f"UPDATE seats SET {column} = NULL WHERE game = ? AND seat = ?", [game, seat])


MIGRATIONS: list[Callable[[Connection], None]] = [
    _first_tables,
    _names_and_records,
    _stories,
    _recovery,
    _proven_slaps,
    _cursors,
    _one_public_view,
]
