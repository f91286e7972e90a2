"""`ratscrew play --input serial` against the firmware in simavr, in real time.

A busy machine may hold up the chip until the table pauses and drops a press. So the players follow what
the table reports, and press again when nothing came of a press.
"""

import json
import subprocess
import sys
from contextlib import closing, suppress
from queue import Empty, SimpleQueue
from random import Random
from threading import Thread

import pytest

from engine.cards import deal_out, seeded_deck
from engine.contracts.wiring import Button, Lamp
from engine.events import Press
from engine.record import parse_record
from engine.referee import Referee
from engine.replay import replay
from engine.rules import Rules, parse_rules
from tests.firmware_bridge.cable import PATIENCE_S, wait_until

pytestmark = pytest.mark.needs("avr")

RULES = {"settle_ms": 30, "lockout_ms": 400}
SEED = 28  # a deal that is soon over


class Players:
    def __init__(self, cable, folder, hands):
        self.cable, self.data, self.events = cable, folder / "data", []
        self.referee = Referee(hands, 1, parse_rules(RULES, Rules()))  # in step with the table's
        self._random, self._lines = Random(1), SimpleQueue()
        deal, config = folder / "deal.jsonl", folder / "table.toml"
        deal.write_text(json.dumps({"format": 1, "hands": hands, "rules": RULES}))
        config.touch()
        flags = [
            "--input",
            "serial",
            "--serial-port",
            cable.socket.path,
            "--headless",
            "--json",
            "--no-dashboard",
        ]
        self.table = subprocess.Popen(
            [
                sys.executable,
                "-m",
                "ratscrew",
                "play",
                *flags,
                "--deal",
                deal,
                "--config",
                config,
                "--data",
                self.data,
            ],
            stdout=subprocess.PIPE,
        )
        self._reader = Thread(target=lambda: [self._lines.put(line) for line in self.table.stdout])
        self._reader.start()

    def wait_for(self, kind, patience_s=PATIENCE_S, **keys):
        while True:
            event = json.loads(self._lines.get(timeout=patience_s))
            self.events.append(event)
            if event["event"] == "press":
                self.referee.judge([Press(event["t_us"], event["seat"], event["button"])])
            if event["event"] == kind and keys.items() <= event.items():
                return event

    def press(self, kind, *seats):
        """Press 40 us apart. Wait for the buttons to be at rest, and for the last verdict if one comes."""
        chip = self.cable.chip
        with self.cable.lock:
            start_us = chip.now_us + 100
            for place, seat in enumerate(seats):
                chip.press(start_us + 40 * place, Button(seat, kind), self._random)
        wait_until(lambda: chip.now_us > start_us + 40_000)
        with suppress(Empty):
            self.wait_for("press", patience_s=1, seat=seats[-1])

    def move(self):
        """Race for a pattern, or else flip when the turn lamp says so."""
        wait_until(lambda: not self.referee.turn or self._turn_lamp_is_lit(), self._catch_up)
        if self.referee.turn:
            self.press("flip", self.referee.turn)
        elif not self.referee.winner:
            holders = [seat for seat, count in self.referee.view().counts.items() if count]
            self.press("slap", *sorted(holders, key=lambda seat: -self.referee.view().counts[seat]))

    def _turn_lamp_is_lit(self):
        return Lamp(self.referee.turn, "turn") in self.cable.chip.lit

    def _catch_up(self):
        with suppress(Empty):
            self.wait_for("press", patience_s=0.002)

    def finish(self):
        """The game's journal, once the table has ended by itself."""
        while not self.referee.winner:
            self.move()
        assert self.table.wait(PATIENCE_S) == 0
        [journal] = self.data.glob("games/*.jsonl")
        return parse_record(journal.read_bytes(), journal.name)

    def close(self):
        self.table.kill()
        self._reader.join()
        self.table.communicate()


def test_a_whole_game_with_its_lamps_and_the_cable_pulled_out_in_the_middle(cable, tmp_path):
    hands, path = deal_out(seeded_deck(SEED), [1, 2, 3, 4], 1), cable.socket.path
    with cable.running(), closing(Players(cable, tmp_path, hands)) as players:
        players.wait_for("ready")
        while players.referee.flips < 1:
            players.move()
        while Lamp(3, "lockout") not in cable.ever_lit:
            players.press("slap", 3)
        wait_until(lambda: Lamp(3, "lockout") not in cable.chip.lit)
        while players.referee.flips < 30:
            players.move()

        cable.unplug()
        assert "USB cable" in players.wait_for("pause")["reason"]
        cable.plug(path)
        players.wait_for("resume")
        record = players.finish()
        wait_until(lambda: not cable.chip.lit)

    referee, _ = replay(record)
    assert referee.view().counts[referee.winner] == 52
    assert referee.winner == players.referee.winner
    assert {Lamp(seat, "turn") for seat in hands} <= cable.ever_lit
    beaten = [event["margin_us"] for event in players.events if event.get("verdict") == "beaten"]
    assert beaten and all(min(abs(margin - gap) for gap in (40, 80, 120)) <= 2 for margin in beaten)


def test_a_race_that_the_cable_cut_short_is_in_doubt(cable, tmp_path):
    path = cable.socket.path
    with cable.running(), closing(Players(cable, tmp_path, {1: ("5H", "9C"), 2: ("5S",)})) as players:
        players.wait_for("ready")
        while players.referee.turn:
            players.move()
        cable.unplug()
        players.wait_for("pause")
        cable.plug(path)
        players.wait_for("resume")
        record = players.finish()
    assert replay(record)[0].view().race.is_in_doubt(record.doubts)
