"""Many bot games, on several cores. A game depends on the seed and its own number alone."""

import signal
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from functools import partial
from multiprocessing import Pool
from pathlib import Path
from random import Random

from engine.bot_game import play_bots
from engine.bots import Level
from engine.cards import DECK, deal_out
from engine.record import Header, Labels, format_record
from engine.rules import Rules

CLOSE_US = 8_000
BATCH = 20


@dataclass(frozen=True)
class Experiment:
    """What all the games of one run share."""

    levels: dict[int, tuple[str, Level]]  # by seat
    rules: Rules
    seed: int
    keep: Path | None = None  # the folder for records


@dataclass
class Tally:
    """Counts alone, so that memory does not grow with the games."""

    games: int = 0
    unfinished: int = 0
    flips: int = 0
    races: int = 0
    close_calls: int = 0
    wins: Counter[int] = field(default_factory=Counter)
    seconds: Counter[int] = field(default_factory=Counter)  # how many finished games took so long

    def add(self, other: "Tally") -> None:
        for count in fields(self):
            setattr(self, count.name, getattr(self, count.name) + getattr(other, count.name))

    def length_s(self, share: float) -> int | None:
        """The time within which this share of the finished games ended."""
        wanted, seen = share * self.seconds.total(), 0
        for seconds, games in sorted(self.seconds.items()):
            seen += games
            if seen >= wanted:
                return seconds
        return None


def simulate(experiment: Experiment, games: int, jobs: int) -> Iterator[Tally]:
    """The tallies of batches of games, in any order."""
    batches = (range(start, min(start + BATCH, games)) for start in range(0, games, BATCH))
    if jobs == 1 or games <= BATCH:
        yield from map(partial(play_batch, experiment), batches)
        return
    # Ctrl-C is the parent's to handle.
    with Pool(jobs, signal.signal, (signal.SIGINT, signal.SIG_IGN)) as pool:
        yield from pool.imap_unordered(partial(play_batch, experiment), batches)


def play_batch(experiment: Experiment, numbers: range) -> Tally:
    tally, seats = Tally(), sorted(experiment.levels)
    labels = Labels(input="simulate", bots={seat: name for seat, (name, _) in experiment.levels.items()})
    levels = {seat: level for seat, (_, level) in experiment.levels.items()}
    for number in numbers:
        random = Random(f"{experiment.seed}:{number}")
        first = seats[number % len(seats)]
        header = Header(
            deal_out(random.sample(DECK, len(DECK)), seats, first), first, experiment.rules, labels
        )
        referee, record = play_bots(header, levels, random)
        if experiment.keep:
            (experiment.keep / f"seed-{experiment.seed}-game-{number + 1:06}.jsonl").write_bytes(
                format_record(record)
            )
        tally.games += 1
        tally.flips += referee.flips
        tally.races += len(referee.races)
        tally.close_calls += sum(
            race.margin_us is not None and race.margin_us < CLOSE_US for race in referee.races
        )
        if referee.winner:
            tally.wins[referee.winner] += 1
            tally.seconds[round(referee.now_us / 1e6)] += 1
        else:
            tally.unfinished += 1
    return tally
