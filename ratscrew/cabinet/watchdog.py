"""Telling systemd that the loop and the screen still turn, so that a table which hangs is restarted."""

import os
import socket
from collections.abc import Callable
from contextlib import suppress

from hardware.clock import now_us

EVERY_US = 2_000_000


class Watchdog:
    def __init__(self, screen_awake_us: Callable[[], int]) -> None:
        self._screen_awake_us = screen_awake_us
        self._address = os.environ.get("NOTIFY_SOCKET", "").replace("@", "\0", 1)
        self._socket = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
        self._socket.setblocking(False)
        self._due_us = 0

    def beat(self) -> None:
        if self._address and self._due_us <= now_us() < self._screen_awake_us() + EVERY_US:
            self._due_us = now_us() + EVERY_US
            with suppress(OSError):
                self._socket.sendto(b"READY=1\nWATCHDOG=1", self._address)

    def close(self) -> None:
        self._socket.close()
