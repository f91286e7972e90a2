"""One to three initials, entered with two buttons: flip turns a slot's letter, and slap moves on."""

from string import ascii_uppercase

from engine.events import NEVER
from engine.wiring import Edge
from hardware.scene import INITIALS, NO_LETTER, Initials

LETTERS = NO_LETTER + ascii_uppercase
SPIN_AFTER_US, SPIN_US = 350_000, 120_000  # while flip is held


class Wheel:
    """An empty slot ends the name. Once it has ended, flip goes back to the first slot."""

    def __init__(self) -> None:
        self.spin_us = NEVER  # when `spin` is due
        self._letters = [NO_LETTER] * INITIALS
        self._slot = 0

    @property
    def is_done(self) -> bool:
        return self._slot == INITIALS

    @property
    def name(self) -> str:
        return "".join(self._letters).partition(NO_LETTER)[0]

    def initials(self, until_us: int) -> Initials:
        return Initials("".join(self._letters), self._slot, "" if self.is_done else self._coming(), until_us)

    def press(self, edge: Edge) -> None:
        self.spin_us = NEVER
        if not edge.down:
            return
        if edge.button.kind == "flip" and self.is_done:
            self._slot = 0
        elif edge.button.kind == "flip":
            self._turn()
            self.spin_us = edge.t_us + SPIN_AFTER_US
        elif self._slot < len(self.name):
            self._slot += 1
        else:
            self._letters, self._slot = list(self.name.ljust(INITIALS, NO_LETTER)), INITIALS

    def spin(self) -> None:
        self._turn()
        self.spin_us += SPIN_US

    def _turn(self) -> None:
        self._letters[self._slot] = self._coming()[0]

    def _coming(self) -> str:
        return (2 * LETTERS)[LETTERS.index(self._letters[self._slot]) + 1 :][:3]
