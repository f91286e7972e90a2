"""The results as a spreadsheet."""

import csv
from contextlib import closing
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import BinaryIO

from dashboard.store import public
from dashboard.store.database import Database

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


def results_csv(db: Database, data: Path) -> BinaryIO:
    """A row for each seat of each game, in a file that is gone once it is closed.

    A slow phone then holds no thread. The byte-order mark tells a spreadsheet that this is UTF-8.
    """
    rows = db.execute(
        f"""SELECT game, replace(substr(started, 1, 19), 'T', ' '), title,
            seat, CASE WHEN player THEN coalesce(name, ?) END, bot, place,
            cards, wrong_slaps, void, {public.SCORE}, night,
            (SELECT max(id) FROM seasons WHERE first_game <= game)
        FROM seats JOIN games ON games.id = game LEFT JOIN {public.PLAYERS} AS players ON players.id = player
        ORDER BY game, seat""",
        [public.REMOVED],
    )
    with NamedTemporaryFile("w", encoding="utf-8-sig", newline="", dir=data) as text, closing(rows):
        csv.writer(text).writerow(COLUMNS)
        csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(map(_inert, row) for row in rows)
        text.flush()
        return Path(text.name).open("rb")


def _inert(cell: object) -> object:
    """A spreadsheet runs text that starts like a formula, unless an apostrophe comes first."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(tuple("=+-@＝＋－＠")) else cell
