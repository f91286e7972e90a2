"""Each player's best in each category of the house records, for tonight and for all time.

A tally follows from the player's seats. A new game is added to it, and any other change has it recounted.
A third tally is of all time as it stood before the player's latest evening, so that a change to tonight is
quick to recount.
"""

from collections.abc import Iterable
from sqlite3 import Connection, Row
from typing import NamedTuple

from engine.high_scores import RUNS, SLAPS, STREAKS, WINS

_STREAK_SO_FAR = "streak_so_far"  # kept like a category, and never shown
_EARLIER, _BEFORE = "earlier", "before"  # that third span, and in it the game before which it stops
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
_THE_START = Best(0, 1, 1, 0)


def add_game(db: Connection, game: int) -> None:
    """It must be the latest."""
    tonight = _first_tonight(db)
    for seat in db.execute(f"{_SEATS} AND game = ? AND player IS NOT NULL", [game]).fetchall():
        player = seat["player"]
        if _load(db, player, _EARLIER).get(_BEFORE, _THE_START).game != tonight:
            _save_earlier(db, player, _load(db, player, "all_time"), tonight)
        for span in ("all_time", "tonight"):
            _add(tally := _load(db, player, span), seat, hidden=set())
            _save(db, player, span, tally)


def recount(db: Connection, players: Iterable[int | None], since: int = 1) -> None:
    """No game before `since` has changed."""
    tonight = _first_tonight(db)
    for player in filter(None, set(players)):
        all_time = _load(db, player, _EARLIER)
        if (first := all_time.pop(_BEFORE, _THE_START).game) > since:
            all_time, first = {}, 1
        _add_seats(db, all_time, player, first, tonight)
        _save_earlier(db, player, all_time, tonight)
        for span, tally in (("all_time", all_time), ("tonight", {})):
            _add_seats(db, tally, player, tonight)
            _save(db, player, span, tally)


def _first_tonight(db: Connection) -> int:
    game: int = db.execute("SELECT first_game FROM evening").fetchone()[0]
    return game


def _add_seats(db: Connection, tally: Tally, player: int, first: int, before: int = 2**62) -> None:
    hidden = "SELECT category, since, game FROM hidden_scores CROSS JOIN seats USING (game, seat)"
    ranges = db.execute(
        f"{hidden} WHERE player = ? AND category IN (?, ?)", [player, WINS, STREAKS]
    ).fetchall()
    query = f"{_SEATS} AND player = ? AND game >= ? AND game < ? ORDER BY game"
    for seat in db.execute(query, [player, first, before]):
        _add(tally, seat, {category for category, since, last in ranges if since <= seat["game"] <= last})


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


def _load(db: Connection, player: int, span: str) -> Tally:
    query = "SELECT category, merit, since, game, seat FROM tallies WHERE player = ? AND span = ?"
    return {category: Best(*best) for category, *best in db.execute(query, [player, span])}


def _save_earlier(db: Connection, player: int, tally: Tally, before: int) -> None:
    _save(db, player, _EARLIER, tally | {_BEFORE: _THE_START._replace(game=before)})


def _save(db: Connection, player: int, span: str, tally: Tally) -> None:
    db.execute("DELETE FROM tallies WHERE player = ? AND span = ?", [player, span])
    db.executemany(
        "INSERT INTO tallies (player, span, category, merit, since, game, seat) VALUES (?, ?, ?, ?, ?, ?, ?)",
        [(player, span, category, *best) for category, best in tally.items()],
    )
