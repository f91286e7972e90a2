"""Standings, worked out from the results each time."""

from dataclasses import dataclass

from dashboard.tournament.night import ELIMINATING, GROUP, Night

POINTS = {4: (7, 5, 3, 1), 3: (7, 4, 1), 2: (7, 1)}
BYE_POINTS = 4  # what every size of group averages
DECK = 52
_STILL_TO_PLAY = 2.5  # as a place: behind those who are through, and ahead of those who are out


@dataclass
class Standing:
    player: int
    games: int = 0
    wins: int = 0
    points: int = 0
    points_wins: int = 0
    cards: int = 0
    counted: int = 0  # games whose cards are known
    goes_by_cards: bool = True  # unless those of somebody with the same points are not known
    playoffs: tuple[float, ...] = ()  # the place in each
    reached: tuple[int, float] = (0, 0)  # minus the last eliminating round, and the place in it

    @property
    def share(self) -> float:
        return self.cards / (DECK * self.counted) if self.counted else 0.0

    @property
    def merit(self) -> tuple[float, ...]:
        """Sorts best first, and is equal in a tie."""
        return (-self.points, -self.share if self.goes_by_cards else 0, -self.points_wins, *self.playoffs)


def standings(night: Night) -> list[Standing]:
    """Best first: those who got furthest, by their place there, and then by points.

    Those who are level are listed by their cards, and play off if it decides anything.
    """
    rows = {player: Standing(player) for player in night.players}
    for number, groups in night.rounds.items():
        kind, places = groups[0].kind, dict[int, float]()
        for group in groups:
            places |= dict.fromkeys(group.players, 1 if group.is_bye else _STILL_TO_PLAY)
            if group.is_bye and kind == "points":
                rows[group.players[0]].points += BYE_POINTS
            for place, player in enumerate(group.finish, 1):
                places[player], row = place, rows[player]
                row.games += 1
                row.wins += place == 1
                if kind == "points" and group.result:
                    row.points += POINTS[len(group.players)][place - 1]
                    row.points_wins += place == 1
                    if group.result.cards:
                        row.cards += group.result.cards[group.players.index(player)]
                        row.counted += 1
        if kind == "playoff":
            for player, row in rows.items():
                row.playoffs += (places.get(player, GROUP + 1),)
        elif kind in ELIMINATING:
            for player, reached in (
                dict.fromkeys(night.absent(number, kind) & rows.keys(), GROUP + 1) | places
            ).items():
                rows[player].reached = (-number, reached)
    unknown = {row.points for row in rows.values() if not row.counted}
    for row in rows.values():
        row.goes_by_cards = row.points not in unknown
    return sorted(rows.values(), key=lambda row: (row.reached, row.merit, -row.share))
