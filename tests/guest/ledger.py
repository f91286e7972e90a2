"""All that the table and the dashboard have acknowledged, kept outside the guest and held against it."""

import json
import subprocess
import sys
from collections import Counter, defaultdict
from math import inf
from typing import NamedTuple

MOST_LAG_S = 1  # by the guest's clock, from the table announcing something to its being safe


class Announced(NamedTuple):
    game: str
    kind: str  # deal, press or end
    detail: tuple = ()


class Ledger:
    """Give it each of the driver's reports, and the journals after each cut. `losses` must stay empty."""

    def __init__(self):
        self.losses = []
        self.taken_back = Counter()  # by kind: what was announced within the lag of a cut, and is gone
        self.longest_lag_s = 0
        self.resumes = 0
        self.pin = ""
        self.acts = set()  # the night of each, and the words that it leaves on that night's page
        self.finished = {}  # each game's places
        self._interrupted = set()  # games that were in play at a cut, or that one took back into play
        self._announced = {}  # when each was
        self._now_s = 0
        self._game = None  # the latest to be dealt
        self._is_abandoned = False
        self._to_resume = None
        self._scored = set()

    def hear(self, report):
        self._now_s = report["at_s"]
        match report["kind"]:
            case "pin":
                if self.pin:
                    self.losses.append("The operator's PIN is lost.")
                self.pin = report["pin"]
            case "done":
                self.acts.add((report["night"], report["words"]))
            case "deal":
                self._game = report["game"]
                self._announce("deal")
                self._is_abandoned = False
                if self._game == self._to_resume:
                    self._to_resume = None
                    self.resumes += 1
            case "press":
                self._announce("press", _press(report))
            case "end":
                self._announce("end", tuple(report["places"]))
                self.finished[self._game] = report["places"]
            case "abandon":
                self._is_abandoned = True
            case "dropped":
                raise AssertionError("The driver fell behind the table's events.")
            case "audit":
                self._check_acts(report["nights"])
                self._check_scores(report)
                if self._to_resume and self._to_resume not in self._scored:
                    self.losses.append(f"Game {self._to_resume} was in play, and is not resumed.")
                self._to_resume = None

    def check_journals(self, folder):
        """They are as the cut left them: the table has not yet started again."""
        outcomes = dict(filter(None, map(_replayed, folder.glob("*.jsonl"))))
        kept = {each for game, outcome in outcomes.items() for each in _announcements(game, outcome)}
        gone = {each: self._now_s - at_s for each, at_s in self._announced.items() if each not in kept}
        young = {each: age_s for each, age_s in gone.items() if age_s <= MOST_LAG_S}
        self.taken_back.update(each.kind for each in young)
        self.longest_lag_s = max([self.longest_lag_s, *young.values()])
        for (game, kind), count in Counter(each[:2] for each in gone if each not in young).items():
            self.losses.append(f"The journal of game {game} has lost {count} × {kind}, older than the lag.")

        for each in young:
            if each.kind == "end":
                del self.finished[each.game]
        self.finished |= {game: outcome["places"] for game, outcome in outcomes.items() if outcome["places"]}
        was_dealt = self._game and Announced(self._game, "deal") not in young
        if not was_dealt:
            self._game = None
        elif self._game not in self.finished and not self._is_abandoned:
            self._to_resume = self._game
            self._interrupted.add(self._game)
        self._announced = {each: -inf for each in self._announced if each in kept}

    def check_ending(self):
        for game in self._interrupted - self._scored:
            self.losses.append(f"Game {game} was interrupted, and never reached the scores.")

    def _announce(self, kind, detail=()):
        self._announced.setdefault(Announced(self._game, kind, detail), self._now_s)

    def _check_acts(self, pages):
        nights = dict(enumerate(pages, 1))
        for night, words in sorted(self.acts):
            if words not in nights.get(night, ""):
                self.losses.append(f"Night {night} has lost an act: {words}")

    def _check_scores(self, audit):
        seats = defaultdict(list)
        for row in sorted(audit["results"], key=lambda row: row["place"]):
            seats[row["started"], row["game"], row["void"]].append(int(row["seat"]))
        results = defaultdict(list)
        for (started, _, void), places in seats.items():
            results[started].append(places if void == "0" else "void")
        self._scored = {game for game, started in audit["started"].items() if started in results}
        for game, places in self.finished.items():
            if (found := results.get(audit["started"].get(game), [])) != [places]:
                self.losses.append(f"Game {game} ended {places}, and the scores have {found}.")
        if audit["scored"] != len(self._scored):
            self.losses.append(f"The scores count {audit['scored']} games for {len(self._scored)} journals.")


def _press(press):
    return press["t_us"], press["seat"], press["button"], press["verdict"]


def _replayed(journal):
    """A journal's game and what `ratscrew replay` makes of it, unless it cannot be read."""
    command = [sys.executable, "-m", "ratscrew", "replay", "--json", journal]
    if outcome := subprocess.run(command, capture_output=True, timeout=60).stdout:
        return json.loads(journal.read_bytes().splitlines()[0])["game"], json.loads(outcome)
    return None


def _announcements(game, outcome):
    yield Announced(game, "deal")
    yield from (Announced(game, "press", _press(press)) for press in outcome["presses"])
    if outcome["places"]:
        yield Announced(game, "end", tuple(outcome["places"]))
