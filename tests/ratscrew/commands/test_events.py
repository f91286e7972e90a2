"""`ratscrew events`, beside real tables."""

import json
import re
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack, closing
from pathlib import Path

import psutil
import pytest

from bench.footprint import free_port
from ratscrew.cabinet.stream.server import EventServer, address_of
from ratscrew.table.events import Ready
from tests.ratscrew.running import (
    DIRECT,
    PATIENCE_S,
    RATSCREW,
    Running,
    eventually,
    games_counted,
    journals,
    run,
    write_deal,
)

TYPED = ("--input", "stdin", "--headless", "--data", "data")
EVENTS = [*RATSCREW, "events", "--data", "data"]
# As the service menu's "Wiring again" does it, but at a signal, and with no pages to go through.
REWIRING = """
import signal
from ratscrew.cli import main
from ratscrew.commands.playing import Playing

def table(self, config, run=Playing.table):
    signal.signal(signal.SIGUSR1, lambda *_: setattr(self.shutdown, "request", "wiring"))
    run(self, config)

Playing.table, Playing.learn_wiring = table, lambda *_: None
main()
"""


def waiting_follower():
    follower = Running("--data", "data", verb="events", as_json=False, stderr=subprocess.PIPE)
    assert "Waiting for one" in follower.process.stderr.readline()
    return follower


def fetch(port, path):
    with DIRECT.open(f"http://127.0.0.1:{port}{path}", timeout=30) as answer:
        return answer.read()


def of_the_game(events):
    return [event for event in events if "t_us" in event and "chatter" not in event]


@pytest.mark.slow
def test_a_table_is_followed_through_a_restart_and_its_record_tells_the_same(tmp_path):
    port = free_port()
    deal = write_deal(tmp_path, {1: "5H 9C 2D", 2: "5S 4D 8C"}, auto_flip_ms=1000)
    deal.write_text(json.dumps(json.loads(deal.read_text()) | {"names": {1: "Ann", 2: "Zoë"}}))
    with waiting_follower() as follower, ExitStack() as stack:
        # Nobody reads this one's output.
        deaf = stack.enter_context(subprocess.Popen(EVENTS, stdout=subprocess.PIPE, stderr=subprocess.PIPE))
        stack.callback(deaf.kill)
        assert b"Waiting for one" in deaf.stderr.readline()
        with Running(*TYPED, "--deal", deal, "--no-dashboard") as first:
            follower.expect("card", card="5S", auto=True)
            # This one never reads from the table. The presses make more than a socket or a pipe holds.
            stack.enter_context(socket.socket(socket.AF_UNIX)).connect(address_of(Path("data")))
            first.type(*["flip 3"] * 4000)
            first.type("slap 2", "slap 1", "service")
            follower.expect("pause")
            assert psutil.Process(first.process.pid).net_connections("inet") == []
            first.process.terminate()
            first.finish()
        follower.expect("gone")
        assert follower.seen[:-1] == first.seen
        assert sum("chatter" in event for event in follower.seen) == 3000

        with Running(*TYPED, "--port", port, stderr=subprocess.PIPE) as second:
            assert follower.expect("deal")["names"] == {}  # until the dashboard says which are hidden
            assert [follower.expect("name")["name"] for _ in range(2)] == ["Ann", "Zoë"]
            pin = re.search(r"\d{8}", next(line for line in second.process.stderr if "PIN" in line))[0]
            second.type("flip 1", "flip 2")
            follower.expect("phase", phase="result")
            eventually(lambda: games_counted(port))
            [game] = json.loads(fetch(port, "/api/games"))["games"]
            Path("fetched").write_bytes(fetch(port, game["record"]))
        follower.expect("gone")
        assert deaf.poll() is None

    replayed = list(map(json.loads, run("replay", "--events", "fetched").stdout.splitlines()))
    assert replayed == of_the_game(follower.seen)
    assert {"deal", "press", "card", "take", "out", "end"} <= {event["event"] for event in replayed}
    assert (game["id"], len(journals(tmp_path / "data"))) == (replayed[0]["game"], 1)
    assert pin not in json.dumps([event | {"t_us": 0} for event in follower.seen])


@pytest.mark.slow
def test_a_table_is_followed_through_a_restart_in_its_own_process():
    with (
        waiting_follower() as follower,
        Running(*TYPED, "--no-dashboard", command=[sys.executable, "-P", "-c", REWIRING]) as table,
    ):
        follower.expect("ready")
        table.process.send_signal(signal.SIGUSR1)
        follower.expect("ready")
        table.type("slap 3")
        assert follower.expect("lineup")["seats"] == [3]
    assert [event["event"] for event in follower.seen] == ["ready", "gone", "ready", "phase", "lineup"]


def test_a_table_that_cannot_write_its_folder_is_followed_too():
    flags = ("--data", "table.toml/data")
    with Running(*TYPED, *flags, "--no-dashboard") as table:
        table.expect("notice")
        with Running(*flags, verb="events", as_json=False) as follower:
            assert "Games are not being saved" in follower.expect("notice", past=True)["text"]


def test_ctrl_c_ends_it_quietly():
    with waiting_follower() as follower:
        follower.process.send_signal(signal.SIGINT)
        follower.finish()
        assert (follower.seen, follower.process.stderr.read()) == ([], "")


def test_a_closed_pipe_ends_it_quietly_though_nothing_more_happens():
    with (
        closing(EventServer(Path("data"), pytest.fail)) as table,
        subprocess.Popen(EVENTS, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as follower,
    ):
        table.announce([Ready()])
        assert json.loads(follower.stdout.readline()) == {"event": "ready"}
        follower.stdout.close()
        assert (follower.wait(PATIENCE_S), follower.stderr.read()) == (0, b"")


def test_output_that_cannot_be_written_is_an_error():
    Path("read-only").touch()
    with closing(EventServer(Path("data"), pytest.fail)) as table, Path("read-only").open() as output:
        table.announce([Ready()])
        result = subprocess.run(EVENTS, stdout=output, stderr=subprocess.PIPE, text=True, timeout=PATIENCE_S)
    assert (result.returncode, result.stderr.split(":")[0]) == (1, "The events cannot be written")
