"""What a running table prints: its events on stdout, as JSON or in words, and its notices on stderr."""

from threading import Lock
from typing import Literal

from ratscrew.cabinet.stream.line_writer import LineWriter
from ratscrew.table.events import Dropped, Notice, StreamEvent, as_line
from ratscrew.table.narration import narrate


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
