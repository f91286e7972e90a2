"""A real `ratscrew play` process, for tests to drive."""

import json
import queue
import subprocess
import sys
import threading
import time
import urllib.request

from engine.cards import DECK
from engine.events import Press
from engine.replay import replay
from ratscrew.files import read_record

RATSCREW = [sys.executable, "-P", "-m", "ratscrew"]
PATIENCE_S = 120  # an emulator is slow
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def run(*args, **kwargs):
    return subprocess.run([*RATSCREW, *map(str, args)], capture_output=True, text=True, timeout=300, **kwargs)


def eventually(probe):
    """The first true answer of `probe`, which may fail while a server starts."""
    began_s = time.monotonic()
    while True:
        try:
            if answer := probe():
                return answer
        except OSError:
            pass
        waited_s = time.monotonic() - began_s
        assert waited_s < PATIENCE_S, "it never happened"
        time.sleep(min(waited_s, 0.02))


def games_counted(port):
    with DIRECT.open(f"http://127.0.0.1:{port}/api/scores", timeout=30) as response:
        return json.load(response)["games"]


def write_deal(folder, hands, **rules):
    path = folder / "deal.jsonl"
    path.write_text(json.dumps({"format": 1, "hands": hands, "rules": rules}) + "\n")
    return path


def referee_of(path):
    return replay(read_record(path))[0]


def journals(data):
    return sorted((data / "games").glob("*.jsonl"))


def short_full_deal():
    """All 52 cards. Seat 2 holds no face card, so with seat 1 quick to slap the game is soon over."""
    faces = [card for card in DECK if card[0] in "JQKA"]
    numbers = sorted(card for card in DECK if card not in faces)
    return {1: numbers[:2] + faces[::-1] + numbers[26:34], 2: numbers[2:26] + numbers[34:]}


class Running:
    def __init__(self, *args, command=RATSCREW, verb="play", as_json=True, **kwargs):
        self.process = subprocess.Popen(
            [*command, verb, *["--json"] * as_json, *map(str, args)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            **kwargs,
        )
        self.seen = []
        self._lines = queue.Queue()
        threading.Thread(target=self._read, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()

    def type(self, *lines):
        self.process.stdin.write("".join(f"{line}\n" for line in lines))
        self.process.stdin.flush()

    def expect(self, *kinds, patience_s=PATIENCE_S, **keys):
        """The next event of one of these kinds, with these keys."""
        while (event := self._lines.get(timeout=patience_s)) is not None:
            self.seen.append(event)
            if event["event"] in kinds and keys.items() <= event.items():
                return event
        raise AssertionError(f"the table ended before {kinds} {keys}; its last events: {self.seen[-5:]}")

    def play_to_the_end(self, press, referee):
        """Flip in turn, and let the lowest seat that can take each race. `press(kind, seat)` makes one press.

        `referee` is at the table's position, and follows it so as to know what to press next.
        """
        while not referee.winner:
            if not (referee.turn or referee.open_race):  # a last look
                referee.advance(self.expect("take")["t_us"])
                continue
            holder = min(seat for seat, hand in referee.hands.items() if hand)
            press(*(("flip", referee.turn) if referee.turn else ("slap", holder)))
            self.follow(referee)
        return self.expect("end")

    def finish(self):
        """Wait for the table to exit well, and read all that it said."""
        assert self.process.wait(PATIENCE_S) == 0
        self.seen += iter(self._lines.get, None)

    def follow(self, referee):
        judged = self.expect("press")
        referee.judge([Press(judged["t_us"], judged["seat"], judged["button"])])
        return judged

    @property
    def presses(self):
        return [
            {k: v for k, v in event.items() if k != "event"}
            for event in self.seen
            if event["event"] == "press"
        ]

    def _read(self):
        for line in self.process.stdout:
            self._lines.put(json.loads(line))
        self._lines.put(None)
