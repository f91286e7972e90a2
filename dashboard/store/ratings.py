"""The season's leaderboard.

Each game that counts leaves a row for each of its players, with their rating and totals after it. So a
new game or a correction is rated from that game on, however long the season has been.
A name that was given at the table has no password, so its seat is not `rated`.
"""

from itertools import groupby
from operator import itemgetter

from msgspec import Struct
from openskill.models import PlackettLuce

from dashboard.store import public
from dashboard.store.database import Database

_MODEL = PlackettLuce()
# A rating is the skill that a player very likely has at least, scaled so that all start at 1000.
_LATEST = f"""SELECT id, name, CAST(round(1000 + 20 * (mu - 3 * sigma)) AS INTEGER), games, wins
    FROM {public.PLAYERS} CROSS JOIN ratings
        ON player = id AND game = (SELECT max(game) FROM ratings WHERE player = id)"""
# Most players are visitors with no rating. This hops from one who has a rating to the next.
_RATED = """WITH rated (id) AS (
    SELECT min(player) FROM ratings
    UNION SELECT (SELECT min(player) FROM ratings WHERE player > id) FROM rated
) SELECT id FROM rated"""


class Rated(Struct, frozen=True):
    id: int
    name: str
    rating: int
    games: int
    wins: int


class SeatWins(Struct, frozen=True):
    seat: int
    games: int
    wins: int


def season(db: Database) -> tuple[int, int]:
    """Its number, and its first game."""
    number, first_game = db.execute("SELECT id, first_game FROM seasons ORDER BY id DESC LIMIT 1").fetchone()
    return number, first_game


def start_season(db: Database) -> None:
    db.execute("INSERT INTO seasons (first_game) SELECT coalesce(max(id), 0) + 1 FROM games")
    db.execute("DELETE FROM ratings")
    db.execute("DELETE FROM walk_ups")


def take_back_season(db: Database) -> None:
    """Its games then count for the season before."""
    db.execute("DELETE FROM seasons WHERE id = ?", [season(db)[0]])
    first = season(db)[1]
    rate_from(db, first)
    db.execute("DELETE FROM walk_ups")
    db.execute(
        """INSERT INTO walk_ups (seat, games, wins)
        SELECT seat, count(*), sum(place = 1) FROM seats JOIN games ON id = game
        WHERE game >= ? AND night IS NULL AND NOT void AND score IS NULL AND NOT EXISTS (
            SELECT 1 FROM seats AS other WHERE other.game = games.id
                AND (other.bot NOT NULL OR other.rated AND other.player)
        ) GROUP BY seat""",
        [first],
    )


def rate_from(db: Database, game: int) -> None:
    """Rate this game and all later ones afresh."""
    game = max(game, season(db)[1])
    db.execute("DELETE FROM ratings WHERE game >= ?", [game])
    rows = db.execute(
        """SELECT game, iif(rated, player, NULL) AS player, bot, place FROM seats JOIN games ON id = game
        WHERE game >= ? AND NOT void ORDER BY game""",
        [game],
    )
    for game, group in groupby(rows, itemgetter("game")):
        seats = list(group)
        if not any(seat["bot"] for seat in seats) and any(seat["player"] for seat in seats):
            _rate(db, game, [(seat["player"], seat["place"]) for seat in seats])


def _rate(db: Database, game: int, places: list[tuple[int | None, int]]) -> None:
    latest = "SELECT mu, sigma, games, wins FROM ratings WHERE player = ? ORDER BY game DESC LIMIT 1"
    newcomer = (_MODEL.mu, _MODEL.sigma, 0, 0)
    before = [db.execute(latest, [player]).fetchone() or newcomer for player, _ in places]
    teams = [[_MODEL.rating(mu, sigma)] for mu, sigma, _, _ in before]
    after = _MODEL.rate(teams, ranks=[place for _, place in places])
    for (player, place), (_, _, games, wins), [rating] in zip(places, before, after, strict=True):
        if player:
            row = (player, game, rating.mu, rating.sigma, games + 1, wins + (place == 1))
            db.execute(
                "INSERT INTO ratings (player, game, mu, sigma, games, wins) VALUES (?, ?, ?, ?, ?, ?)", row
            )


def leaderboard(db: Database, most: int) -> list[Rated]:
    query = f"{_LATEST} WHERE id IN ({_RATED}) ORDER BY mu - 3 * sigma DESC, id LIMIT ?"
    return [Rated(*row) for row in db.execute(query, [most])]


def of_player(db: Database, player: int) -> Rated | None:
    row = db.execute(f"{_LATEST} WHERE id = ?", [player]).fetchone()
    return Rated(*row) if row else None


def count_walk_up(db: Database, seat: int, won: bool) -> None:
    db.execute(
        """INSERT INTO walk_ups (seat, games, wins) VALUES (?, 1, ?)
        ON CONFLICT (seat) DO UPDATE SET games = games + 1, wins = wins + excluded.wins""",
        [seat, won],
    )


def walk_ups(db: Database) -> list[SeatWins]:
    return [SeatWins(*row) for row in db.execute("SELECT seat, games, wins FROM walk_ups ORDER BY seat")]
