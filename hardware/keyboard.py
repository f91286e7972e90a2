"""The keyboard as a source of edges. The screen's thread reads the keys, and the loop's thread takes them."""

import os
from collections.abc import Iterable
from threading import Lock
from typing import NamedTuple

from engine.contracts.wiring import SERVICE, Button, Delivery, Edge
from hardware import clock


class Key(NamedTuple):
    label: str
    scancode: int  # a place on the keyboard; QWERTY, QWERTZ and AZERTY print the same label there


# A corner of the keyboard for each seat, clockwise as on the upright screen.
KEYS = {
    Button(1, "flip"): Key("X", 27),
    Button(1, "slap"): Key("C", 6),
    Button(2, "flip"): Key("1", 30),
    Button(2, "slap"): Key("2", 31),
    Button(3, "flip"): Key("O", 18),
    Button(3, "slap"): Key("P", 19),
    Button(4, "flip"): Key("Left", 80),
    Button(4, "slap"): Key("Right", 79),
    SERVICE: Key("T", 23),
}
_BUTTONS = {key.scancode: button for button, key in KEYS.items()}


class Keyboard:
    name = "keyboard"
    bounces = False
    resolution_us = 10_000  # an ordinary USB keyboard reports every 8 ms, and the screen looks every 2 ms

    def __init__(self) -> None:
        self._lock = Lock()
        self._edges: list[Edge] = []
        self._complete_us = 0
        self._closed = False
        self._wake_out, self._wake_in = os.pipe()

    def feed(self, keys: Iterable[tuple[int, bool]]) -> None:
        """Take keys that were read together, each as its scancode and whether it went down."""
        changes = [(_BUTTONS[scancode], down) for scancode, down in keys if scancode in _BUTTONS]
        with self._lock:
            if self._closed or not changes:
                return
            t_us = max(clock.now_us(), self._complete_us + 1)
            wake = not self._edges
            self._edges += [Edge(t_us, button, down) for button, down in changes]
            if wake:
                os.write(self._wake_in, b"!")

    def filenos(self) -> list[int]:
        return [self._wake_out]

    def due_us(self, wanted_us: int) -> int:
        return wanted_us

    def read(self, now_us: int) -> Delivery:
        with self._lock:
            edges, self._edges = self._edges, []
            if edges:
                os.read(self._wake_out, 1)
            self._complete_us = max(self._complete_us, now_us, edges[-1].t_us if edges else 0)
            return Delivery(edges, self._complete_us)

    def close(self) -> None:
        with self._lock:
            if not self._closed:
                self._closed = True
                os.close(self._wake_in)
                os.close(self._wake_out)
