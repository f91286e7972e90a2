"""What a running table prints: its events on stdout, as JSON or in words, and its notices on stderr."""

import fcntl
import os
import select
from collections.abc import Callable
from dataclasses import dataclass
from queue import SimpleQueue
from threading import Lock, Thread
from typing import Literal

from ratscrew.table.events import Dropped, Notice, StreamEvent, as_line
from ratscrew.table.narration import narrate

MAX_WAITING = 10_000  # lines
PATIENCE_S = 2  # at the end, for a reader that takes nothing


@dataclass
class _Gap:
    """It grows only while it is last in a full queue, so it is whole long before it is read."""

    count: int = 0


class LineWriter:
    """Lines to a pipe or a terminal whose reader may stall or go away. Writing never blocks."""

    def __init__(self, fileno: int, gap: Callable[[int], str]) -> None:
        """`gap` gives the line that stands for a number of lines that a stalled reader missed."""
        self.error: OSError | None = None  # that ended the writing
        self._fileno = _own_copy(fileno)
        self._word_gap = gap
        self._gap: _Gap | None = None
        self._lines: SimpleQueue[str | _Gap | None] = SimpleQueue()
        self._thread = Thread(target=self._run, name="stream", daemon=True)
        self._thread.start()

    def write(self, line: str) -> None:
        if self._lines.qsize() < MAX_WAITING:
            self._gap = None
            self._lines.put(line)
        else:
            if not self._gap:
                self._gap = _Gap()
                self._lines.put(self._gap)
            self._gap.count += 1

    def has_reader(self) -> bool:
        """A pipe says that its reader has gone even when there is nothing to write."""
        if self._fileno is None or not self._thread.is_alive():
            return False
        poll = select.poll()
        poll.register(self._fileno, 0)
        return not any(happened & (select.POLLERR | select.POLLHUP) for _, happened in poll.poll(0))

    def close(self) -> bool:
        """Wait for as long as the reader keeps reading. Returns whether it was left behind."""
        self._lines.put(None)
        waiting = self._lines.qsize() + 1
        while self._thread.is_alive() and self._lines.qsize() < waiting:
            waiting = self._lines.qsize()
            self._thread.join(PATIENCE_S)
        return self._thread.is_alive() or self._gap is not None

    def _run(self) -> None:
        if self._fileno is None:
            return
        # Not through sys.stdout: Python could not exit while a stalled write held its lock.
        try:
            while (line := self._lines.get()) is not None:
                text = self._word_gap(line.count) if isinstance(line, _Gap) else line
                unsent = text.encode(errors="replace") + b"\n"
                while unsent:
                    unsent = unsent[os.write(self._fileno, unsent) :]
        except OSError as error:
            self.error = error
        os.close(self._fileno)


def _own_copy(fileno: int) -> int | None:
    """Descriptor 2 itself leads nowhere while the screen or the speaker opens. None if it is closed."""
    try:
        return fcntl.fcntl(fileno, fcntl.F_DUPFD_CLOEXEC, 3)  # never in the place of a closed stdin or stderr
    except OSError:
        return None


class Console:
    def __init__(self, style: Literal["json", "words", "quiet"]) -> None:
        self._style = style
        self._out = LineWriter(1, json_gap if style == "json" else _gap)
        self._err = LineWriter(2, _gap)
        self._lock = Lock()

    def say(self, line: str) -> None:
        """From any thread."""
        with self._lock:
            self._err.write(line)

    def announce(self, events: list[StreamEvent]) -> None:
        for each in events:
            if isinstance(each, Notice):
                self.say(each.text)
            if self._style == "json":
                self._out.write(as_line(each))
            elif self._style == "words" and (line := narrate(each)):
                self._out.write(line)

    def close(self) -> None:
        if self._out.close():
            self.say("The end of the output was lost, because nothing was reading it.")
        self._err.close()


def _gap(count: int) -> str:
    return f"({count} lines were dropped, because nothing was reading them.)"


def json_gap(count: int) -> str:
    return as_line(Dropped(count))
