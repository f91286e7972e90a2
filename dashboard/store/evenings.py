"""Which games are tonight's: those since the last long gap in play. The date has no part in it."""

import msgspec
from msgspec import Struct

from dashboard.store.database import Database
from engine.high_scores import EVENING_GAP_S


class Moment(Struct, frozen=True):
    boot: str  # new each time that the machine starts
    uptime_s: float
    wall_s: float | None  # if a time server has set the clock

    def follows(self, earlier: "Moment") -> bool:
        """Whether it is known to be in the same evening. A Pi cannot tell for how long it was off."""
        if self.boot == earlier.boot:
            return 0 <= self.uptime_s - earlier.uptime_s < EVENING_GAP_S
        return bool(self.wall_s and earlier.wall_s and 0 <= self.wall_s - earlier.wall_s < EVENING_GAP_S)


def first_game(db: Database, now: Moment) -> int | None:
    """Tonight's, if the evening has begun."""
    first, last_played = db.execute("SELECT first_game, last_played FROM evening").fetchone()
    return first if last_played and now.follows(msgspec.json.decode(last_played, type=Moment)) else None


def note_play(db: Database, now: Moment) -> None:
    """People have played a game, which is about to be stored. It counts for the evening when it arrives."""
    if not first_game(db, now):
        db.execute("UPDATE evening SET first_game = (SELECT coalesce(max(id), 0) + 1 FROM games)")
        db.execute("DELETE FROM tallies WHERE span = 'tonight'")
    db.execute("UPDATE evening SET last_played = ?", [msgspec.json.encode(now).decode()])
