"""Buttons on GPIO pins, as a source of raw edges."""

from gpiozero import InputDevice

from engine.events import NEVER
from engine.wiring import Button, Delivery, Edge
from hardware.gpio.pinout import Pinout
from hardware.gpio.pins import StampedFactory

HOLD_BACK_US = 2_000  # an estimate of how long the kernel may take to queue an edge: it promises nothing
CONFIRM_US = 10_000  # how long an edge is compared with the level, and one on its way is waited for
STAMP_LAG_US = 500  # how long after a change of level its edge may be stamped


class _Line:
    """One button's edges, held to the pin's level.

    The kernel reads an edge's direction some time after it, so the last edge of a bounce can point the
    wrong way. A level that differs from the last edge means that, or that an edge is on its way. We wait
    to see which, and make up the missing edge if none explains it.

        level    ___|#|_|##########      the switch closes, opens and closes for good
        edges       v ^ ^                the last is misread as an opening
                        |  |      |
                        |  |      CONFIRM_US later no edge has come, so a closing is added at `sure_us`
                        |  `differs_us`: the level is seen to disagree
                        `sure_us`
    """

    def __init__(self, button: Button, device: InputDevice, down_level: bool, edges: list[Edge]) -> None:
        self.button = button
        self.device = device
        self.differs_us = NEVER  # when the level was first seen to differ from the last edge
        self.sure_us = -CONFIRM_US  # the latest time at which the last edge is known to have been true
        self.watched_until_us = 0
        self._down_level = down_level
        self._edges = edges
        device.pin.when_changed = self.changed
        self.down = self._is_down()

    def changed(self, t_us: int, level: bool) -> None:
        down = level == self._down_level
        # An edge that came after the level was read cannot explain it.
        if t_us > self.differs_us + (0 if down == self.down else STAMP_LAG_US):
            self._correct()
        self._edges.append(Edge(t_us, self.button, down))
        self.down, self.sure_us, self.differs_us = down, t_us, NEVER
        self.watched_until_us = self.device.pin_factory.ticks() + CONFIRM_US

    def confirm(self, now_us: int) -> None:
        if self.differs_us + CONFIRM_US <= now_us:
            self._correct()
        elif self.differs_us == NEVER:
            if self._is_down() == self.down:
                self.sure_us = max(self.sure_us, now_us)
            else:
                self.differs_us = self.device.pin_factory.ticks()

    def _correct(self) -> None:
        self.down, self.differs_us = not self.down, NEVER
        self._edges.append(Edge(self.sure_us, self.button, self.down))

    def _is_down(self) -> bool:
        return bool(self.device.pin.state == self._down_level)


class PinButtons:
    """A `Source`. It calls a time complete once the kernel has had `hold_back_us` to queue its edges."""

    name = "gpio"
    resolution_us = 20  # pins that fire together are stamped one after another, and a Pi 5 up to this late
    bounces = True

    def __init__(self, factory: StampedFactory, pinout: Pinout, hold_back_us: int = HOLD_BACK_US) -> None:
        self._factory = factory
        self._hold_back_us = hold_back_us
        self._edges: list[Edge] = []
        self._lines = [
            _Line(
                button,
                InputDevice(gpio, pull_up=True, pin_factory=factory),
                gpio in pinout.normally_closed,
                self._edges,
            )
            for button, gpio in pinout.buttons.items()
        ]
        self._held: frozenset[Button] | None = frozenset(line.button for line in self._lines if line.down)
        self._complete_us = -1

    def filenos(self) -> list[int]:
        return self._factory.filenos()

    def due_us(self, wanted_us: int) -> int:
        differs_us = min(line.differs_us for line in self._lines)
        return wanted_us + self._hold_back_us if differs_us == NEVER else differs_us + CONFIRM_US

    def read(self, now_us: int) -> Delivery:
        doubts = tuple((max(start, self._complete_us), end) for start, end in self._factory.drain())
        complete_us = now_us - self._hold_back_us
        for line in self._lines:
            if now_us < line.watched_until_us or line.differs_us != NEVER:
                line.confirm(now_us)
                if line.differs_us != NEVER:
                    complete_us = min(complete_us, line.sure_us - 1)
        self._complete_us = max(self._complete_us, complete_us)
        edges, held, self._held = self._edges.copy(), self._held, None
        self._edges.clear()
        return Delivery(edges, self._complete_us, doubts, held)

    def close(self) -> None:
        for line in self._lines:
            line.device.close()
