"""The serial board as the table's buttons and lamps, through unplugging, resets and silence."""

import os
from collections.abc import Callable
from functools import partial
from queue import SimpleQueue
from threading import Event, Thread

from msgspec.structs import replace

from engine.contracts.wiring import Delivery, Lamp
from engine.errors import RatscrewError
from firmware_bridge.codec import VERSION, Command, Hello
from firmware_bridge.ports import Port, connect, greet, usb_ports
from firmware_bridge.session import LISTEN_US, Session

MAX_READ = 1 << 16  # ten seconds of heartbeats
RETRY_S = 0.25
LOOKING = "Looking for the serial board. Check that its USB cable is plugged in."
UNPLUGGED = "The serial board is unplugged. Plug its USB cable back in."


class Board:
    """A `Source` and `Lamps`. While the board is missing that is a fault, and a thread looks for it.

    With `wait`, the constructor finds the board or raises. Nothing else ever waits.
    """

    name = "serial"
    resolution_us = 1
    bounces = True

    def __init__(self, port: str | None, *, wait: bool = True) -> None:
        self.description = ""  # until a board has been found
        self._named = port
        self._device: object = None
        self._closed = Event()
        self._found: SimpleQueue[tuple[Port, Hello]] = SimpleQueue()
        self._search: Thread | None = None
        self._lit: frozenset[Lamp] = frozenset()
        self._fault: str | None = None
        self._link: tuple[Port, Session] | None = None
        self._read_us = self._complete_us = 0
        if wait:
            self._hand_over(*connect(self._paths(), self._closed.is_set))
        else:
            self._fault = LOOKING
            self._start_search(self._find)

    def filenos(self) -> list[int]:
        return [self._link[0].fileno()] if self._link else []

    def due_us(self, wanted_us: int) -> int:
        return self._read_us + LISTEN_US  # Only the board's own word makes a time complete.

    def read(self, now_us: int) -> Delivery:
        self._read_us = now_us
        if not self._found.empty():
            port, hello = self._found.get()
            self._link = port, Session(hello, self._complete_us, now_us)
        if not self._link:
            self._complete_us = max(self._complete_us, now_us)
            return Delivery([], self._complete_us, fault=self._fault)
        port, session = self._link
        try:
            delivery = session.receive(port.read(MAX_READ), now_us)
        except OSError:
            delivery = Delivery([], self._complete_us, fault=UNPLUGGED)
        self._complete_us = delivery.complete_us
        if delivery.fault:
            self._fault, self._link = delivery.fault, None
            self._start_search(partial(self._find_again, port))
            return replace(delivery, doubts=(*delivery.doubts, (self._complete_us, now_us)))
        if delivery.held is not None:
            self._fault = None
        self.show(self._lit)
        return replace(delivery, fault=self._fault)

    def show(self, lit: frozenset[Lamp]) -> None:
        self._lit = lit
        if self._link and (commands := self._link[1].commands(lit)):
            self._link[0].write(commands)

    def close(self) -> None:
        self._closed.set()
        if self._search:
            self._search.join()
        if not self._found.empty():
            self._found.get()[0].close()
        if self._link:
            port, self._link = self._link[0], None
            port.write(Command.LAMPS.encode(0))
            port.close()

    def _paths(self) -> list[str]:
        """Where the board may be. One that was named is followed to any new name that it is given."""
        if not self._named:
            return list(usb_ports())
        same = (
            [path for path, device in usb_ports().items() if device == self._device] if self._device else []
        )
        return same if same and os.path.realpath(self._named) not in same else [self._named]

    def _start_search(self, search: Callable[[], None]) -> None:
        self._search = Thread(target=search, name="serial search", daemon=True)
        self._search.start()

    def _hand_over(self, port: Port, hello: Hello) -> None:
        self._device = self._device or usb_ports().get(os.path.realpath(port.path))
        self.description = f"the board on {port.path} speaks protocol version {VERSION}"
        self._found.put((port, hello))

    def _find_again(self, last: Port) -> None:
        """Listen on the last port first, because opening it anew would reset the board."""
        try:
            self._hand_over(*greet([last], self._closed.is_set))
        except RatscrewError:
            self._find()

    def _find(self) -> None:
        while not self._closed.is_set():
            paths = self._paths()
            try:
                self._hand_over(*connect(paths, partial(self._is_outdated, paths)))
                return
            except RatscrewError as refusal:
                # Once a board has played, the way in which it was lost says more than the refusal.
                if not self.description and not self._is_outdated(paths):
                    self._fault = str(refusal)
            self._closed.wait(RETRY_S)

    def _is_outdated(self, paths: list[str]) -> bool:
        return self._closed.is_set() or self._paths() != paths
