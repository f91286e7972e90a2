"""Giving names to games: which offers are open, and which games a nameless seat may still sign."""

from itertools import takewhile
from typing import NamedTuple

from engine.high_scores import HighScore
from engine.messages import Offer
from engine.record import Mark
from ratscrew.table.journal import Journal
from ratscrew.table.scorekeeper import Scorekeeper

SIGN_US = 120_000_000  # after a game, long enough to find a phone and type
MOST_GAMES = 30  # that one name signs
MOST_REPLIES = 16


class Nameless(NamedTuple):
    """One nameless person's part in a finished game."""

    journal: bytearray
    end_us: int
    scores: list[HighScore]
    won: bool


class Registrar:
    def __init__(self, journal: Journal, scorekeeper: Scorekeeper) -> None:
        self.invited: set[int] = set()  # the seats that may enter initials
        self.replies: dict[str, bool] = {}
        self._journal, self._scorekeeper = journal, scorekeeper
        self._games: dict[int, list[Nameless]] = {}  # by seat, oldest first
        self._until_us = 0

    def reply(self, offer: Offer, accepted: bool) -> None:
        self.replies = dict([*self.replies.items(), (offer.id, accepted)][-MOST_REPLIES:])

    def note(self, t_us: int, seat: int, game: Nameless, invited: bool) -> None:
        self._games[seat] = [*self._games.get(seat, []), game][-MOST_GAMES:]
        self.invited |= {seat} if invited else set()
        self._until_us = t_us + SIGN_US

    def leave(self, seat: int) -> None:
        """Its person has gone. A phone can still sign their games, until the next deal."""
        self.invited.discard(seat)

    def deal(self, winner: int) -> None:
        """Only those who are owed their initials, and the winner of a rematch, are taken to have stayed."""
        self._games = {seat: games for seat, games in self._games.items() if seat in (winner, *self.invited)}
        self._until_us = 0

    def seats(self, t_us: int) -> tuple[int, ...]:
        """Those that a phone may sign for, between games."""
        return tuple(sorted(self._games)) if t_us < self._until_us else ()

    def streak(self, seat: int) -> int:
        return len(list(takewhile(lambda game: game.won, reversed(self._games.get(seat, [])))))

    def sign(self, seat: int, name: str) -> None:
        self.invited.discard(seat)
        for game in self._games.pop(seat, []):
            self._journal.amend(game.journal, Mark(game.end_us, named=seat, name=name))
            self._scorekeeper.sign(game.scores, name)
