"""A player's recent games, for the charts on their page."""

from operator import attrgetter

import msgspec
from msgspec import Struct

from dashboard.store import public
from dashboard.store.database import Database

RECENT = 500  # games, so that a regular's page is as quick as a newcomer's
HOUSE_RECENT = 100  # games, which hold some thousands of slaps
RIVALS = 10

_RECENT = f"""SELECT game, place, started, {public.SCORE} AS score, wrong_slaps, {public.SLAPS_US} AS slaps_us
    FROM seats CROSS JOIN games ON id = game
    WHERE player = :player AND NOT void ORDER BY game DESC LIMIT :recent"""


class Appearance(Struct, frozen=True, array_like=True):
    game: int
    started: str
    score: int | None  # of a Reflex run
    wrong_slaps: int
    slaps_us: list[int]


class Rival(Struct, frozen=True):
    player: int
    name: str
    ahead: int  # the games in which our player finished ahead of them
    behind: int


def appearances(db: Database, player: int) -> list[Appearance]:
    """Oldest first. As one row, because a thread gives up the interpreter for each."""
    fields = "json_array(game, started, score, wrong_slaps, json('[' || coalesce(slaps_us, '') || ']'))"
    query = f"SELECT json_group_array({fields}) FROM ({_RECENT})"
    [listed] = db.execute(query, {"player": player, "recent": RECENT}).fetchone()
    return sorted(msgspec.json.decode(listed, type=list[Appearance]), key=attrgetter("game"))


def house_slaps_us(db: Database) -> list[int]:
    """Those of all the people in the latest games."""
    [listed] = db.execute(
        f"""SELECT group_concat({public.SLAPS_US}) FROM seats
        WHERE game > (SELECT max(id) FROM games) - ? AND bot IS NULL""",
        [HOUSE_RECENT],
    ).fetchone()
    return msgspec.json.decode(f"[{listed or ''}]", type=list[int])


def rivals(db: Database, player: int) -> list[Rival]:
    """Those whom they have met most."""
    rows = db.execute(
        f"""SELECT player, name, sum(own.place < seats.place), sum(own.place > seats.place)
        FROM ({_RECENT}) AS own CROSS JOIN seats USING (game) CROSS JOIN {public.PLAYERS} ON id = player
        WHERE player != :player
        GROUP BY player ORDER BY count(*) DESC, max(game) DESC LIMIT :rivals""",
        {"player": player, "recent": RECENT, "rivals": RIVALS},
    )
    return [Rival(*row) for row in rows]
