"""Many bot games, on several cores. A game depends on the seed and its own number alone."""

import signal
from collections import Counter
from collections.abc import Generator, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, fields
from functools import partial
from itertools import islice, permutations
from math import sqrt
from multiprocessing import Pipe, Process
from multiprocessing.connection import Connection, wait
from pathlib import Path
from random import Random

from engine.bot_game import play_bots
from engine.bot_seats import BotError
from engine.cards import DECK, deal_out
from engine.errors import RatscrewError
from engine.record import Header, Labels, Record, format_record
from engine.rules import Rules
from engine.sight import BotFactory
from ratscrew.headless.own_bots import own_traceback

CLOSE_US = 8_000
BATCH = 20
Z_95 = 1.96  # standard errors, for a 95% interval

_STOPS = {signal.SIGINT, signal.SIGTERM}


@dataclass(frozen=True)
class Experiment:
    """What all the games of one run share."""

    levels: dict[int, tuple[str, BotFactory]]  # by seat, each with its name
    rules: Rules
    seed: int
    keep: Path | None = None  # the folder for records
    rotate: bool = False  # the bots sit in every order in turn


class FailedGame(RatscrewError):
    """A bot's mistake, as text that can leave a worker. Its `args` are the game's number and that text."""

    def __str__(self) -> str:
        return str(self.args[1])


@dataclass
class Tally:
    """Counts alone, so that memory does not grow with the games."""

    games: int = 0
    unfinished: int = 0
    flips: int = 0
    races: int = 0
    close_calls: int = 0
    wins: Counter[int] = field(default_factory=Counter)  # by seat
    wins_by_level: Counter[str] = field(default_factory=Counter)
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


Outcome = Tally | FailedGame | OSError  # of a batch


def interval(wins: int, games: int) -> tuple[float, float]:
    """Wilson's 95% interval for a share of the games. Unlike the usual one, it holds near none and all."""
    middle, spread = wins + Z_95**2 / 2, Z_95 * sqrt(wins * (games - wins) / games + Z_95**2 / 4)
    return max(0, (middle - spread) / (games + Z_95**2)), min(1, (middle + spread) / (games + Z_95**2))


def simulate(experiment: Experiment, games: int, jobs: int) -> Generator[Tally, None, None]:
    """The tallies of batches of games, in any order. Closing it ends the workers."""
    batches = (range(start, min(start + BATCH, games)) for start in range(0, games, BATCH))
    if jobs == 1 or games <= BATCH:
        yield from map(partial(play_batch, experiment), batches)
        return
    # Each worker has a pipe of its own, whose closing tells either end that the other has died.
    # A multiprocessing.Pool would wait for ever for a dead worker's batch.
    with ExitStack() as stack:
        busy: list[Connection] = []
        for numbers in islice(batches, jobs):
            busy.append(_start_worker(experiment, numbers, busy, stack))
        failures: list[FailedGame] = []
        while busy:
            ready = wait(busy)
            for pipe in [pipe for pipe in busy if pipe in ready]:
                try:
                    yield _collect(pipe, busy, batches)
                except FailedGame as failure:  # an earlier game may yet fail, so the begun batches are heard
                    failures.append(failure)
                    batches.close()
        if failures:
            raise min(failures, key=lambda failure: failure.args)


def _start_worker(
    experiment: Experiment, numbers: range, others: list[Connection], stack: ExitStack
) -> Connection:
    # A signal has to wait until the worker has its own handlers, and the stack knows of it.
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, _STOPS)
    try:
        ours, theirs = Pipe()
        stack.enter_context(ours)
        with theirs:
            worker = Process(target=_work, args=(experiment, numbers, theirs, [ours, *others]), daemon=True)
            worker.start()
        stack.callback(worker.join)
        stack.callback(worker.kill)
    except OSError as error:
        raise RatscrewError(f"A worker cannot be started: {error.strerror}. Give fewer --jobs.") from None
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
    return ours


def _collect(pipe: Connection, busy: list[Connection], batches: Iterator[range]) -> Tally:
    """Take a worker's tally, and give it the next batch if there is one."""
    try:
        outcome: Outcome = pipe.recv()
        if numbers := next(batches, None):
            pipe.send(numbers)
        else:
            busy.remove(pipe)
    except (EOFError, OSError):
        raise RatscrewError(
            "A worker has died, so there are no results. Run it again, with fewer --jobs if memory is short."
        ) from None
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


def _work(experiment: Experiment, numbers: range, pipe: Connection, parents_ends: list[Connection]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, _STOPS)
    for end in parents_ends:  # a fork copies them, and they would stay open after the parent's death
        end.close()
    with suppress(EOFError, ConnectionError):
        while True:
            try:
                outcome: Outcome = play_batch(experiment, numbers)
            except (FailedGame, OSError) as error:  # the second if a record cannot be kept
                outcome = error
            pipe.send(outcome)
            numbers = pipe.recv()


def play_batch(experiment: Experiment, numbers: range) -> Tally:
    tally, seats = Tally(), sorted(experiment.levels)
    bots = [experiment.levels[seat] for seat in seats]
    orders = list(permutations(bots)) if experiment.rotate else [tuple(bots)]
    for number in numbers:
        random = Random(f"{experiment.seed}:{number}")
        # Each seat flips first once before the bots move.
        lap, place = divmod(number, len(seats))
        first, seated = seats[place], dict(zip(seats, orders[lap % len(orders)], strict=True))
        labels = Labels(input="simulate", bots={seat: name for seat, (name, _) in seated.items()})
        hands = deal_out(random.sample(DECK, len(DECK)), seats, first)
        factories = {seat: factory for seat, (_, factory) in seated.items()}
        try:
            referee, record = play_bots(Header(hands, first, experiment.rules, labels), factories, random)
        except BotError as error:
            raise FailedGame(number, _report(error, labels, experiment.seed, number + 1)) from None
        if experiment.keep:
            _keep(experiment.keep / f"seed-{experiment.seed}-game-{number + 1:06}.jsonl", record)
        tally.games += 1
        tally.flips += referee.flips
        tally.races += len(referee.races)
        tally.close_calls += sum(
            race.margin_us is not None and race.margin_us < CLOSE_US for race in referee.races
        )
        if referee.winner:
            tally.wins[referee.winner] += 1
            tally.wins_by_level[labels.bots[referee.winner]] += 1
            tally.seconds[round(referee.now_us / 1e6)] += 1
        else:
            tally.unfinished += 1
    return tally


def _keep(path: Path, record: Record) -> None:
    """It gets its name once it is whole. It is not synced, since a seed gives it again."""
    draft = path.with_name(f".{path.name}.part")
    try:
        draft.write_bytes(format_record(record))
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _report(error: BotError, labels: Labels, seed: int, game: int) -> str:
    told = own_traceback(error.__cause__) if error.__cause__ else ""
    return (
        f"{told}{error} That was game {game}, seated {', '.join(labels.bots.values())}. "
        f"To repeat it, add: --seed {seed} --games {game} --jobs 1"
    )
