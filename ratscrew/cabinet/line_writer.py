"""Lines to a pipe or a terminal whose reader may stall or go away. Writing never blocks."""

import fcntl
import os
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from threading import Thread

MAX_WAITING = 10_000  # lines
PATIENCE_S = 2  # at the end, for a reader that takes nothing


class LineWriter:
    def __init__(self, fileno: int, gap: Callable[[int], str]) -> None:
        """`gap` gives the line that stands for a number of lines that a stalled reader missed."""
        self._fileno = _own_copy(fileno)
        self._gap = gap
        self._dropped = 0
        self._lines: SimpleQueue[str | None] = SimpleQueue()
        self._thread = Thread(target=self._run, name="stream", daemon=True)
        self._thread.start()

    def write(self, line: str) -> None:
        if self._lines.qsize() < MAX_WAITING:
            self._lines.put(f"{self._gap(self._dropped)}\n{line}" if self._dropped else line)
            self._dropped = 0
        else:
            self._dropped += 1

    def close(self) -> bool:
        """Wait for as long as the reader keeps reading. Returns whether it was left behind."""
        self._lines.put(None)
        waiting = MAX_WAITING + 2
        while self._thread.is_alive() and self._lines.qsize() < waiting:
            waiting = self._lines.qsize()
            self._thread.join(PATIENCE_S)
        return self._thread.is_alive() or self._dropped > 0

    def _run(self) -> None:
        if self._fileno is None:
            return
        # Not through sys.stdout: Python could not exit while a stalled write held its lock.
        with suppress(OSError):
            while (line := self._lines.get()) is not None:
                unsent = line.encode(errors="replace") + b"\n"
                while unsent:
                    unsent = unsent[os.write(self._fileno, unsent) :]
        os.close(self._fileno)


def _own_copy(fileno: int) -> int | None:
    """Descriptor 2 itself leads nowhere while the screen or the speaker opens. None if it is closed."""
    try:
        return fcntl.fcntl(fileno, fcntl.F_DUPFD_CLOEXEC, 3)  # never in the place of a closed stdin or stderr
    except OSError:
        return None
