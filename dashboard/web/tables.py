"""What the tables said last. It is kept in memory alone: they say it again every second."""

from collections.abc import Callable
from threading import Lock

from msgspec import Struct

from dashboard.names import name_key
from engine.errors import RatscrewError
from engine.messages import Live

SILENT_S = 5
MAX_TABLES = 16
RENAME_S = 30  # long enough for every table to hear of it


class _Heard(Struct, frozen=True):
    live: Live
    at_s: float
    called_s: float  # when it first named its match


class Tables:
    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._heard: dict[str, _Heard] = {}
        self._renames: dict[str, tuple[str, float]] = {}  # by the old name's key: the new one, and when
        self._lock = Lock()

    def hear(self, live: Live) -> None:
        now_s = self._clock()
        with self._lock:
            others = {name: heard for name, heard in self._heard.items() if name != live.table}
            if len(others) >= MAX_TABLES:
                others = {name: heard for name, heard in others.items() if now_s - heard.at_s < SILENT_S}
            if len(others) >= MAX_TABLES:
                raise RatscrewError(f"the dashboard already has {MAX_TABLES} tables. Switch one off.")
            last = self._heard.get(live.table)
            called_s = last.called_s if last and last.live.match == live.match else now_s
            self._heard = others | {live.table: _Heard(live, now_s, called_s)}

    def rename(self, old: str, new: str) -> None:
        """Or someone who is still seated would bring the old name back with their next game."""
        now_s = self._clock()
        with self._lock:
            recent = {key: each for key, each in self._renames.items() if now_s - each[1] < RENAME_S}
            recent.pop(name_key(new), None)
            self._renames = recent | {name_key(old): (new, now_s)}

    def renamed(self, names: tuple[str, ...]) -> dict[str, str]:
        found = {name: self._renames.get(name_key(name), (name, 0)) for name in names}
        return {
            old: new for old, (new, at_s) in found.items() if new != old and self._clock() - at_s < RENAME_S
        }

    def live(self) -> dict[str, Live]:
        """The tables that have been heard from lately, by name."""
        now_s = self._clock()
        return {name: h.live for name, h in sorted(self._heard.items()) if now_s - h.at_s < SILENT_S}

    def seats(self) -> dict[str, tuple[int, ...]]:
        return {name: live.seats for name, live in self.live().items()}

    def since_call_s(self, call: str) -> float | None:
        """How long ago a table began to call this match, if it is still on it."""
        calls = (heard.called_s for heard in self._heard.values() if heard.live.match == call)
        return next((self._clock() - called_s for called_s in calls), None)
