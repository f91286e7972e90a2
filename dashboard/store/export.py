"""The results as a spreadsheet."""

import csv
import io
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from dashboard.store import database
from dashboard.store.players import REMOVED

COLUMNS = (
    "game",
    "started",
    "match",
    "seat",
    "player",
    "bot",
    "place",
    "cards",
    "wrong_slaps",
    "void",
    "score",
    "night",
    "season",
)


def results_csv(data: Path) -> Iterator[str]:
    """A row for each seat of each game. The byte-order mark tells a spreadsheet that this is UTF-8."""
    yield "\ufeff" + ",".join(COLUMNS) + "\r\n"
    with closing(database.connect(data)) as db:
        rows = db.execute(
            """SELECT game, replace(substr(started, 1, 19), 'T', ' '), title,
                seat, CASE WHEN player THEN coalesce(name, ?) END, bot, place,
                cards, wrong_slaps, void, score, night, (SELECT max(id) FROM seasons WHERE first_game <= game)
            FROM seats JOIN games ON games.id = game LEFT JOIN players ON players.id = player
            ORDER BY game, seat""",
            [REMOVED],
        )
        while batch := rows.fetchmany(500):
            text = io.StringIO()
            csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(map(_inert, row) for row in batch)
            yield text.getvalue()


def _inert(cell: object) -> object:
    """A spreadsheet runs text that starts like a formula, unless an apostrophe comes first."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(tuple("=+-@＝＋－＠")) else cell
