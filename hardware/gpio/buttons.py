"""Buttons on GPIO pins, as a source of raw edges.

The kernel stamps an edge in its interrupt, and then wakes a thread to read the direction and queue it.
A bounce before that thread has run replaces the stamp, and leaves no trace. So a stamp is only as good
as the thread is prompt. Up to `WAKE_US` is allowed for in the dead heat. A kernel that is caught being
slower is not trusted for a while, and each edge then says how much earlier it may have been.
"""

from collections import deque

from gpiozero import InputDevice

from engine.contracts.wiring import Button, Delivery, Edge
from engine.events import NEVER
from hardware.gpio.pinout import Pinout
from hardware.gpio.pins import StampedFactory

HOLD_BACK_US = 2_000  # an estimate of how long the kernel may take to queue an edge: it promises nothing
CONFIRM_US = 25_000  # how long an edge is compared with the level, and one on its way is waited for
STAMP_LAG_US = 20  # pins that fire together are stamped one after another, and a Pi 5 up to this late
WAKE_US = 320  # the longest that a real-time thread is reported to take to wake on a Pi 4
RESOLUTION_US = STAMP_LAG_US + WAKE_US
SLOW_US = 60_000_000  # how long after a late edge the kernel is not trusted


class _Lateness:
    """How late the kernel has been caught being, on any line."""

    def __init__(self) -> None:
        self.looked_us = -NEVER  # the edges that come now had not been queued by this time
        self._worst: deque[tuple[int, int]] = deque()  # when and how late: the older, the worse

    def note(self, now_us: int, late_us: int) -> None:
        late_us = min(late_us, CONFIRM_US)  # any more is the table's own stall, or makes a late press
        while self._worst and self._worst[-1][1] <= late_us:
            self._worst.pop()
        self._worst.append((now_us, late_us))

    def worst_us(self, now_us: int) -> int:
        while self._worst and self._worst[0][0] + SLOW_US <= now_us:
            self._worst.popleft()
        return self._worst[0][1] if self._worst else 0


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

    def __init__(
        self, button: Button, device: InputDevice, down_level: bool, edges: list[Edge], lateness: _Lateness
    ) -> None:
        self.button = button
        self.device = device
        self.differs_us = NEVER  # when the level was first seen to differ from the last edge
        self.sure_us = -CONFIRM_US  # the latest time at which the last edge is known to have been true
        self._stamp_us = -CONFIRM_US  # of the last edge
        self._is_confirmed = True  # the level has been seen to agree with the last edge
        self._down_level = down_level
        self._edges = edges
        self._lateness = lateness
        device.pin.when_changed = self.changed
        self.down = self._is_down()

    def changed(self, t_us: int, level: bool) -> None:
        down, now_us = level == self._down_level, self.device.pin_factory.ticks()
        happened_us = min(t_us, self.differs_us)
        if max(t_us, self._lateness.looked_us) - happened_us > RESOLUTION_US:
            self._lateness.note(now_us, now_us - happened_us)
        # An edge that came after the level was read cannot explain it.
        if t_us > self.differs_us + (0 if down == self.down else STAMP_LAG_US):
            self._correct(now_us)
        self._add(t_us, down, now_us)
        self._is_confirmed = False

    def confirm(self, now_us: int) -> None:
        if self.differs_us + CONFIRM_US <= now_us:
            if self._is_confirmed:
                self._lateness.note(now_us, CONFIRM_US)
            self._correct(now_us)
        elif self.differs_us == NEVER:
            if self._is_down() == self.down:
                self.sure_us, self._is_confirmed = max(self.sure_us, now_us), True
            else:
                self.differs_us = self.device.pin_factory.ticks()

    def _correct(self, now_us: int) -> None:
        """If the last edge was confirmed, then it was not misread, and a later one is missing."""
        self._add(self.differs_us if self._is_confirmed else self.sure_us, not self.down, now_us)
        self._is_confirmed = True

    def _add(self, t_us: int, down: bool, now_us: int) -> None:
        # Its direction may have been read at any time until now.
        doubt_us = (t_us - self._lateness.worst_us(now_us), max(t_us, now_us))
        self.sure_us = self._stamp_us = max(t_us, self._stamp_us)
        self.down, self.differs_us = down, NEVER
        self._edges.append(Edge(self._stamp_us, self.button, down, doubt_us=doubt_us))

    def _is_down(self) -> bool:
        return bool(self.device.pin.state == self._down_level)


class PinButtons:
    """A `Source`. It calls a time complete once the kernel has had `hold_back_us` to queue its edges."""

    name = "gpio"
    resolution_us = RESOLUTION_US
    bounces = True

    def __init__(self, factory: StampedFactory, pinout: Pinout, hold_back_us: int = HOLD_BACK_US) -> None:
        self._factory = factory
        self._hold_back_us = hold_back_us
        self._edges: list[Edge] = []
        self._lateness = _Lateness()
        self._lines = [
            _Line(
                button,
                InputDevice(gpio, pull_up=True, pin_factory=factory),
                gpio in pinout.normally_closed,
                self._edges,
                self._lateness,
            )
            for button, gpio in pinout.buttons.items()
        ]
        self._held: frozenset[Button] | None = frozenset(line.button for line in self._lines if line.down)
        self._complete_us = -1
        self._watched_until_us = 0

    def filenos(self) -> list[int]:
        return self._factory.filenos()

    def due_us(self, wanted_us: int) -> int:
        differs_us = min(line.differs_us for line in self._lines)
        return wanted_us + self._hold_back_us if differs_us == NEVER else differs_us + CONFIRM_US

    def read(self, now_us: int) -> Delivery:
        doubts = tuple((max(start, self._complete_us), end) for start, end in self._factory.drain())
        self._lateness.looked_us = now_us
        if self._edges:  # every line is watched, since a rival's edge may be on its way
            self._watched_until_us = now_us + CONFIRM_US
        complete_us = now_us - self._hold_back_us
        for line in self._lines:
            if now_us < self._watched_until_us or line.differs_us != NEVER:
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
