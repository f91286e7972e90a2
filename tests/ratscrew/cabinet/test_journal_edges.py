"""The journal over several games, restarts and a failing disk."""

import errno
import os
import threading
from contextlib import closing

import pytest

from engine.events import Press
from engine.record import parse_record
from ratscrew.cabinet.journal import disk_journal
from ratscrew.cabinet.journal.disk_journal import DiskJournal
from ratscrew.cabinet.journal.folder import JournalFolder
from ratscrew.files import read_record
from tests.ratscrew.cabinet.test_disk_journal import (
    HEADER,
    IGNORED,
    LAST,
    files,
    journalled,
    offered,
    reopened,
)
from tests.ratscrew.running import PATIENCE_S, journals


class FullDisk:
    """Refuses every write to a journal until `full` is cleared."""

    def __init__(self, monkeypatch):
        self.full, self.synced = True, threading.Event()
        self._refusals = threading.Semaphore(0)
        write = JournalFolder.write

        def refuse(*args):
            if not self.full:
                return write(*args)
            self._refusals.release()
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

        monkeypatch.setattr(JournalFolder, "write", refuse)
        monkeypatch.setattr(os, "fsync", lambda _: self.synced.set())
        monkeypatch.setattr(disk_journal, "RETRY_S", 0.001)

    def refuses(self, times):
        """Wait for this many more writes."""
        while self._refusals.acquire(blocking=False):
            pass
        return all(self._refusals.acquire(timeout=PATIENCE_S) for _ in range(times))


@pytest.fixture
def disk(monkeypatch):
    return FullDisk(monkeypatch)


def play(journal, games):
    """Each game has one press, whose time is the game's number."""
    for number in range(1, games + 1):
        journal.begin(HEADER)
        journal.write(Press(number, 3, "flip"))
        journal.end(scored=True)


def test_a_new_data_folder_is_made_and_has_no_first_flipper_to_follow(tmp_path):
    journal = reopened(tmp_path / "new" / "data")
    assert (journal.fault, journal.last_first) == (None, 0)


def test_the_newest_game_is_the_one_resumed_and_the_numbers_go_on_from_it(tmp_path):
    for _ in range(2):
        journalled(tmp_path, LAST, scored=True)
    journalled(tmp_path, IGNORED)
    journal = reopened(tmp_path)
    assert (journal.unfinished.presses, len(offered(journal))) == ((IGNORED,), 2)
    journalled(tmp_path, LAST, scored=True)
    assert [path.name for path in journals(tmp_path)] == [f"00000{n}-abc.jsonl" for n in (1, 2, 3, 4)]


@pytest.mark.parametrize("t_us", [5, 55])
@pytest.mark.parametrize("ending", [b"", b"\n", b"\r\n", b'\n{"t_us'])
def test_a_resumed_journal_is_byte_for_byte_as_if_the_table_had_not_stopped(tmp_path, t_us, ending):
    presses = Press(t_us, 1, "flip"), Press(99, 3, "flip")
    journalled(tmp_path / "cut", presses[0])
    [path] = journals(tmp_path / "cut")
    path.write_bytes(path.read_bytes().rstrip() + ending)
    with closing(DiskJournal(tmp_path / "cut")) as journal:
        journal.write(presses[1])
    assert path.read_bytes() == journalled(tmp_path / "whole", *presses).text


def test_a_game_that_is_not_taken_up_is_abandoned_at_the_time_that_it_had_reached(tmp_path):
    journalled(tmp_path, IGNORED)
    journalled(tmp_path, LAST)
    [mark] = read_record(journals(tmp_path)[0]).marks
    assert (mark.t_us, mark.abandoned) == (IGNORED.t_us, True)


def test_a_game_in_play_is_never_offered_to_the_dashboard(tmp_path):
    assert offered(journalled(tmp_path, IGNORED)) == []


def test_an_earlier_game_is_sent_with_its_own_presses_while_the_next_is_in_play(tmp_path):
    earlier = journalled(tmp_path, LAST, scored=True).text
    with closing(DiskJournal(tmp_path)) as journal:
        journal.begin(HEADER)
        assert [game.record for game in offered(journal)] == [earlier]


def test_a_ruined_journal_stays_owed_so_that_the_operator_hears_of_it(tmp_path):
    journalled(tmp_path, LAST, scored=True)
    journalled(tmp_path, IGNORED)
    journals(tmp_path)[1].write_text("rubbish\n")
    assert files(reopened(tmp_path)) == ["000001-abc.jsonl", "000002-abc.jsonl"]


@pytest.mark.parametrize(
    "left", [b"", b"\0" * 700, b'{"format": 1, "fi\0\0', b'{"format": 1, "hands": {}', None]
)
def test_a_deal_that_never_reached_the_disk_is_no_game_and_no_alarm(tmp_path, left):
    journalled(tmp_path, IGNORED)
    [path] = journals(tmp_path)
    path.unlink() if left is None else path.write_bytes(left)
    journal = reopened(tmp_path)
    assert (journal.warning, journal.fault, journal.unfinished, offered(journal)) == (
        None,
        None,
        None,
        [],
    )
    assert journals(tmp_path) == []


def test_wherever_the_zeros_begin_the_table_resumes_from_what_a_replay_reads(tmp_path):
    whole = bytes(journalled(tmp_path, IGNORED, Press(7, 1, "flip")).text)
    [path], later = journals(tmp_path), Press(8, 1, "flip")
    for end in range(whole.index(b"\n"), len(whole)):
        path.write_bytes(whole[:end].ljust(len(whole), b"\0"))
        with closing(DiskJournal(tmp_path)) as journal:
            resumed = journal.unfinished.presses
            journal.write(later)
        assert read_record(path).presses == (*resumed, later)
        assert len(resumed) == whole[whole.index(b"\n") : end].count(b"}")


def test_a_full_disk_is_tried_again_without_waiting_for_a_press(tmp_path, disk):
    with closing(DiskJournal(tmp_path)) as journal:
        journal.begin(HEADER)
        assert disk.refuses(2)
        disk.synced.clear()
        disk.full = False
        assert disk.synced.wait(PATIENCE_S)
        assert read_record(journals(tmp_path)[0]).header.hands == HEADER.hands


def test_on_a_full_disk_each_game_is_offered_once_with_its_own_presses(tmp_path, disk):
    with closing(DiskJournal(tmp_path)) as journal:
        play(journal, 3)
        assert disk.refuses(9)
    assert "lost 3 finished games" in journal.loss
    assert [parse_record(game.record, "").end_us for game in offered(journal)] == [1, 2, 3]
    assert journal.loss is None  # a dashboard has them now


def test_games_that_a_full_disk_has_lost_are_reported_after_the_next_start(tmp_path, disk):
    with closing(DiskJournal(tmp_path)) as journal:
        play(journal, 2)
    assert [game.fault for game in offered(reopened(tmp_path))] == ["Its journal is missing."] * 2


def test_three_hundred_games_wait_in_memory_for_the_disk(tmp_path, disk):
    with closing(DiskJournal(tmp_path)) as journal:
        play(journal, 300)
        disk.full = False
    assert [read_record(path).end_us for path in journals(tmp_path)] == list(range(1, 301))
