"""What the table has last heard from its dashboard. With none, every answer is empty."""

from engine.contracts.messages import Match, Orders
from engine.contracts.scene import Ranking


class LatestOrders:
    def __init__(self) -> None:
        self.orders: Orders | None = None  # the table's owner keeps them up to date
        self.shown_as: dict[str, str] = {}  # see public.py
        self.played_match = ""  # the last one, which the dashboard may not have heard of yet

    @property
    def match(self) -> Match | None:
        """The match that this table is to call or play."""
        match = self.orders.match if self.orders else None
        return match if match and match.id != self.played_match else None

    @property
    def rankings(self) -> list[Ranking]:
        """Tonight's, then those of all time that differ."""
        if not (self.orders and self.orders.high_scores):
            return []
        tonight, all_time = (self.orders.high_scores.ladders[span] for span in ("tonight", "all_time"))
        older = [each for category, each in all_time.items() if each != tonight[category]]
        rankings = [Ranking("tonight", each) for each in tonight.values() if each]
        return rankings + [Ranking("all_time", each) for each in older if each]

    def ranking(self, category: str) -> Ranking | None:
        return next((each for each in self.rankings if each.ladder[0].category == category), None)

    def about(self, game: str) -> Orders:
        """The orders, if they are about this game. A silent dashboard leaves older ones."""
        return self.orders if self.orders and self.orders.game == game else Orders()
