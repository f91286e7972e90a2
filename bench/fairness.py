"""The fairness rig: races with a known truth, through the real source, debouncer and table."""

from collections import Counter
from dataclasses import dataclass, field
from math import log10
from multiprocessing import Pool
from random import Random

from bench.baseline import modelled_winner
from bench.races import LENGTH_US, Reactions, Trial, close_hands, make_trial
from engine.cards import SEATS
from engine.contracts.scene import Player
from engine.contracts.wiring import Button, Source
from engine.record import Header, Record, parse_record
from engine.replay import replay
from engine.rules import Rules
from hardware.gpio.buttons import PinButtons
from hardware.gpio.lamps import PinLamps
from hardware.gpio.mock_pins import StampedMockFactory
from hardware.gpio.pinout import DEFAULT_PINOUT
from hardware.gpio.pins import StampedFactory
from ratscrew.table.game.dealer import Dealer
from ratscrew.table.game.journal import Journal
from ratscrew.table.house import House, Lineup
from ratscrew.table.table import Table

BINS_A_DECADE = 2
BATCH = 10_000  # races on one table, which then starts afresh and has forgotten its wires' faults
RULES = Rules(patterns=("jack",), chances={})
DEAL = Header({1: ("JH", "2H", "3H"), 2: ("2S", "3S"), 3: ("7D", "8D"), 4: ("7C", "8C")}, 1, RULES)
VERDICTS = ("right", "dead heats", "in doubt", "silently wrong", "with no card")
RIGHT, DEAD_HEAT, IN_DOUBT, SILENT, NO_CARD = VERDICTS  # the last is a lost flip, so nobody would slap


class OneRaceGames:
    """A real table that is dealt a game for each race."""

    def __init__(self, now_us: int, pins: StampedFactory) -> None:
        self.source: Source = PinButtons(pins, DEFAULT_PINOUT)
        house, self._journal = House(SEATS, {"house": RULES}), Journal()
        lamps, dealer = PinLamps(pins, {}), Dealer(self.source, Random(0))
        self.table = Table(now_us, house, self.source, lamps, dealer, self._journal, Random(0))

    def deal(self, now_us: int) -> None:
        self.table.step(now_us)
        self.table.start(Lineup(dict.fromkeys(SEATS, Player()), "house", RULES), DEAL)

    def outcome(self) -> tuple[int | None, str | None]:
        """The winner and the race's mark, as the dashboard reads them from the record."""
        record = self.record()
        race = replay(record)[0].view().race
        scene = self.table.scene()
        assert scene.view and scene.view.race == race, "the screen and the record disagree"
        if not race:
            return None, None if scene.view.flips else NO_CARD
        assert scene.in_doubt == race.is_in_doubt(record.doubts), "the screen and the record disagree"
        is_dead_heat = race.is_dead_heat(record.header.labels.resolution_us)
        return race.slaps[0].seat, IN_DOUBT if scene.in_doubt else DEAD_HEAT if is_dead_heat else None

    def record(self) -> Record:
        return parse_record(bytes(self._journal.text), "the journal")


@dataclass
class Score:
    """The first three are counted by `gap_bin`."""

    verdicts: Counter[tuple[int, str]] = field(default_factory=Counter)
    wrong: Counter[int] = field(default_factory=Counter)  # marked or not
    baseline_wrong: Counter[int] = field(default_factory=Counter)
    unseen: Counter[str] = field(default_factory=Counter)  # the silently wrong, by kind
    lost: int = 0
    phantom: int = 0

    def __add__(self, other: "Score") -> "Score":
        return Score(*(mine + vars(other)[name] for name, mine in vars(self).items()))

    def __str__(self) -> str:
        return ", ".join(f"{self.total(verdict):,} {verdict}" for verdict in VERDICTS)

    def total(self, verdict: str) -> int:
        return sum(count for (_, each), count in self.verdicts.items() if each == verdict)

    def count(self, trial: Trial, games: OneRaceGames) -> None:
        (winner, mark), step = games.outcome(), gap_bin(trial.gap_us)
        verdict = verdict_of(trial.first_seat, winner, mark)
        self.verdicts[step, verdict] += 1
        self.wrong[step] += winner != trial.first_seat and verdict != NO_CARD
        self.baseline_wrong[step] += modelled_winner(trial.changes) != trial.first_seat
        made = Counter(button for _, button in trial.presses)
        got = Counter(Button(press.seat, press.button) for press in games.record().presses)
        self.lost += (made - got).total()
        self.phantom += (got - made).total()
        if verdict == SILENT:
            self.unseen[_kind_of_error(trial, games, winner)] += 1


def verdict_of(first_seat: int, winner: int | None, mark: str | None) -> str:
    return mark or (RIGHT if winner == first_seat else SILENT)


def gap_bin(gap_us: int) -> int:
    return int(log10(max(gap_us, 1)) * BINS_A_DECADE)


def run_rig(races: int, seed: int, reactions: Reactions = close_hands, faults: float = 1) -> Score:
    random, pins, score = Random(seed), StampedMockFactory(), Score()
    games = OneRaceGames(0, pins)
    for start_us in range(0, races * LENGTH_US, LENGTH_US):
        trial = make_trial(random, start_us, reactions, faults)
        pins.now_us = start_us
        games.deal(start_us)
        for button, changes in trial.changes.items():
            pin = pins.pin(DEFAULT_PINOUT.buttons[button])
            for number, t_us in enumerate(changes):
                pin.plan_level(t_us, number % 2 == 1)
            for stamp_us, closed, arrives_us in trial.reports[button]:
                pin.plan_report(stamp_us, not closed, arrives_us)

        while (wake_us := min(pins.arrival_us, games.table.due_us)) < start_us + LENGTH_US:
            wake_us = max(wake_us, pins.now_us) + random.randint(1, 100)
            pins.now_us = trial.stall.stop if wake_us in trial.stall else wake_us
            games.table.step(pins.now_us)
        score.count(trial, games)
    return score


def run_on_all_cores(races: int, reactions: Reactions, faults: float) -> Score:
    batches = [(min(BATCH, races - done), done, reactions, faults) for done in range(0, races, BATCH)]
    with Pool() as pool:
        return sum(pool.starmap(run_rig, batches), Score())


def _kind_of_error(trial: Trial, games: OneRaceGames, winner: int | None) -> str:
    dealt_us, presses = games.table.scene().dealt_us, games.record().presses
    stamps = {press.seat: dealt_us + press.t_us for press in reversed(presses) if press.button == "slap"}
    if trial.first_seat not in stamps:
        return "a tap was lost"
    if winner and stamps[winner] < trial.presses[1][0]:
        return "a spike was taken for first contact"
    return "the first stamp was replaced"
