"""A limit on how often guests may try something."""

from collections import deque
from threading import Lock

WINDOW_S = 60


class RateLimit:
    """The last minute's tries. A try is counted before it is checked, so none slips past."""

    def __init__(self, an_address: int, in_all: int) -> None:
        self._an_address, self._in_all = an_address, in_all
        self._tries: deque[tuple[float, str]] = deque()
        self._lock = Lock()

    def allow(self, address: str, now_s: float) -> bool:
        with self._lock:
            while self._tries and now_s - self._tries[0][0] >= WINDOW_S:
                self._tries.popleft()
            own = sum(tried == address for _, tried in self._tries)
            if own >= self._an_address or len(self._tries) >= self._in_all:
                return False
            self._tries.append((now_s, address))
            return True
