"""Delivering games. Each is owed until the dashboard gives a receipt for it, and none holds up another."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from http import HTTPStatus
from itertools import islice
from math import inf
from time import sleep
from urllib.parse import urlencode

import msgspec

from engine.errors import RatscrewError
from engine.messages import (
    GAMES_ROUTE,
    MAX_RECORD_BYTES,
    NOT_NOW,
    STOCK_ROUTE,
    Receipt,
    Stock,
    Stuck,
    digest_of,
)
from engine.record import parse_record, untorn
from engine.wording import titled
from ratscrew.cabinet.dashboard_client import Refused, Stranger, understood
from ratscrew.cabinet.journal_folder import game_of
from ratscrew.cabinet.outbox import Outbox

BATCH = 200  # journals that are asked about at once
RETRY_S = 60  # for stuck games
SHOWN_S = 60
MOST_REST_S = 0.5
MOST_STUCK = 20  # that are reported at once
NO_RECEIPT = "The answer was not our dashboard's receipt."
_NOT_THE_GAMES_FAULT = (NOT_NOW, HTTPStatus.UNAUTHORIZED, HTTPStatus.SERVICE_UNAVAILABLE)

Post = Callable[[str, bytes], tuple[int, bytes]]


class Courier:
    """It lets `OSError`, `Refused` and `Stranger` through when they are not about one game."""

    def __init__(self, outbox: Outbox, post: Post, clock: Callable[[], float], label: str) -> None:
        """`label` is the dashboard's."""
        self.edition = ""  # of the scores, when we last took stock
        self._outbox, self._post, self._clock, self._label = outbox, post, clock, label
        self._retry_s = inf
        self._newly_stuck = "", -inf

    @property
    def stuck(self) -> tuple[Stuck, ...]:
        oldest = islice(self._outbox.stuck.items(), MOST_STUCK)
        return tuple(Stuck(game_of(name), name, cause) for name, cause in oldest)

    @property
    def fault(self) -> str | None:
        name, at_s = self._newly_stuck
        cause = self._outbox.stuck.get(name)
        return f"A game cannot be scored. {cause}" if cause and self._clock() - at_s < SHOWN_S else None

    def take_stock(self, edition: str) -> None:
        """Owe again all that the scores lack. Games go oldest first, so it is the latest that get lost."""
        names, lacking = self._outbox.on_file(), []
        for end in range(len(names), 0, -BATCH):
            batch = names[max(0, end - BATCH) : end]
            sizes = {game_of(name): self._outbox.size(name) for name in batch}
            stock = understood(*self._post(STOCK_ROUTE, msgspec.json.encode(sizes)), Stock)
            lacking += [name for name in batch if game_of(name) in stock.lacking]
            if len(stock.lacking) < len(sizes):
                break
        self._outbox.owe(lacking, again=True)
        self.edition, self._retry_s = edition, -inf

    def give_up(self, games: Iterable[str]) -> None:
        for stuck in self.stuck:
            if stuck.game in games:
                self._outbox.settle(stuck.journal)

    def deliver(self, until_s: float) -> None:
        if self._clock() >= self._retry_s:
            self._outbox.owe(self._outbox.stuck)
            self._retry_s = self._clock() + RETRY_S
        while self._clock() < until_s and (name := self._outbox.first()):
            began_s = self._clock()
            if cause := self._send(name):
                if name not in self._outbox.stuck:
                    self._newly_stuck = name, self._clock()
                self._outbox.set_aside(name, cause)
            else:
                self._outbox.settle(name)
            if self._outbox:  # a long backlog must leave the dashboard time for its guests
                sleep(min(self._clock() - began_s, MOST_REST_S))

    def _send(self, name: str) -> str | None:
        """Returns why the game is still owed, if it is."""
        try:
            record = self._outbox.read(name)
        except OSError as error:
            return f"Its journal cannot be read: {error.strerror}."
        again = name in self._outbox.again
        if b'"abandoned": true' in record or (again and not self._was_ours(record)):
            return None
        if len(record) > MAX_RECORD_BYTES:
            return f"Its journal is over {MAX_RECORD_BYTES // 1_000_000} MB."
        query = urlencode({"edition": self.edition} | ({"again": 1} if again else {}))
        try:
            receipt = understood(*self._post(f"{GAMES_ROUTE}?{query}", record), Receipt)
        except Refused as refusal:
            if refusal.status in _NOT_THE_GAMES_FAULT:
                raise
            return titled(refusal.words)
        except TimeoutError:
            return "The dashboard took too long over it."
        except Stranger:
            return NO_RECEIPT
        return None if receipt.digest == digest_of(record) else NO_RECEIPT

    def _was_ours(self, record: bytes) -> bool:
        """A table that visits another's dashboard must not bring its whole past along."""
        with suppress(RatscrewError):
            label = parse_record(record.partition(b"\n")[0], "").header.labels.dashboard
            return not set(label.split(" ")).isdisjoint(self._label.split(" "))
        return bool(untorn(record).strip())  # the operator should hear of a damaged one
