"""One unbroken run of the board, as the host sees it: bytes in, edges and bytes out, with no I/O."""

from engine.contracts.wiring import Button, Delivery, Edge, Lamp
from engine.races import Doubt
from firmware_bridge.clock import WRAP, BoardClock
from firmware_bridge.codec import FULL_REPORT, Command, Decoder, Hello, Report
from firmware_bridge.pins import BUTTON_PINS, LAMP_PINS

SILENCE_US = 250_000
LISTEN_US = 25_000  # `receive` is to be called at least this often
STILL_US = 250_000  # no margin that matters spans so long a time without an edge
LAMPS_US = 100_000  # the board goes dark after five of these
AGAIN_US = 20_000  # time for an answer, through the slowest USB adapter
SEQUENCE = 1 << 16

RESET = "The serial board was reset. If this goes on, give its lamps a power supply of their own."
SILENT = "The serial board has stopped answering. Check its USB cable, or press its reset button."


class Session:
    """Starts from the hello that confirmed it, and is over at its first fault. Edges are after `after_us`."""

    def __init__(self, hello: Hello, after_us: int, now_us: int) -> None:
        self._hello = hello
        self._decoder = Decoder()
        self._clock = BoardClock(hello.ticks_per_us, after_us)
        self._next = 0  # the sequence number that is expected
        self._missing = False
        self._down: int | None = None
        self._changed_ticks = 0
        self._silent_us = 0
        self._listened_us = self._again_due_us = self._lamps_due_us = now_us
        self._lit: frozenset[Lamp] = frozenset()
        self._edges: list[Edge] = []
        self._doubts: list[Doubt] = []
        self._held: frozenset[Button] | None = None

    def receive(self, data: bytes, now_us: int) -> Delivery:
        self._edges, self._doubts, self._held = [], [], None
        # A longer wait than we asked for was our own stall, in which the board may have had no chance.
        self._silent_us += min(now_us - self._listened_us, 2 * LISTEN_US)
        self._listened_us = now_us
        fault = None
        reports = []
        for message in self._decoder.feed(data):
            if isinstance(message, Report):
                reports.append((message, self._clock.unwrap(message.now)))
            elif message != self._hello:
                fault = RESET
                break
        if reports:  # their arrival ties the board's clock to ours, before any sample is stamped
            self._clock.observe(now_us)
        for report, ticks in reports:
            self._take(report, ticks)
        if self._down is None:  # Nothing counts before the first sample.
            self._clock.given_us = now_us
        if self._silent_us >= SILENCE_US:
            fault = fault or SILENT
        complete_us = min(self._clock.given_us, now_us)
        return Delivery(self._edges, complete_us, tuple(self._doubts), self._held, fault)

    def commands(self, lit: frozenset[Lamp]) -> bytes:
        """What is to be sent now. Each command is repeated, so one that is lost does no harm."""
        data, now_us = b"", self._listened_us
        if lit != self._lit or now_us >= self._lamps_due_us:
            self._lit, self._lamps_due_us = lit, now_us + LAMPS_US
            data += Command.LAMPS.encode(sum(1 << bit for bit, lamp in enumerate(LAMP_PINS) if lamp in lit))
        if self._missing and now_us >= self._again_due_us:
            self._again_due_us = now_us + AGAIN_US
            data += Command.AGAIN.encode(self._next)
        return data

    def _take(self, report: Report, ticks: int) -> None:
        # How many of its samples we have already. Sequence numbers wrap, so "over half" means a gap.
        seen = (self._next - report.first) % SEQUENCE
        lost = seen >= SEQUENCE // 2
        # Ask again for what is missing, unless the board has gone back as far as it can.
        self._missing = lost and not (report.first == report.oldest and report.samples)
        if lost and not self._missing:
            seen = 0
        if seen > len(report.samples):  # it is beyond the gap, or older than what we have
            return
        self._silent_us = 0
        self._next = (report.first + len(report.samples)) % SEQUENCE
        for sample_ticks, down in report.samples[seen:]:
            self._changed_ticks = ticks - (report.now - sample_ticks) % WRAP
            since_us, t_us = self._clock.given_us, self._clock.stamp(self._changed_ticks)
            if lost:
                self._doubts.append((since_us, t_us))
                lost = False
            self._change(t_us, down)
        if len(report.samples) < FULL_REPORT:  # the heartbeat: no sample is waiting, so its time is complete
            still = ticks - self._changed_ticks >= STILL_US * self._hello.ticks_per_us
            self._clock.advance(ticks, still=still)

    def _change(self, t_us: int, down: int) -> None:
        if self._down is None:
            self._held = frozenset(button for bit, button in enumerate(BUTTON_PINS) if down >> bit & 1)
        else:
            self._edges += (
                Edge(t_us, button, bool(down >> bit & 1))
                for bit, button in enumerate(BUTTON_PINS)
                if (down ^ self._down) >> bit & 1
            )
        self._down = down
