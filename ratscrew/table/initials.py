"""Three initials, entered with two buttons: flip turns a wheel of letters, and slap takes the one on top."""

from string import ascii_uppercase

from engine.events import NEVER
from engine.wiring import Edge
from hardware.scene import BACK_LETTER, INITIALS, Initials

WHEEL = BACK_LETTER + ascii_uppercase
SPIN_AFTER_US, SPIN_US = 350_000, 120_000  # while flip is held
IDLE_US = 10_000_000
LONGEST_US = 45_000_000


class Signing:
    """It starts on BACK_LETTER, so that two slaps skip it, and mashing signs nothing."""

    def __init__(self, t_us: int) -> None:
        self.letters = ""
        self.is_over = False
        self._wheel = WHEEL
        self._spin_us = NEVER
        self._idle_us, self._last_us = t_us + IDLE_US, t_us + LONGEST_US

    @property
    def due_us(self) -> int:
        return min(self._spin_us, self._idle_us, self._last_us)

    @property
    def initials(self) -> Initials:
        return Initials(self.letters, self._wheel[:5])

    def press(self, edge: Edge) -> None:
        if edge.down:
            self._idle_us = edge.t_us + IDLE_US
        if edge.button.kind == "flip":
            self._spin_us = edge.t_us + SPIN_AFTER_US if edge.down else NEVER
            self._turn(int(edge.down))
        elif edge.down and self._wheel[0] == BACK_LETTER:
            self.is_over, self.letters = not self.letters, self.letters[:-1]
            self._turn(1)
        elif edge.down:
            self.letters += self._wheel[0]
            self.is_over = len(self.letters) == INITIALS
            self._turn(self._wheel.index("A"))

    def tick(self, t_us: int) -> None:
        if t_us >= min(self._idle_us, self._last_us):
            self.is_over = True
        elif t_us >= self._spin_us:
            self._spin_us += SPIN_US
            self._turn(1)

    def _turn(self, steps: int) -> None:
        self._wheel = self._wheel[steps:] + self._wheel[:steps]
