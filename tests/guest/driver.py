"""Runs in the guest, from a boot to the next power cut: the table, its players and the night's host.

    driver.py BOOT SEED GAMES [PIN]

GAMES is how many games the scores should come to hold before anybody plays. Whatever the table or the
dashboard tells the driver is printed at once, as a line of JSON with a `kind`, and `at_s` by the guest's
clock. The table's events keep their names as their kinds. The driver judges nothing, and writes no file.
"""

import csv
import html
import json
import os
import re
import sys
import threading
import traceback
from contextlib import closing, suppress
from http.client import HTTPConnection
from itertools import count
from pathlib import Path
from random import Random
from subprocess import PIPE, Popen
from time import monotonic, sleep
from urllib.parse import urlencode

PORT = 8053
PLAY = f"-m ratscrew play --input stdin --headless --json --data night --port {PORT} --config night.toml"
SEATS = (1, 2, 3, 4)
TICK_S = 0.02
PATIENCE_S = 30
FEWEST_PLAYERS, MOST_PLAYERS = 5, 8
MOST_LATECOMERS = 12  # or the round would never end

_printing = threading.Lock()


def report(kind, **facts):
    with _printing:
        print(json.dumps({"kind": kind, "at_s": monotonic(), **facts}), flush=True)


class Players:
    """`watch` follows the table's events in one thread, and `play` presses by what it saw in another."""

    def __init__(self, table, random):
        self._table, self._random = table, random
        self._phase, self._turn, self._ranks = "attract", None, []

    def watch(self):
        for line in self._table.stdout:
            event = json.loads(line)
            kind = event.pop("event")
            report(kind, **event)
            if kind in ("phase", "pause", "resume"):
                self._phase = {"pause": "paused", "resume": "game"}.get(kind) or event["phase"]
            if kind in ("deal", "take"):
                self._turn, self._ranks = event.get("seat"), []
            if kind in ("card", "burn"):
                self._turn = event["turn"]
            if kind == "card":
                self._ranks.append(event["card"][0])
        raise RuntimeError(f"The table has stopped, with status {self._table.wait()}.")

    def play(self):
        while True:
            sleep(self._random.uniform(0.03, 0.12))
            self._table.stdin.write("".join(f"{press}\n" for press in self._presses()))
            self._table.stdin.flush()

    def _presses(self):
        anyone, ranks = self._random.choice(SEATS), self._ranks[-3:]
        if self._phase in ("call", "paused"):
            return [f"slap {seat}" for seat in SEATS]
        if self._phase != "game":
            return []
        flip = f"flip {self._turn or anyone}"
        return [f"slap {anyone}"] if ranks and ranks[-1] in ranks[:-1] else [flip]


class Browser:
    """One signed-in phone. It follows no redirect, so an answer is reported before anything else is asked."""

    def __init__(self):
        self._cookie = ""

    def get(self, path):
        """A page, which is empty if there is none."""
        response, text = self._ask("GET", path)
        assert response.status in (200, 404), f"{path} answers {response.status}: {text}"
        return text if response.status == 200 else ""

    def submit(self, page, path, **typed):
        """Send a page's form, confirm it if asked, and return where the dashboard then leads."""
        form = re.search(f'<form[^>]*action="{path}".*?</form>', page, re.S)
        fields = _hidden_fields(form[0]) if form else {"csrf_token": _hidden_fields(page)["csrf_token"]}
        response, text = self._ask("POST", path, fields | typed)
        while question := re.search(r'name="confirmed" value="(\w+)"', text):
            response, text = self._ask("POST", path, fields | typed | {"confirmed": question[1]})
        assert response.status == 303, f"{path} answers {response.status}: {_words(text)}"
        return response.headers["Location"]

    def _ask(self, method, path, form=None):
        headers = {"Cookie": self._cookie, "Content-Type": "application/x-www-form-urlencoded"}
        with closing(HTTPConnection("127.0.0.1", PORT)) as connection:
            connection.request(method, path, form and urlencode(form), headers)
            response = connection.getresponse()
            self._cookie = response.headers.get("Set-Cookie", self._cookie).partition(";")[0]
            return response, response.read().decode("utf-8-sig")


class Host:
    """Runs one night after another. Each act leaves words on its night's page that no other act does."""

    def __init__(self, boot, random, pin):
        self._names = (f"Guest {boot:03}-{number:03}" for number in count())
        self._random, self._pin = random, pin
        self._browser = Browser()

    def listen(self, table):
        for line in table.stderr:
            report("stderr", text=line.strip())
            if found := re.search(r"PIN is (\d+)", line):
                self._pin = found[1]
                report("pin", pin=self._pin)

    def sign_in(self):
        page = ""
        while not (page and self._pin):
            sleep(0.2)
            with suppress(ConnectionError):
                page = self._browser.get("/operator/sign-in")
        self._browser.submit(page, "/operator/sign-in", pin=self._pin)

    def audit(self, games):
        """Report what the dashboard shows, once it has this many games or has had time to get them."""
        until_s = monotonic() + PATIENCE_S
        while self.games_scored() < games and monotonic() < until_s:
            sleep(0.2)
        scored = self.games_scored()
        results = list(csv.DictReader(self._browser.get("/operator/results.csv").splitlines()))
        nights = []
        while page := self._browser.get(f"/nights/{len(nights) + 1}"):
            nights.append(_words(page))
        report("audit", scored=scored, results=results, nights=nights, started=_starts())
        return scored

    def games_scored(self):
        return json.loads(self._browser.get("/api/scores"))["games"]

    def act(self):
        sleep(self._random.uniform(0, 2))
        desk = self._browser.get("/operator")
        path, typed, words = self._choose(desk)
        night = max(map(int, re.findall(r'name="night" value="(\d+)"', desk)))  # one form reopens the last
        report("asking", night=night, words=words)
        answer = self._browser.submit(desk, path, **typed)
        assert "done=" in answer or answer.endswith("/office"), f"{path} leads to {answer}"
        report("done", night=night, words=words)

    def _choose(self, desk):
        """A form, what to type in it, and what the night's page will say."""
        present = dict(re.findall(r'<option value="(\d+)">([^<]*Guest[^<]*)<', desk))
        is_started = "/operator/close" in desk
        if is_started and "<h2>To play</h2>" not in desk:
            return "/operator/close", {}, "The night was closed."
        if not is_started and len(present) >= FEWEST_PLAYERS:
            plan = {"format": "points", "rounds": 1, "finals": "on", "minutes": 1, "final_minutes": 1}
            return "/operator/plan", plan | {"start": ""}, "The night started."
        has_room = desk.count(" arrived.") < MOST_LATECOMERS
        if has_room and len(present) < self._random.randint(FEWEST_PLAYERS, MOST_PLAYERS):
            name = next(self._names)
            return "/operator/sign-up", {"name": name}, f"{name} {'arrived' if is_started else 'signed up'}."
        if len(present) > FEWEST_PLAYERS and self._random.random() < 0.6:
            player = self._random.choice(sorted(present))
            return "/operator/withdraw", {"player": player}, f"{present[player]} left."
        # The old name stays within the new, so the words of earlier acts are still on the page.
        player, name = min(present.items(), key=lambda each: len(each[1]))
        return "/operator/rename", {"player": player, "name": f"x{name}"}, f"x{name}"


def _hidden_fields(page):
    return dict(re.findall(r'<input type="hidden" name="(\w+)" value="([^"]*)"', page))


def _words(page):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", page)).split())


def _starts():
    """When each game started, as the results put it. That is all that ties a result to its journal.

    Of two deals in one second, the first was given up at once, and is left out.
    """
    games = {}
    for path in sorted(Path("night/games").glob("*.jsonl")):
        with path.open("rb") as journal, suppress(ValueError):
            header = json.loads(journal.readline())
            games[header["started"][:19].replace("T", " ")] = header["game"]
    return {game: started for started, game in games.items()}


def _in_thread(function, *arguments):
    def run():
        try:
            function(*arguments)
        except Exception:
            report("crash", text=traceback.format_exc())
            os._exit(1)

    threading.Thread(target=run, daemon=True).start()


def _run_the_night(host, players, games):
    host.sign_in()
    scored = host.audit(games)
    _in_thread(players.play)
    while host.games_scored() == scored:
        host.act()
    host.audit(scored + 1)
    while True:
        host.act()


def main(boot, seed, games, pin=""):
    table = Popen([sys.executable, *PLAY.split()], stdin=PIPE, stdout=PIPE, stderr=PIPE, text=True)
    players = Players(table, Random(f"players {seed} {boot}"))
    host = Host(int(boot), Random(f"host {seed} {boot}"), pin)
    _in_thread(players.watch)
    _in_thread(host.listen, table)
    _in_thread(_run_the_night, host, players, int(games))
    while True:
        report("tick")  # so the last line before a cut tells its time
        sleep(TICK_S)


if __name__ == "__main__":
    main(*sys.argv[1:])
