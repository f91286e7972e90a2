"""The count before a first card. It holds no press back. Times are game times."""

from engine.contracts.scene import COUNT_US, GO_US
from engine.events import NEVER
from ratscrew.table.events import Counted


class Countdown:
    def __init__(self) -> None:
        self._counts = [3, 2, 1, 0]

    @property
    def due_us(self) -> int:
        return GO_US - self._counts[0] * COUNT_US if self._counts else NEVER

    def take(self) -> Counted:
        return Counted(self._counts.pop(0))
