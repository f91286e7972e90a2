"""The house records as every page and table gets them: read once for each change, with their latest news."""

from threading import Lock

from msgspec import Struct
from msgspec.structs import replace

from dashboard.store import evenings, high_scores, public
from dashboard.store.database import Database, reading, revision
from engine.high_scores import Broken, HighScores

NEWS_S = 30


class Latest(Struct, frozen=True):
    scores: HighScores
    tonight: int | None  # its first game
    news: tuple[Broken, ...] = ()  # the latest game's first


class HouseRecords:
    def __init__(self) -> None:
        self._latest = Latest(HighScores({}), None)
        self._news: list[tuple[Broken, float]] = []  # each with the time at which it is over
        self._is_stale = False
        self._lock = Lock()

    def announce(self, news: list[Broken], now: evenings.Moment) -> None:
        with self._lock:
            self._news[:0] = [(each, now.uptime_s + NEWS_S) for each in news]
            self._is_stale |= bool(news)

    def latest(self, db: Database, now: evenings.Moment) -> Latest:
        with self._lock, reading(db):
            old, tonight = self._latest, evenings.first_game(db, now)
            news = [(each, until_s) for each, until_s in self._news if now.uptime_s < until_s]
            has_changed = (revision(db), tonight) != (old.scores.revision, old.tonight)
            if has_changed or self._is_stale or news != self._news:
                scores = high_scores.read(db, tonight) if has_changed else old.scores
                standing = (_as_it_stands(db, each, scores) for each, _ in news)
                self._latest = Latest(scores, tonight, tuple(filter(None, standing)))
                self._news, self._is_stale = news, False
            return self._latest


def _as_it_stands(db: Database, news: Broken, scores: HighScores) -> Broken | None:
    """The record may have been signed, beaten or hidden since, and the one that it beat may be hidden."""
    for best in scores.ladders[news.span][news.new.category][:1]:
        if best.key == news.new.key and public.is_shown(db, news.old):
            return replace(news, new=best)
    return None
