"""The fairness rig: races with a known truth, through the real pins, debounce, ordering and referee."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from math import log10
from multiprocessing import Pool
from random import Random

from bench.races import LENGTH_US, Trial, make_trial
from engine.events import NEVER, Judged, Press
from engine.referee import Referee
from engine.rules import CLASSIC
from engine.wiring import Button
from hardware.gpio.buttons import HOLD_BACK_US, PinButtons
from hardware.gpio.mock_pins import StampedMockFactory
from hardware.gpio.pinout import DEFAULT_PINOUT
from ratscrew.table.presses import Presses

BOUNCE_TIME_US = 10_000  # the baseline's
BINS_A_DECADE = 2
BATCH = 1000
_HANDS = {1: ("5H", "2H", "3H"), 2: ("5S", "2S", "3S"), 3: ("7D", "8D"), 4: ("7C", "8C")}

Seen = list[tuple[int, Button]]


@dataclass
class Score:
    races: Counter[int] = field(default_factory=Counter)  # by `gap_bin`
    wrong: Counter[int] = field(default_factory=Counter)
    lost: int = 0
    phantom: int = 0

    def __add__(self, other: "Score") -> "Score":
        lost, phantom = self.lost + other.lost, self.phantom + other.phantom
        return Score(self.races + other.races, self.wrong + other.wrong, lost, phantom)

    def __str__(self) -> str:
        return f"{self.wrong.total():,} wrong, {self.lost:,} lost, {self.phantom:,} phantom"

    def count(self, trial: Trial, seen: Seen, right: bool) -> None:
        made, got = (Counter(button for _, button in presses) for presses in (trial.presses, seen))
        self.lost += (made - got).total()
        self.phantom += (got - made).total()
        self.races[gap_bin(trial.gap_us)] += 1
        self.wrong[gap_bin(trial.gap_us)] += not right


def gap_bin(gap_us: int) -> int:
    return int(log10(gap_us) * BINS_A_DECADE)


def run_rig(
    races: int, seed: int, presses: Callable[[bool], Presses] = Presses, hold_back_us: int = HOLD_BACK_US
) -> tuple[Score, Score]:
    """Our score and the baseline's. Ours is right only with every verdict and every margin exact."""
    random, pins, ours, baseline = Random(seed), StampedMockFactory(), Score(), Score()
    source, order = PinButtons(pins, DEFAULT_PINOUT, hold_back_us), presses(True)
    for number in range(races):
        trial = make_trial(random, number * LENGTH_US)
        for button, edges in trial.edges.items():
            pin = pins.pin(DEFAULT_PINOUT.buttons[button])
            for edge in edges:
                pin.drive(edge.t_us, not edge.closed, edge.arrives_us, not edge.reads_closed)

        seen: Seen = []
        while (wake_us := min(pins.arrival_us, source.due_us(order.wanted_us()))) < NEVER:
            wake_us = max(wake_us, pins.now_us) + random.randint(1, 100)
            pins.now_us = trial.stall.stop if wake_us in trial.stall else wake_us
            seen += [(edge.t_us, edge.button) for edge in order.take(source.read(pins.now_us)) if edge.down]
        ours.count(trial, seen, _verdicts(seen) == _true_verdicts(trial))

        seen = _baseline(trial)
        slaps = [button for _, button in seen if button.kind == "slap"]
        baseline.count(trial, seen, slaps[:1] == [trial.presses[1][1]])
    return ours, baseline


def run_on_all_cores(races: int) -> tuple[Score, Score]:
    with Pool() as pool:
        scores = pool.starmap(run_rig, [(min(BATCH, races - done), done) for done in range(0, races, BATCH)])
    return sum((ours for ours, _ in scores), Score()), sum((baseline for _, baseline in scores), Score())


def _verdicts(seen: Seen) -> list[tuple[int, str, int | None]]:
    referee = Referee(_HANDS, 1, CLASSIC)
    referee.judge([Press(0, 1, "flip")])
    events = [
        e
        for t_us, (seat, kind) in seen
        if kind != "service"
        for e in referee.judge([Press(t_us, seat, kind)])
    ]
    return [(event.seat, event.verdict, event.margin_us) for event in events if isinstance(event, Judged)]


def _true_verdicts(trial: Trial) -> list[tuple[int, str, int | None]]:
    (_, flip), (won_us, winner), *beaten = trial.presses
    return [
        (flip.seat, "flipped", None),
        (winner.seat, "won", None),
        *((button.seat, "beaten", t_us - won_us) for t_us, button in beaten),
    ]


def _baseline(trial: Trial) -> Seen:
    """A model of `when_pressed` with `bounce_time` on lgpio, where the first callback wins.

    A level is reported once it has been steady for the period. The model spares it misread directions,
    stalls and a busy interpreter.
    """
    seen = []
    for button, edges in trial.edges.items():
        reported = False
        for edge, next_us in zip(edges, [*(edge.t_us for edge in edges[1:]), NEVER], strict=False):
            if next_us - edge.t_us >= BOUNCE_TIME_US and edge.closed != reported:
                reported = edge.closed
                if reported:
                    seen.append((edge.t_us + BOUNCE_TIME_US, button))
    return sorted(seen)
