"""A sum over all the rows, which each write keeps up to date. When two sound files differ, it shows which
has been changed by something else, such as a flipped bit."""

import zlib
from collections.abc import Iterator
from sqlite3 import Connection

import msgspec


def follow(db: Connection) -> None:
    """For as long as this connection lasts."""
    db.create_function("crc", -1, _crc)
    db.execute("PRAGMA recursive_triggers = ON")  # or a row that is replaced would stay in the sum
    for table, columns in _tables(db):
        gain, loss = (f"crc({', '.join(f'{row}.{name}' for name in columns)})" for row in ("new", "old"))
        for event, change in (("INSERT", gain), ("DELETE", f"-{loss}"), ("UPDATE", f"{gain} - {loss}")):
            db.execute(
                f"""CREATE TEMP TRIGGER IF NOT EXISTS "{table} {event}"
                AFTER {event} ON main."{table}"
                BEGIN UPDATE revision SET checksum = checksum + {change}; END"""
            )


def reset(db: Connection) -> None:
    db.execute("UPDATE revision SET checksum = ?", [_total(db)])


def is_right(db: Connection) -> bool:
    return dict(db.execute("SELECT * FROM revision").fetchone()).get("checksum") == _total(db)


def _total(db: Connection) -> int:
    queries = ["SELECT sql FROM sqlite_schema", *(f'SELECT * FROM "{table}"' for table, _ in _tables(db))]
    return sum(_crc(*row) for query in queries for row in db.execute(query))


def _tables(db: Connection) -> Iterator[tuple[str, list[str]]]:
    query = "SELECT name FROM sqlite_schema WHERE type = 'table' AND name != 'revision'"
    for [table] in db.execute(f"{query} AND name NOT LIKE 'sqlite%'").fetchall():
        yield table, [f'"{name}"' for [name] in db.execute("SELECT name FROM pragma_table_info(?)", [table])]


def _crc(*values: object) -> int:
    return zlib.crc32(msgspec.msgpack.encode(values))
