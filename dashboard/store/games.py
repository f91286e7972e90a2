"""Finished games, numbered in the order in which they arrived: the wall clock cannot be trusted."""

import zlib
from collections.abc import Iterable
from hashlib import sha256

from msgspec import Struct
from msgspec.structs import replace

from dashboard.names import MAX_NAME, name_key, tidy
from dashboard.store import players, ratings
from dashboard.store.database import Database
from engine.errors import RatscrewError
from engine.record import Labels, Record, format_record, parse_record
from engine.replay import replay
from engine.seating import mostly_bots, timed_slaps
from engine.wording import player_name

MAX_RECORD_BYTES = 4_000_000


class Seat(Struct, frozen=True):
    seat: int
    place: int
    cards: int | None = None  # held at the end
    wrong_slaps: int = 0
    slaps_us: tuple[int, ...] = ()  # reaction times, in races won and lost


class Played(Struct, frozen=True):
    """What the referee makes of a record."""

    uid: str
    labels: Labels
    length_s: int
    seats: tuple[Seat, ...]
    packed: bytes


class Finisher(Struct, frozen=True):
    seat: int
    place: int
    name: str
    player: int | None  # who has a page
    bot: bool
    cards: int | None
    wrong_slaps: int


class StoredGame(Struct, frozen=True):
    id: int
    title: str
    started: str
    length_s: int | None  # None if it was entered by hand
    void: bool
    finishers: tuple[Finisher, ...]  # winner first


def judge(record: Record) -> Played:
    referee, _ = replay(record)
    if not referee.places:
        raise RatscrewError("the game has no winner. Send only finished games.")
    slaps = timed_slaps(record, referee.races)
    seats = tuple(
        Seat(
            seat,
            referee.places.index(seat) + 1,
            len(hand),
            referee.wrong_slaps[seat],
            tuple(slap.reaction_us for slap in slaps if slap.seat == seat),
        )
        for seat, hand in referee.hands.items()
    )
    labels = record.header.labels
    uid = tidy(labels.game) or sha256(format_record(record)).hexdigest()
    # Names are kept with the players alone, so that one that is changed or removed is gone everywhere.
    nameless = replace(record, header=replace(record.header, labels=replace(labels, names={})))
    labels = replace(labels, bots=mostly_bots(record))
    return Played(uid, labels, record.end_us // 1_000_000, seats, zlib.compress(format_record(nameless)))


def find(db: Database, uid: str) -> int | None:
    row = db.execute("SELECT id FROM games WHERE uid = ?", [uid]).fetchone()
    return row["id"] if row else None


def store(db: Database, played: Played) -> int:
    """A match's game is void and nameless until its night claims it, with `assign`."""
    labels = played.labels
    game = _insert(db, played.uid, tidy(labels.started)[:40], played.length_s, void=bool(labels.match))
    db.execute("INSERT INTO records (game, record) VALUES (?, ?)", [game, played.packed])
    sitters = {} if labels.match else _sitters(db, played)
    for seat in played.seats:
        bot = (tidy(labels.bots[seat.seat])[:20] or "a") if seat.seat in labels.bots else None
        _insert_seat(db, game, seat, sitters.get(seat.seat), bot)
        if not (sitters or labels.bots or labels.match):
            ratings.count_walk_up(db, seat.seat, seat.place == 1)
    ratings.rate_from(db, game)
    return game


def store_by_hand(db: Database, size: int, started: str) -> int:
    """A game with no record, for `assign` to fill in."""
    game = _insert(db, None, started, None, void=True)
    for seat in range(1, size + 1):
        _insert_seat(db, game, Seat(seat, seat), None, None)
    return game


def assign(db: Database, game: int, title: str, seats: Iterable[tuple[int, int, int | None]]) -> None:
    """Say who had each seat of a game, in seat order, with their place and cards."""
    db.execute("UPDATE games SET title = ? WHERE id = ?", [title, game])
    numbers = db.execute("SELECT seat FROM seats WHERE game = ? ORDER BY seat", [game]).fetchall()
    db.executemany(
        "UPDATE seats SET player = ?, place = ?, cards = ? WHERE game = ? AND seat = ?",
        [(*seat, game, number) for seat, [number] in zip(seats, numbers, strict=True)],
    )


def set_void(db: Database, game: int, void: bool) -> None:
    db.execute("UPDATE games SET void = ? WHERE id = ?", [void, game])


def count(db: Database) -> int:
    """No game is ever deleted, so the last number is the count."""
    last: int | None = db.execute("SELECT max(id) FROM games").fetchone()[0]
    return last or 0


def get(db: Database, game: int) -> StoredGame | None:
    row = db.execute("SELECT title, started, length_s, void FROM games WHERE id = ?", [game]).fetchone()
    if row is None:
        return None
    seats = db.execute(
        """SELECT seat, place, name, player, bot, cards, wrong_slaps
        FROM seats LEFT JOIN players ON id = player WHERE game = ? ORDER BY place""",
        [game],
    )
    finishers = tuple(
        Finisher(
            seat["seat"],
            seat["place"],
            seat["name"]
            or (players.REMOVED if seat["player"] else player_name(seat["seat"], bot=seat["bot"])),
            seat["player"] if seat["name"] else None,
            bool(seat["bot"]),
            seat["cards"],
            seat["wrong_slaps"],
        )
        for seat in seats
    )
    return StoredGame(game, row["title"], row["started"], row["length_s"], bool(row["void"]), finishers)


def latest(db: Database, most: int, last: int | None = None) -> list[StoredGame]:
    """Newest first, from game `last` back."""
    last = min(last or count(db), count(db))
    return [game for number in range(last, max(last - most, 0), -1) if (game := get(db, number))]


def latest_of(db: Database, player: int, most: int) -> list[StoredGame]:
    rows = db.execute("SELECT game FROM seats WHERE player = ? ORDER BY game DESC LIMIT ?", [player, most])
    return [game for [number] in rows if (game := get(db, number))]


def record_of(db: Database, game: int) -> Record | None:
    row = db.execute("SELECT record FROM records WHERE game = ?", [game]).fetchone()
    return parse_record(zlib.decompress(row["record"]), f"game {game}") if row else None


def _insert(db: Database, uid: str | None, started: str, length_s: int | None, void: bool) -> int:
    insert = "INSERT INTO games (uid, started, title, length_s, void) VALUES (?, ?, '', ?, ?)"
    game = db.execute(insert, [uid, started, length_s, void]).lastrowid
    assert game
    return game


def _insert_seat(db: Database, game: int, seat: Seat, player: int | None, bot: str | None) -> None:
    slaps_us = ",".join(map(str, seat.slaps_us)) or None
    db.execute(
        """INSERT INTO seats (game, seat, player, bot, place, cards, wrong_slaps, slaps_us)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?)""",
        [game, seat.seat, player, bot, seat.place, seat.cards, seat.wrong_slaps, slaps_us],
    )


def _sitters(db: Database, played: Played) -> dict[int, int]:
    """The players that a record names, by seat. A name that is given twice has its first seat."""
    seats: dict[int, int] = {}
    for seat in played.seats:
        name = tidy(played.labels.names.get(seat.seat, ""))[:MAX_NAME]
        if name_key(name) and seat.seat not in played.labels.bots:
            seats.setdefault(players.enrol(db, name), seat.seat)
    return {seat: player for player, seat in seats.items()}
