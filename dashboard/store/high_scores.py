"""The house records: reading them, and hiding one."""

from dashboard.store import games, public, tallies
from dashboard.store.database import Database, revision
from engine.cards import SEATS
from engine.high_scores import CATEGORIES, RUNS, SLAPS, TOP, HighScore, HighScores, Ladder, ladder
from engine.replay import replay
from engine.slap_times import proven_slaps

FEW_GAMES = 2000

_TALLIED = f"""SELECT category, abs(merit), game, seat, name, player, since
    FROM tallies CROSS JOIN {public.PLAYERS} ON id = player WHERE span = ?"""
_BEST_FIRST = {SLAPS: ("best_us", "ASC"), RUNS: ("best_score", "DESC")}


def read(db: Database, tonight: int | None) -> HighScores:
    """`tonight` is the evening's first game, if it has begun."""
    ladders = {
        span: {category: _ladder(db, span, category, first) if first else () for category in CATEGORIES}
        for span, first in (("all_time", 1), ("tonight", tonight))
    }
    return HighScores(ladders, games.count(db), revision(db))


def of_player(db: Database, player: int) -> dict[str, HighScore]:
    """Their best of all time, by category."""
    rows = db.execute(f"{_TALLIED} AND player = ?", ["all_time", player])
    return {row["category"]: HighScore(*row) for row in rows}


def hide(db: Database, score: HighScore) -> None:
    """Its holder's next best then counts. Hidden wins take the games that made them out of their category."""
    db.execute(
        "INSERT OR IGNORE INTO hidden_scores (game, seat, category, since, value) VALUES (?, ?, ?, ?, ?)",
        [score.game, score.seat, score.category, score.since, score.value],
    )
    _recount(db, score)


def show(db: Database, score: HighScore) -> None:
    db.execute(
        "DELETE FROM hidden_scores WHERE game = ? AND seat = ? AND category = ? AND since = ? AND value = ?",
        [score.game, score.seat, score.category, score.since, score.value],
    )
    _recount(db, score)


def hidden(db: Database) -> list[HighScore]:
    rows = db.execute(
        """SELECT category, value, game, seat, coalesce(name, ''), player, since
        FROM hidden_scores CROSS JOIN seats USING (game, seat) LEFT JOIN players ON id = player
        ORDER BY game DESC, value"""
    )
    return [HighScore(*row) for row in rows]


def _recount(db: Database, score: HighScore) -> None:
    """A seat's `best_us` and `best_score` are, like the tallies, a note of its best that is not hidden."""
    if score.category in _BEST_FIRST:
        hidden_values = public.hidden_values(db, score.game)
        values = _slaps_us(db, score.game, score.seat) if score.category == SLAPS else [score.value]
        best = next((value for value in values if (score.seat, value) not in hidden_values), None)
        column, _ = _BEST_FIRST[score.category]
        db.execute(
            f"UPDATE seats SET {column} = ? WHERE game = ? AND seat = ?", [best, score.game, score.seat]
        )
    tallies.recount(db, [score.player])


def _slaps_us(db: Database, game: int, seat: int) -> list[int]:
    record = games.record_of(db, game)
    assert record
    return [slap.reaction_us for slap in proven_slaps(record, replay(record)[0]) if slap.seat == seat]


def _ladder(db: Database, span: str, category: str, first: int) -> Ladder:
    named = db.execute(
        f"{_TALLIED} AND category = ? ORDER BY merit DESC, game LIMIT ?", [span, category, TOP]
    )
    nameless = _nameless(db, category, first) if category in _BEST_FIRST else []
    return ladder([*(HighScore(*row) for row in named), *nameless])


def _nameless(db: Database, category: str, first: int) -> list[HighScore]:
    """The best at each seat that nobody has signed."""
    column, order = _BEST_FIRST[category]
    # An evening's few games are quicker to go through than the index of all of them, which `+` turns off.
    plus = "+" if games.count(db) - first < FEW_GAMES else ""
    query = f"""SELECT {column}, game FROM seats CROSS JOIN games ON id = game
        WHERE {plus}seat = :seat AND player IS NULL AND {plus}{column} IS NOT NULL
            AND game >= :first AND NOT void
        ORDER BY {column} {order} LIMIT 1"""
    return [
        HighScore(category, value, game, seat, since=game)
        for seat in SEATS
        for value, game in db.execute(query, {"seat": seat, "first": first})
    ]
