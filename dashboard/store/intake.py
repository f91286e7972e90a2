"""Taking in a table's games. One that cannot be scored is noted for the operator, and holds up no other."""

import logging
import sqlite3
from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from dashboard.judging import Played, judge
from dashboard.store import cursors, database, evenings, games, incidents, nights
from dashboard.store.database import Database
from engine.contracts.messages import Batch, SentGame
from engine.errors import RatscrewError
from engine.record import parse_record

SinceCall = Callable[[str], float | None]


def judged(sent: SentGame) -> Played | str:
    """Or why it cannot be."""
    if sent.fault:
        return sent.fault
    try:
        record = parse_record(sent.record, "")
    except RatscrewError as error:  # its advice is for a record that was typed
        return f"Its journal is damaged at line {str(error).split(':')[1]}."
    try:
        return judge(record)
    except RatscrewError:
        return "Its journal does not reach the game's end."
    except Exception as error:
        return _failure(error)


def store(
    db: Database, batch: Batch, outcomes: list[Played | str], now: evenings.Moment, since_call_s: SinceCall
) -> tuple[str, ...]:
    """Returns the faults that are news."""
    name = next((name for name, claim in cursors.names(db).items() if claim.id == batch.table_id), "a table")
    faults = []
    for sent, outcome in zip(batch.games, outcomes, strict=True):
        if isinstance(outcome, str):
            fault: str | None = outcome
        else:
            fault = _whole(db, partial(_store, db, batch.table_id, sent, outcome, now, since_call_s))
        if fault and not games.find(db, sent.id):
            what = f"A game cannot be scored: {name}'s games/{sent.file}. {fault}"
            if incidents.note(db, what, sent.id):
                faults.append(what)
    cursors.save_cursor(db, batch.table_id, batch.cursor)
    return tuple(faults)


def _whole(db: Database, store_game: Callable[[], None]) -> str | None:
    """Store all of a game, or none of it if our code fails on it."""
    db.execute("SAVEPOINT game")
    try:
        store_game()
    except Exception as error:
        if isinstance(error, OSError | sqlite3.OperationalError) or database.is_damage(error):
            raise
        db.execute("ROLLBACK TO game")
        return _failure(error)
    db.execute("RELEASE game")
    return None


def _store(
    db: Database, table_id: str, sent: SentGame, played: Played, now: evenings.Moment, since_call_s: SinceCall
) -> None:
    call = played.labels.match
    if game := games.find(db, played.uid):
        games.add_names(db, game, played, table_id)
        return
    if played.has_people and not sent.again:
        evenings.note_play(db, now)
    if timeline := nights.called_in(db, call):
        nights.claim(db, timeline, games.store(db, played), played, since_call_s(call))
    else:  # a match that restored scores never called is a rated game outside any night
        games.store(db, replace(played, labels=replace(played.labels, match="")), table_id)


def _failure(error: Exception) -> str:
    logging.exception("A game could not be stored")
    return f"The dashboard has failed on it ({type(error).__name__}), and its log says more."
