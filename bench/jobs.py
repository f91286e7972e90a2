"""The dashboard's jobs that could grow with the scores: a backlog of games, the host's acts, and a start."""

import json
import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing, contextmanager, suppress
from multiprocessing import get_context
from pathlib import Path
from random import Random
from statistics import median
from tempfile import NamedTemporaryFile
from time import perf_counter, sleep
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

from bench import year
from bench.footprint import free_port
from bench.phones import HOST, Load, percentile, run_phones_while, serving
from dashboard.store import database, keys, nights
from engine.record import format_record

STORED = 200  # games, so that every page that the phones open is there
MERGES = 5
REPEATS = 9


def send(data: Path, games: int) -> tuple[float, Load]:
    """A real table has this many games that the scores lack."""
    year.fill(data, STORED)
    year.start_a_night(data)
    (data / "games").mkdir()
    samples = [format_record(year.sample_game(Random(seed))) for seed in range(20)]
    for number in range(games):
        text = re.sub(rb"rehearsal-\d+", b"%d" % number, samples[number % len(samples)])
        (data / f"games/{number + 1:06}-{number}.jsonl").write_bytes(text)
    (config := data / "table.toml").write_text(
        f'[dashboard]\nhost = "{HOST}"\nport = {(port := free_port())}\n'
    )
    command = [sys.executable, "-P", "-m", "ratscrew", "play", "--input", "stdin", "--headless"]
    command += ["--data", str(data), "--config", str(config)]
    ask, quiet = _browser(port), subprocess.DEVNULL

    def wait_for(count: int) -> None:
        while table.poll() is None:
            with suppress(OSError):
                if json.loads(ask("/api/scores"))["games"] >= count:
                    return
            sleep(0.5)
        raise ChildProcessError

    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet) as table:
        wait_for(STORED)
        began_s = perf_counter()
        with _phones(port) as load:
            wait_for(STORED + games)
            took_s = perf_counter() - began_s
        table.terminate()
    return took_s, load


def replay_s(data: Path) -> float:
    """How long `ratscrew replay` takes over a folder's journals."""
    command = [
        sys.executable,
        "-P",
        "-m",
        "ratscrew",
        "replay",
        *(path.name for path in data.glob("games/*")),
    ]
    began_s = perf_counter()
    subprocess.run(command, cwd=data / "games", stdout=subprocess.DEVNULL, check=True)
    return perf_counter() - began_s


def start_s(data: Path) -> float:
    """From the process's start to its first answer."""
    began_s = perf_counter()
    with serving(data):
        return perf_counter() - began_s


def acts_ms(data: Path) -> tuple[float, float]:
    """The medians for a sign-up and for a correction of the busiest regular's match, with the next page."""
    with closing(database.connect(data)) as db:
        group = next(group for group in nights.tonight(db).groups if 1 in group.players)
    lineup = {f"player{seat}": player for seat, player in enumerate(group.players)}
    with serving(data) as (port, _):
        confirm = _operator(data, port)

        def correct(turn: int) -> None:
            places = {f"place{seat}": 1 + (seat + turn) % len(lineup) for seat in range(len(lineup))}
            confirm(
                f"/operator/matches/{group.id}/result", action="enter", reason="Recount", **lineup, **places
            )

        def sign_up(turn: int) -> None:
            confirm("/operator/sign-up", name=f"Latecomer {turn}")

        correct(-1)
        return _median_ms(sign_up), _median_ms(correct)


def _median_ms(act: Callable[[int], None]) -> float:
    times_s = []
    for turn in range(REPEATS):
        began_s = perf_counter()
        act(turn)
        times_s.append(perf_counter() - began_s)
    return 1000 * median(times_s)


def merge(data: Path, night_count: int) -> tuple[float, Load]:
    """The median of a few merges, each of which is undone again."""
    year.play_nights(data, night_count)
    year.start_a_night(data)
    with closing(database.connect(data)) as db, database.writing(db):
        [twin] = nights.arrivals(db, ["The same person"]).players
    times_s = []
    with serving(data) as (port, _), _phones(port) as load:
        confirm = _operator(data, port)
        for _ in range(MERGES):
            sleep(1)
            began_s = perf_counter()
            page = confirm("/operator/merge", player=1, into=twin)
            times_s.append(perf_counter() - began_s)
            confirm("/operator/undo", undo=_field("undo", page))
    return median(times_s), load


def _operator(data: Path, port: int) -> Callable[..., str]:
    """Sends a form, going ahead if asked."""
    ask = _browser(port)
    ask(
        "/operator/sign-in", csrf_token=_field("csrf_token", ask("/operator/sign-in")), pin=keys.new_pin(data)
    )
    token = _field("csrf_token", ask("/operator"))

    def confirm(path: str, **fields: object) -> str:
        page = ask(path, csrf_token=token, **fields)
        if 'name="confirmed"' in page:
            return ask(path, csrf_token=token, confirmed=_field("confirmed", page), **fields)
        return page

    return confirm


def _browser(port: int) -> Callable[..., str]:
    opener = build_opener(ProxyHandler({}), HTTPCookieProcessor())

    def ask(path: str, **form: object) -> str:
        with opener.open(f"http://{HOST}:{port}{path}", urlencode(form).encode() or None) as answer:
            return str(answer.read().decode())

    return ask


def _field(name: str, page: str) -> str:
    return str(re.findall(f'name="{name}" value="([^"]+)"', page)[0])


@contextmanager
def _phones(port: int) -> Iterator[Load]:
    """They poll from a process of their own for as long as the block lasts."""
    load = Load()
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        process.submit(percentile, [0], 0).result()  # so that it has started
        with NamedTemporaryFile() as flag:
            polling = process.submit(run_phones_while, port, Path(flag.name))
            yield load
        load.polls_ms, load.failures = polling.result().polls_ms, polling.result().failures
