"""Buttons as lines of text on a file, such as `flip 1` and `slap 3`. `hold 2` holds both of a seat's."""

import os
from collections.abc import Callable
from select import select

from engine.contracts.scene import HOLD_US
from engine.contracts.wiring import SERVICE, Button, Delivery, Edge
from engine.errors import shown

MAX_LINE = 1000


class TypedLines:
    name = "stdin"
    resolution_us = 1
    bounces = False

    def __init__(self, fileno: int | None, seats: tuple[int, ...], complain: Callable[[str], None]) -> None:
        """With no file there are no buttons, and only bots play."""
        self._fileno = fileno
        self._complain = complain
        self._buttons = {
            f"{b.kind} {seat}": b for seat in seats for b in (Button(seat, "flip"), Button(seat, "slap"))
        }
        self._buttons["service"] = SERVICE
        self._holds = {f"hold {seat}": (Button(seat, "flip"), Button(seat, "slap")) for seat in seats}
        self._held_until_us: dict[Button, int] = {}
        self._cure = f"Write flip or slap, then a seat ({', '.join(map(str, seats))})."
        self._rest = b""
        self._number = 0
        self._stamp_us = 0
        self._ended = False

    def filenos(self) -> list[int]:
        return [] if self._fileno is None or self._ended else [self._fileno]

    def due_us(self, wanted_us: int) -> int:
        return wanted_us

    def read(self, now_us: int) -> Delivery:
        edges = []
        for held, until_us in list(self._held_until_us.items()):
            if now_us > until_us:
                del self._held_until_us[held]
                edges.append(Edge(self._stamp(now_us), held, False))
        for line in self._lines():
            self._number += 1
            text = " ".join(line.decode("utf-8-sig", "replace").lower().split())
            if button := self._buttons.get(text):
                t_us = self._stamp(now_us)
                edges += [Edge(t_us, button, True), Edge(t_us, button, False)]
            elif text in self._holds:
                t_us = self._stamp(now_us)
                edges += [Edge(t_us, held, True) for held in self._holds[text]]
                self._held_until_us |= dict.fromkeys(self._holds[text], t_us + HOLD_US)
            elif text:
                self._complain(f"stdin:{self._number}: {shown(text)} is not a press. {self._cure}")
        self._stamp_us = max(self._stamp_us, now_us)
        return Delivery(edges, self._stamp_us, ended=self._ended)

    def _stamp(self, now_us: int) -> int:
        """Lines that are read together keep their order, a microsecond apart."""
        self._stamp_us = max(self._stamp_us + 1, now_us)
        return self._stamp_us

    def _lines(self) -> list[bytes]:
        readable, _, _ = select(self.filenos(), [], [], 0)
        if not readable:
            return []
        try:
            chunk = os.read(readable[0], 4096)
        except OSError:  # its terminal has gone
            chunk = b""
        self._ended = not chunk
        *lines, rest = (self._rest + (chunk or b"\n")).split(b"\n")
        self._rest = rest[:MAX_LINE]
        return lines

    def close(self) -> None:
        """The file is not ours."""
