"""Each player's best in each category of the house records, for tonight and for all time.

A tally follows from the player's seats. A new game is added to it, and any other change has it recounted.
"""

from collections.abc import Iterable
from sqlite3 import Connection, Row
from typing import NamedTuple

from engine.high_scores import RUNS, SLAPS, STREAKS, WINS

_STREAK_SO_FAR = "streak_so_far"  # kept like a category, and never shown
# A win counts only against another person.
_SEATS = """SELECT game, seat, player, place, best_us, best_score,
        (SELECT count(*) FROM seats AS other WHERE other.game = seats.game AND other.bot IS NULL) AS people
    FROM seats JOIN games ON id = game WHERE NOT void"""


class Best(NamedTuple):
    merit: int
    since: int  # the first game that went into it
    game: int
    seat: int


Tally = dict[str, Best]  # by category


def add_game(db: Connection, game: int) -> None:
    """It must be the latest."""
    stored = "SELECT category, merit, since, game, seat FROM tallies WHERE player = ? AND span = ?"
    for seat in db.execute(f"{_SEATS} AND game = ? AND player IS NOT NULL", [game]).fetchall():
        for span in first_games(db):
            tally = {category: Best(*best) for category, *best in db.execute(stored, [seat["player"], span])}
            _add(tally, seat, hidden=set())
            _save(db, seat["player"], span, tally)


def recount(db: Connection, players: Iterable[int | None]) -> None:
    spans = first_games(db)
    for player in filter(None, set(players)):
        ranges = db.execute(
            """SELECT category, since, game FROM hidden_scores CROSS JOIN seats USING (game, seat)
            WHERE player = ?""",
            [player],
        ).fetchall()
        db.execute("DELETE FROM tallies WHERE player = ?", [player])
        for span, first in spans.items():
            tally: Tally = {}
            for seat in db.execute(f"{_SEATS} AND player = ? AND game >= ? ORDER BY game", [player, first]):
                _add(
                    tally,
                    seat,
                    {category for category, since, last in ranges if since <= seat["game"] <= last},
                )
            _save(db, player, span, tally)


def first_games(db: Connection) -> dict[str, int]:
    """Of each span."""
    return {"all_time": 1, "tonight": db.execute("SELECT first_game FROM evening").fetchone()[0]}


def _add(tally: Tally, seat: Row, hidden: set[str]) -> None:
    game, number = seat["game"], seat["seat"]

    def offer(category: str, best: Best) -> None:
        if category not in hidden and (category not in tally or best.merit > tally[category].merit):
            tally[category] = best

    def one_more(category: str) -> Best:
        before = tally.get(category)
        return Best(before.merit + 1, before.since, game, number) if before else Best(1, game, game, number)

    if seat["best_us"]:
        offer(SLAPS, Best(-seat["best_us"], game, game, number))
    if seat["best_score"]:
        offer(RUNS, Best(seat["best_score"], game, game, number))
    won = seat["people"] > 1 and seat["place"] == 1
    if won:
        offer(WINS, one_more(WINS))
    if won and STREAKS not in hidden:
        tally[_STREAK_SO_FAR] = one_more(_STREAK_SO_FAR)
        offer(STREAKS, tally[_STREAK_SO_FAR])
    elif seat["people"] > 1:
        tally.pop(_STREAK_SO_FAR, None)


def _save(db: Connection, player: int, span: str, tally: Tally) -> None:
    db.execute("DELETE FROM tallies WHERE player = ? AND span = ?", [player, span])
    db.executemany(
        "INSERT INTO tallies (player, span, category, merit, since, game, seat) VALUES (?, ?, ?, ?, ?, ?, ?)",
        [(player, span, category, *best) for category, best in tally.items()],
    )
