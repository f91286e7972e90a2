"""The dealer: shuffles, moves the first flip round the table, and labels each game."""

from datetime import datetime
from random import Random
from secrets import token_hex

from engine.cards import DECK, clockwise, deal_out
from engine.contracts.wiring import Source
from engine.record import Header, Labels
from engine.reflex import shuffle
from ratscrew.table.house import Lineup


class Dealer:
    def __init__(self, source: Source, random: Random, last_first: int = 0) -> None:
        """`last_first` is the seat that flipped first in the game before, if there was one."""
        self._source = source
        self._random = random
        self._last_first = last_first
        self.last_title = ""  # of the latest game that people chose

    def deal(self, lineup: Lineup, stacked: Header | None = None) -> Header:
        """A shuffled game, or the cards in `stacked`."""
        if stacked:
            hands, first = stacked.hands, stacked.first
        else:
            first = clockwise(self._last_first + 1, lineup.players)[0]
            hands = deal_out(self._random.sample(DECK, len(DECK)), lineup.players, first)
        self._last_first = first
        return Header(hands, first, lineup.rules, self._labels(lineup, walk_up=not (stacked or lineup.match)))

    def deal_run(self, lineup: Lineup) -> Header:
        """Reflex, for the line-up's one player."""
        [seat] = lineup.players
        return Header({seat: shuffle(self._random)}, seat, labels=self._labels(lineup, True), reflex=True)

    def _labels(self, lineup: Lineup, walk_up: bool) -> Labels:
        self.last_title = lineup.title if walk_up else self.last_title
        return Labels(
            game=token_hex(8),
            started=datetime.now().astimezone().isoformat(timespec="seconds"),
            title=lineup.title,
            input=self._source.name,
            resolution_us=self._source.resolution_us,
            names=lineup.names,
            bots={seat: player.bot for seat, player in lineup.players.items() if player.bot},
            match=lineup.match,
            walk_up=walk_up,
        )
