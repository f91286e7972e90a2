"""The table's copy of the house records: the dashboard's, with the table's own games that it has not had yet.

A table that has never heard from a dashboard knows only tonight's.
"""

from msgspec.structs import replace

from engine.high_scores import CATEGORIES, EVENING_GAP_S, TOP, Broken, HighScore, HighScores, broken, ladder
from hardware.scene import Ranking


class Scorekeeper:
    def __init__(self) -> None:
        self.scores = HighScores({"tonight": dict.fromkeys(CATEGORIES, ())})
        self.news: Broken | None = None  # for a result to take
        self._heard: HighScores | None = None
        self._played_us = 0

    def hear(self, t_us: int, scores: HighScores | None) -> None:
        if scores and scores is not self._heard:  # a new answer, which is most often the same as the last
            if scores != self._heard:
                self._take(t_us, scores)
            self._heard = scores
        if t_us - self._played_us >= EVENING_GAP_S * 1_000_000:
            ladders = self.scores.ladders | {"tonight": dict.fromkeys(CATEGORIES, ())}
            self._take(t_us, replace(self.scores, ladders=ladders))

    def score(self, category: str, value: int, seat: int, name: str) -> HighScore:
        """Of the game that is about to be counted."""
        return HighScore(category, value, self.scores.games + 1, seat, name)

    def is_top_ten(self, score: HighScore) -> bool:
        ladders = (ladders[score.category] for ladders in self.scores.ladders.values())
        return any(len(each) < TOP or score.merit > each[-1].merit for each in ladders) and bool(
            ladder([score])
        )

    def count(self, t_us: int, scores: list[HighScore]) -> None:
        """Take one game's."""
        self._take(t_us, replace(self._with(scores, []), games=self.scores.games + 1))

    def sign(self, scores: list[HighScore], name: str) -> None:
        self.scores = self._with([replace(score, name=name) for score in scores], scores)

    def rankings(self) -> list[Ranking]:
        """Tonight's, then those of all time that differ."""
        tonight, all_time = self.scores.ladders["tonight"], self.scores.ladders.get("all_time", {})
        older = [each for category, each in all_time.items() if each and each != tonight[category]]
        return [Ranking("tonight", each) for each in tonight.values() if each] + [
            Ranking("all_time", each) for each in older
        ]

    def _with(self, added: list[HighScore], removed: list[HighScore]) -> HighScores:
        ladders = {
            span: {
                category: ladder(s for s in (*scores, *added) if s.category == category and s not in removed)
                for category, scores in ladders.items()
            }
            for span, ladders in self.scores.ladders.items()
        }
        return replace(self.scores, ladders=ladders)

    def _take(self, t_us: int, scores: HighScores) -> None:
        self.news = self.news or broken(self.scores, scores)
        self.scores, self._played_us = scores, t_us
