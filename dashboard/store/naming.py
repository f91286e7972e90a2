"""Which ways of giving a name the operator has left on."""

from msgspec import Struct

from dashboard.store.database import Database


class Switches(Struct, frozen=True):
    phones: bool
    initials: bool


def read(db: Database) -> Switches:
    return Switches(*map(bool, db.execute("SELECT phones, initials FROM naming").fetchone()))


def save(db: Database, switches: Switches) -> None:
    db.execute("UPDATE naming SET phones = ?, initials = ?", [switches.phones, switches.initials])
