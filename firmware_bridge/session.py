"""One unbroken run of the board, as the host sees it: bytes in, edges and bytes out, with no I/O."""

from collections import deque
from statistics import median

from engine.contracts.wiring import Button, Delivery, Edge, Lamp
from engine.races import Doubt
from firmware_bridge.codec import FULL_REPORT, Command, Decoder, Hello, Report
from firmware_bridge.pins import BUTTON_PINS, LAMP_PINS

WRAP = 1 << 32
BATCH = 128  # readings, not time: a stall of the host then spoils one reading and not a batch
TOO_QUICK = 2  # readings passed over: one seems early if the host stalls between its clock and the port
BATCHES = 128  # about half a minute
MAX_DRIFT = 0.01  # twice a cheap resonator's tolerance; a slope beyond it was a delay
SILENCE_US = 250_000
LISTEN_US = 25_000  # `receive` is to be called at least this often
STILL_US = 250_000  # no margin that matters spans so long a time without an edge
LAMPS_US = 100_000  # the board goes dark after five of these
AGAIN_US = 20_000  # time for an answer, through the slowest USB adapter
SEQUENCE = 1 << 16

RESET = "The serial board was reset. If this goes on, give its lamps a power supply of their own."
SILENT = "The serial board has stopped answering. Check its USB cable, or press its reset button."


class BoardClock:
    """Maps the board's ticks onto the table's clock. Asked in the order of the ticks, its times only rise.

    A report can arrive late but never early, so the quickest of each batch tells how the two clocks stood.
    The rate is the median slope between such points. The map is a line that bends without a break when the
    rate changes, and is shifted only while the buttons are still, so no delay on the host changes a margin.
    """

    def __init__(self, ticks_per_us: int, after_us: int) -> None:
        self.given_us = after_us  # the latest time that it has given
        self._ticks = 0
        self._nominal = self._rate = self._best_rate = 1 / ticks_per_us  # us a tick
        self._anchor: tuple[int, float] | None = None
        self._batch: list[tuple[int, int]] = []
        self._quickest: deque[tuple[int, int]] = deque(maxlen=BATCHES)

    def unwrap(self, now: int) -> int:
        """The 32 bits of a report's time as a count that goes on rising."""
        self._ticks += (now - self._ticks) % WRAP
        return self._ticks

    def observe(self, now_us: int) -> None:
        """Learn that the report which was last unwrapped had arrived by `now_us`."""
        self._batch.append((self._ticks, now_us))
        if len(self._batch) == BATCH:
            self._quickest.append(sorted(self._batch, key=self._delay_us)[TOO_QUICK])
            self._batch.clear()
            self._fit()

    def stamp(self, ticks: int) -> int:
        """The time of a sample: later than any given before."""
        self.given_us = max(round(self._on_line(ticks)), self.given_us + 1)
        return self.given_us

    def advance(self, ticks: int, *, still: bool) -> None:
        """Pass on to `ticks`, up to which every sample has been stamped."""
        t_us = max(self._best_us(ticks) if still else self._on_line(ticks), self.given_us)
        self._anchor, self._rate = (ticks, t_us), self._best_rate
        self.given_us = max(int(t_us) - 1, self.given_us)

    def _on_line(self, ticks: int) -> float:
        if self._anchor is None:
            self._anchor = (ticks, max(self._best_us(ticks), self.given_us + 1))
        from_ticks, from_us = self._anchor
        return from_us + (ticks - from_ticks) * self._rate

    def _best_us(self, ticks: int) -> float:
        quickest = self._quickest[-1] if self._quickest else min(self._batch, key=self._delay_us)
        return self._delay_us(quickest) + ticks * self._best_rate

    def _delay_us(self, reading: tuple[int, int]) -> float:
        ticks, now_us = reading
        return now_us - ticks * self._best_rate

    def _fit(self) -> None:
        points = list(self._quickest)
        pairs = zip(points, points[(len(points) + 1) // 2 :], strict=False)
        slopes = [(us_2 - us_1) / (t_2 - t_1) for (t_1, us_1), (t_2, us_2) in pairs if t_2 > t_1]
        if likely := [slope for slope in slopes if abs(slope / self._nominal - 1) <= MAX_DRIFT]:
            self._best_rate = median(likely)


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
