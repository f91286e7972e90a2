"""Kill a real table with SIGKILL at random instants, and see what it has lost when it comes back."""

import json
import subprocess
import sys
from collections import Counter
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from threading import Thread, Timer
from time import monotonic, sleep
from typing import IO, Any

from engine.replay import replay
from ratscrew.files import read_record

GRACE_S = 0.5
# Short games, so that kills also fall on deals and on endings.
CONFIG = "[rules]\nburn = 7\nlockout_ms = 5\nsettle_ms = 5\nlast_look_ms = 5\nflip_penalty_ms = 5\n"

Heard = list[tuple[float, dict[str, Any]]]


def kill_many(kills: int, seed: int = 1) -> Counter[str]:
    """Counts of what happened. Those that start with "lost" should be zero."""
    random, counts = Random(seed), Counter[str]()
    with TemporaryDirectory() as folder:
        data = Path(folder)
        (data / "table.toml").write_text(CONFIG)
        unfinished = None
        for _ in range(kills):
            heard, killed_at = _play_until_killed(data, random)
            if unfinished:
                starts = [event for _, event in heard if event["event"] in ("deal", "pause")][:2]
                resumed = [event.get("game", "pause") for event in starts] == [unfinished, "pause"]
                counts["resumed" if resumed else "lost resumes"] += 1
            unfinished = _compare(data, heard, killed_at, counts)
    return counts


def _play_until_killed(data: Path, random: Random) -> tuple[Heard, float]:
    command = [sys.executable, "-P", "-m", "ratscrew", "play", "--input", "stdin", "--headless", "--json"]
    command += ["--no-dashboard", "--data", str(data), "--config", str(data / "table.toml")]
    heard: Heard = []
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, bufsize=0) as table:
        assert table.stdin and table.stdout
        table.stdout.readline()
        Thread(target=_mash, args=(table.stdin, Random(random.random())), daemon=True).start()
        life_s = random.uniform(0.1, 1.2)
        killed_at = monotonic() + life_s
        Timer(life_s, table.kill).start()
        heard += [(monotonic(), json.loads(line)) for line in table.stdout if line.endswith(b"\n")]
    return heard, killed_at


def _mash(buttons: IO[bytes], random: Random) -> None:
    try:
        while True:
            buttons.write(f"{random.choice(['flip'] * 5 + ['slap'])} {random.randint(1, 2)}\n".encode())
            sleep(0.01)
    except (OSError, ValueError):
        return


def _compare(data: Path, heard: Heard, killed_at: float, counts: Counter[str]) -> str | None:
    """Hold what the table announced against its journals. Returns the game that it must resume."""
    paths = {
        path.stem.partition("-")[2]: path for path in sorted(data.glob("games/*")) if path.stat().st_size
    }
    journalled: set[tuple[int, int, str]] = set()
    game, stored = "", False
    for heard_at, event in heard:
        # The table never waits for its disk, so what it said just before the kill may be unwritten.
        missing = "lost" if killed_at - heard_at > GRACE_S else "young"
        if event["event"] == "deal":
            game, journalled, stored = event["game"], set(), False
            if game in paths:
                record = read_record(paths[game])
                journalled = {(press.t_us, press.seat, press.button) for press in record.presses}
                stored = bool(replay(record)[0].winner)
        elif event["event"] == "end":
            counts["finished games" if stored else f"{missing} games"] += 1
        elif event["event"] == "press":
            kept = (event["t_us"], event["seat"], event["button"]) in journalled
            counts["presses" if kept else f"{missing} presses"] += 1
    newest = next(reversed(paths), None)
    return newest if newest and not replay(read_record(paths[newest]))[0].winner else None
