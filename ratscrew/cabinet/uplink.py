"""The table as the dashboard's HTTP client: it sends records and the live view, and fetches orders."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from threading import Event, Thread
from time import monotonic
from typing import Protocol
from urllib.parse import urlsplit

import msgspec

from engine.messages import GAMES_ROUTE, LIVE_ROUTE, Live, Orders
from engine.wording import player_name
from hardware.scene import Scene
from ratscrew.cabinet.outbox import Outbox

POLL_S = 0.2
HEARTBEAT_S = 1
PATIENCE_S = 10  # before a silent dashboard is a fault; it takes a few seconds to start on a Pi
MAX_ANSWER = 1_000_000


class Dashboard(Protocol):
    url: str
    last_error: str | None  # why it does not answer, if that is known

    @property
    def token(self) -> str: ...


@dataclass
class OtherDashboard:
    url: str
    token: str
    last_error: str | None = None


class Uplink:
    """The loop gives it the latest scene, and reads `orders` and `fault`. Its own thread does the rest."""

    def __init__(self, dashboard: Dashboard, name: str, outbox: Outbox, say: Callable[[str], None]) -> None:
        self.orders: Orders | None = None
        self.fault: str | None = None
        self._dashboard = dashboard
        self._name = name
        self._outbox = outbox
        self._say = say
        self._shown: tuple[Scene, str, str, str] | None = None
        self._closed = Event()
        Thread(target=self._run, name="uplink", daemon=True).start()

    def show(self, scene: Scene, match: str, game: str, played_match: str) -> None:
        self._shown = scene, match, game, played_match

    def close(self, patience_s: Callable[[], float]) -> None:
        """Give the finished games this long to be stored. Any that are not go at the next start."""
        since = monotonic()
        while self._outbox.names and monotonic() - since < patience_s() and not self._is_hopeless():
            self._closed.wait(0.02)
        self._closed.set()

    def _is_hopeless(self) -> bool:
        """A dashboard that has never answered, and has named no fault, may only be slow to start."""
        return bool(self._dashboard.last_error or (self.fault and self.orders))

    def _run(self) -> None:
        sent, heard_at = None, monotonic()
        while not self._closed.wait(POLL_S):
            try:
                # Records go first, so that the orders never call a match that was played already.
                while self._outbox.names:
                    self._send_game(self._outbox.names[0])
                live = self._live()
                if live and (live != sent or monotonic() - heard_at >= HEARTBEAT_S):
                    answer = self._post(LIVE_ROUTE, msgspec.json.encode(live), "application/json")
                    self.orders = msgspec.json.decode(answer, type=Orders)
                    sent, heard_at, self.fault = live, monotonic(), None
            except _Unauthorised:
                self.fault = "The dashboard refuses this table's token. Copy it from the operator's page."
            except (OSError, HTTPException, ValueError):
                if self._dashboard.last_error or monotonic() - heard_at > PATIENCE_S:
                    silent = (
                        f"No answer from the dashboard at {self._dashboard.url}. Results are kept for it."
                    )
                    self.fault = self._dashboard.last_error or silent

    def _send_game(self, name: str) -> None:
        try:
            record = self._outbox.read(name)
        except OSError as error:
            self._say(f"The journal {name} cannot be read, so it is not scored: {error.strerror}.")
        else:
            try:
                self._post(GAMES_ROUTE, record, "application/jsonl")
            except _Refused:  # it must not hold up those behind it
                self._say(
                    f"The dashboard refuses the journal {name}. It is kept; `ratscrew replay` may say why."
                )
        self._outbox.remove(name)

    def _live(self) -> Live | None:
        if self._shown is None:
            return None
        scene, match, game, played_match = self._shown
        players = {} if scene.phase == "attract" else scene.players
        return Live(
            self._name,
            scene.seats,
            scene.phase,
            {seat: player_name(seat, player.name, player.bot) for seat, player in players.items()},
            match,
            tuple(seat for seat, player in players.items() if player.ready),
            scene.view if players and not scene.solo else None,
            scene.notices + scene.faults,
            scene.naming,
            tuple(player.name for player in players.values() if player.name),
            game,
            played_match,
        )

    def _post(self, route: str, body: bytes, content_type: str) -> bytes:
        url = urlsplit(self._dashboard.url)
        connect = HTTPSConnection if url.scheme == "https" else HTTPConnection
        headers = {"Authorization": f"Bearer {self._dashboard.token}", "Content-Type": content_type}
        with closing(connect(url.netloc, timeout=10)) as connection:
            connection.request("POST", url.path.rstrip("/") + route, body, headers)
            response = connection.getresponse()
            if response.status in (401, 403):
                raise _Unauthorised
            if response.status in (400, 413):
                raise _Refused
            if response.status >= 300:
                raise HTTPException(response.status)
            return response.read(MAX_ANSWER)


class _Unauthorised(HTTPException):
    pass


class _Refused(HTTPException):
    pass
