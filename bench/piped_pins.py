"""A stand-in for the kernel's GPIO device: another process stamps edges and sends them down a pipe."""

import os
import struct
from select import select

from engine.races import Doubt
from hardware.clock import now_us
from hardware.gpio.mock_pins import StampedMockFactory

EDGE = struct.Struct("qB?")  # the stamp, the GPIO number, the level


def send_edge(fileno: int, gpio: int, level: bool) -> int:
    t_us = now_us()
    os.write(fileno, EDGE.pack(t_us, gpio, level))
    return t_us


class PipedFactory(StampedMockFactory):
    def __init__(self, fileno: int) -> None:
        super().__init__()
        self._fileno = fileno
        self._by_number = {gpio: self.pin(gpio) for gpio in range(28)}

    def filenos(self) -> list[int]:
        return [self._fileno]

    def drain(self) -> list[Doubt]:
        if not select([self._fileno], [], [], 0)[0]:
            return []
        for t_us, gpio, level in EDGE.iter_unpack(os.read(self._fileno, 64 * EDGE.size)):
            self._by_number[gpio].drive(t_us, level)
        return super().drain()

    def ticks(self) -> int:
        return now_us()
