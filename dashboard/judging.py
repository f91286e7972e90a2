"""What the scores need to know of a finished game's record."""

import zlib
from hashlib import sha256

from msgspec import Struct
from msgspec.structs import replace

from engine.errors import RatscrewError
from engine.names import MAX_NAME, name_key, tidy
from engine.record import Labels, Record, format_record
from engine.replay import replay, replay_run
from engine.seating import last_seating, mostly_bots
from engine.slap_times import fastest_slaps, timed_slaps


class Seat(Struct, frozen=True):
    seat: int
    place: int
    cards: int | None = None  # held at the end
    wrong_slaps: int = 0
    slaps_us: tuple[int, ...] = ()  # reaction times, in races won and lost
    best_us: int | None = None  # the one that may set a record
    best_score: int | None = None  # of a Reflex run, if it may set a record


class Played(Struct, frozen=True):
    uid: str
    labels: Labels  # with the names and the bots as they are in the scores
    length_s: int
    seats: tuple[Seat, ...]
    packed: bytes
    rated: frozenset[int] = frozenset()  # the seats whose names were not given at the table
    score: int | None = None  # of a Reflex run

    @property
    def has_people(self) -> bool:
        return any(seat.seat not in self.labels.bots for seat in self.seats)


def judge(record: Record) -> Played:
    header, labels = record.header, record.header.labels
    seats, score = _run(record) if header.reflex else (_game(record), None)
    bots = mostly_bots(record)
    given = {seat: tidy(tidy(name)[:MAX_NAME]) for seat, name in sorted(last_seating(record).names.items())}
    names = {
        seat: name for seat, name in given.items() if name_key(name) and seat in header.hands.keys() - bots
    }
    # Names are kept with the players alone, so that one that is changed or removed is gone everywhere.
    nameless = replace(
        record,
        header=replace(header, labels=replace(labels, names={})),
        marks=tuple(replace(mark, named=0, name="") for mark in record.marks),
    )
    return Played(
        tidy(labels.game) or sha256(format_record(record)).hexdigest(),
        replace(labels, names=names, bots=bots),
        record.end_us // 1_000_000,
        seats,
        zlib.compress(format_record(nameless)),
        frozenset(() if labels.walk_up or header.reflex else names.keys() - {m.named for m in record.marks}),
        score,
    )


def _game(record: Record) -> tuple[Seat, ...]:
    referee, _ = replay(record)
    if not referee.places:
        raise RatscrewError("the game has no winner. Send only finished games.")
    slaps, best = timed_slaps(record, referee.races), fastest_slaps(record, referee)
    return tuple(
        Seat(
            seat,
            referee.places.index(seat) + 1,
            len(hand),
            referee.wrong_slaps[seat],
            tuple(slap.reaction_us for slap in slaps if slap.seat == seat),
            best[seat].reaction_us if seat in best else None,
        )
        for seat, hand in referee.hands.items()
    )


def _run(record: Record) -> tuple[tuple[Seat, ...], int]:
    run, _ = replay_run(record)
    if not run.is_finished:
        raise RatscrewError("the Reflex run is not over. Send only finished games.")
    wrong_slaps, best_score = (
        sum(not slap.pattern for slap in run.slaps),
        None if record.doubts else run.score,
    )
    return (Seat(run.seat, 1, wrong_slaps=wrong_slaps, best_score=best_score or None),), run.score
