"""What has gone wrong lately, for the operator. A fault that is not met again is forgotten."""

from collections.abc import Callable
from threading import Lock

MOST = 10
KEPT_S = 60  # a table that is refused tries again long before that


class Faults:
    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._met_s: dict[str, float] = {}
        self._lock = Lock()

    def note(self, words: str) -> None:
        with self._lock:
            self._met_s.pop(words, None)
            self._met_s = dict([*self._met_s.items(), (words, self._clock())][-MOST:])

    def recent(self) -> list[str]:
        with self._lock:
            return sorted(words for words, met_s in self._met_s.items() if self._clock() - met_s < KEPT_S)
