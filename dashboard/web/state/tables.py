"""What the tables said last. It is kept in memory alone: they say it again every second."""

import re
from collections.abc import Callable, Iterator
from itertools import chain, count
from threading import Lock

from msgspec import Struct
from msgspec.structs import replace

from dashboard.store.cursors import Claim
from engine.contracts.messages import Live
from engine.errors import RatscrewError

SILENT_S = 5
MAX_TABLES = 16


class _Heard(Struct, frozen=True):
    live: Live
    claim: Claim
    at_s: float
    called_s: float  # when it first named its match


class Tables:
    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._heard: dict[str, _Heard] = {}
        self._lock = Lock()

    def hear(self, live: Live, given: dict[str, Claim], in_play: set[str]) -> Live:
        """Returns it under the name that it has here. `given` are the names of the past. A new table may
        take one from a table that is silent, unless that has a match `in_play`."""
        now_s, claim = self._clock(), Claim(live.id or live.table, live.table)
        with self._lock:
            others = {name: heard for name, heard in self._heard.items() if heard.claim.id != claim.id}
            on = {name: heard for name, heard in others.items() if now_s - heard.at_s < SILENT_S}
            if len(on) >= MAX_TABLES:
                raise RatscrewError(f"the dashboard already has {MAX_TABLES} tables. Switch one off.")
            holders = given | {name: heard.claim for name, heard in self._heard.items()}
            taken = {*on, *(name for name in in_play if holders.get(name, claim).id != claim.id)}
            own = (name for name, holder in holders.items() if holder == claim)
            name = next(name for name in chain(own, _names_like(live.table)) if name not in taken)
            last = self._heard.get(name)
            called_s = last.called_s if last and last.live.match == live.match else now_s
            live = replace(live, table=name)
            heard = _Heard(live, claim, now_s, called_s)
            self._heard = (on if len(others) >= MAX_TABLES else others) | {name: heard}
        return live

    def live(self) -> dict[str, Live]:
        """The tables that have been heard from lately, by name."""
        now_s = self._clock()
        return {name: h.live for name, h in sorted(self._heard.items()) if now_s - h.at_s < SILENT_S}

    def silent(self) -> dict[str, tuple[Live, float]]:
        """The others, each with the seconds since it was heard."""
        now_s = self._clock()
        ages = {name: (heard.live, now_s - heard.at_s) for name, heard in sorted(self._heard.items())}
        return {name: (live, age_s) for name, (live, age_s) in ages.items() if age_s >= SILENT_S}

    def seats(self) -> dict[str, tuple[int, ...]]:
        return {name: live.seats for name, live in self.live().items()}

    def since_call_s(self, call: str) -> float | None:
        """How long ago a table began to call this match, if it is still on it."""
        calls = (heard.called_s for heard in self._heard.values() if heard.live.match == call)
        return next((self._clock() - called_s for called_s in calls), None)


def _names_like(name: str) -> Iterator[str]:
    """Table 2, Table 3 and so on, or Door, Door 2 and so on."""
    yield name
    stem, number = (
        numbered.groups() if (numbered := re.fullmatch(r"(.*) ([0-9]{1,3})", name)) else (name, "1")
    )
    yield from (f"{stem} {later}" for later in count(int(number) + 1))
