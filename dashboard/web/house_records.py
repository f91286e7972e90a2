"""The house records as every page and table gets them: read once for each change, with their latest news."""

from threading import Lock

from msgspec import Struct
from msgspec.structs import replace

from dashboard.store import evenings, high_scores
from dashboard.store.database import Database, reading, revision
from engine.high_scores import Broken, HighScores, broken

NEWS_S = 30


class Latest(Struct, frozen=True):
    scores: HighScores
    tonight: int | None  # its first game
    news: Broken | None = None


class HouseRecords:
    def __init__(self) -> None:
        self._latest = Latest(HighScores({}), None)
        self._news_until_s = 0.0
        self._lock = Lock()

    def latest(self, db: Database, now: evenings.Moment) -> Latest:
        with self._lock, reading(db):
            old, tonight = self._latest, evenings.first_game(db, now)
            if (revision(db), tonight) != (old.scores.revision, old.tonight):
                scores = high_scores.read(db, tonight)
                if news := broken(old.scores, scores):
                    self._news_until_s = now.uptime_s + NEWS_S
                self._latest = Latest(scores, tonight, news or _updated(old.news, scores))
            if self._latest.news and now.uptime_s >= self._news_until_s:
                self._latest = replace(self._latest, news=None)
            return self._latest


def _updated(news: Broken | None, scores: HighScores) -> Broken | None:
    """The record may have been signed or hidden since."""
    if not news:
        return None
    best = scores.ladders[news.span][news.new.category][:1]
    return replace(news, new=best[0]) if best and best[0].game == news.new.game else None
