"""Switches that chatter, threads that fail, and files made to be slow."""

import threading
from contextlib import closing

import pytest

from engine.contracts.messages import MAX_RECORD_BYTES
from engine.errors import RatscrewError
from engine.record import parse_record
from engine.replay import replay
from ratscrew.cabinet import threads
from ratscrew.cabinet.journal.disk_journal import DiskJournal
from ratscrew.cabinet.journal.folder import JournalFolder
from ratscrew.table.events import Abandoned
from ratscrew.table.game import journal
from ratscrew.table.modes.game import IDLE_US
from tests.ratscrew.cabinet.test_disk_journal import HEADER
from tests.ratscrew.running import eventually, journals
from tests.ratscrew.table.bench import Bench


@pytest.mark.parametrize(("kind", "seat"), [("slap", 3), ("flip", 3), ("flip", 2)])
def test_a_switch_that_chatters_neither_keeps_a_game_alive_nor_fills_its_record(kind, seat):
    bench = Bench()
    while not bench.journal.ended:
        assert bench.now_us < IDLE_US + 60_000_000
        bench.deliver(bench.now_us + 40_000, (bench.now_us + 40_000, kind, seat))
    assert len(bench.journal.ended[0][0]) < 60_000


def test_a_game_whose_presses_are_left_out_replays_the_same():
    bench = Bench()
    for _ in range(1100):
        bench.press("flip", 2)
    bench.press("flip", 1, 2)
    bench.press("flip", 2)
    bench.press("slap", 2)
    assert replay(bench.record)[0].view().counts == bench.scene.view.counts == {1: 1, 2: 3}


def test_whatever_fills_a_journal_ends_its_game(monkeypatch):
    assert journal.FULL_BYTES < MAX_RECORD_BYTES
    monkeypatch.setattr(journal, "FULL_BYTES", 5000)
    bench = Bench()
    for t_us in range(1000, 200_000, 1000):
        bench.deliver(t_us, doubts=[(t_us - 10, t_us)])
    assert "too many presses" in bench.seen(Abandoned)[0].reason
    assert len(bench.journal.text) < 5200


def test_a_lockout_that_has_ended_is_over_in_the_journal():
    bench = Bench()
    bench.press("flip", 1)
    assert bench.press("slap", 2) == "burned"
    assert replay(bench.record)[0].view().lockouts
    bench.wait(5)
    assert not replay(bench.record)[0].view().lockouts


@pytest.mark.parametrize("end", [b"\n", b"\r"])
def test_millions_of_blank_lines_are_refused(end):
    with pytest.raises(RatscrewError, match="over 4,000,000 lines"):
        parse_record(end * 48_000_000, "record")


def test_a_thread_that_fails_is_a_fault_and_begins_again(tmp_path, monkeypatch):
    def fail_once(*args):
        monkeypatch.setattr(JournalFolder, "write", write)
        raise KeyError

    said, write = [], JournalFolder.write
    monkeypatch.setattr(threads, "AGAIN_S", 0)
    monkeypatch.setattr(JournalFolder, "write", fail_once)
    with closing(threads.ThreadFaults(said.append)) as faults, closing(DiskJournal(tmp_path)) as disk:
        disk.begin(HEADER)
        eventually(lambda: journals(tmp_path))
        assert faults.fault == "The table's journal failed (KeyError), and is trying again."
    assert "fail_once" in said[0]


def test_a_thread_that_is_gone_stays_a_fault():
    with closing(threads.ThreadFaults([].append)) as faults:
        thread = threading.Thread(target=lambda: 1 / 0, name="serial search")
        thread.start()
        thread.join()
        assert faults.fault == "The table's serial search failed (ZeroDivisionError). Restart the table."
