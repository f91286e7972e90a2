"""Which ways of giving a name the operator has left on."""

from msgspec import Struct

from dashboard.store.database import Database


class NameSettings(Struct, frozen=True):
    phones: bool
    initials: bool


def read(db: Database) -> NameSettings:
    return NameSettings(*map(bool, db.execute("SELECT phones, initials FROM naming").fetchone()))


def save(db: Database, switches: NameSettings) -> None:
    db.execute("UPDATE naming SET phones = ?, initials = ?", [switches.phones, switches.initials])
