"""What is forced to the disk, so that a power cut cannot take it back."""

import errno
import os
from contextlib import closing
from queue import SimpleQueue

import pytest

from ratscrew.cabinet.journal.disk_journal import DiskJournal
from ratscrew.cabinet.journal.folder import Syncer
from tests.ratscrew.cabinet.test_disk_journal import HEADER, IGNORED, LAST, journalled
from tests.ratscrew.running import PATIENCE_S, journals


@pytest.fixture
def synced(monkeypatch):
    """The status of each file or folder, as it is when it is synced."""
    statuses = SimpleQueue()
    monkeypatch.setattr(os, "fsync", lambda fileno: statuses.put(os.fstat(fileno)))
    return statuses


def take(synced, count):
    return [synced.get(timeout=PATIENCE_S) for _ in range(count)]


def test_a_new_journal_is_synced_with_its_folder_and_then_alone_after_each_press(tmp_path, synced):
    with closing(DiskJournal(tmp_path)) as journal:
        take(synced, synced.qsize())
        journal.begin(HEADER)
        inodes = {status.st_ino for status in take(synced, 2)}
        [path] = journals(tmp_path)
        assert inodes == {each.stat().st_ino for each in (path, tmp_path / "games")}
        for press in (IGNORED, LAST):
            journal.write(press)
            [status] = take(synced, 1)
            assert (status.st_ino, status.st_size) == (path.stat().st_ino, len(journal.text))
        journal.end(scored=True)
    assert synced.empty()


def test_a_table_that_stops_syncs_its_last_press_first(tmp_path, synced):
    journal = journalled(tmp_path, IGNORED, LAST)
    sizes = {status.st_ino: status.st_size for status in take(synced, synced.qsize())}
    assert sizes.get(journals(tmp_path)[0].stat().st_ino) == len(journal.text)


def test_a_sync_that_fails_is_a_fault_of_the_disk(tmp_path, monkeypatch):
    def fail(_):
        raise OSError(errno.EIO, os.strerror(errno.EIO))

    journalled(tmp_path)
    monkeypatch.setattr(os, "fsync", fail)
    assert os.strerror(errno.EIO) in journalled(tmp_path, LAST).fault


def test_a_later_sync_does_not_hide_one_that_failed(tmp_path, monkeypatch):
    outcomes = [None, OSError(errno.EIO, "lost")]

    def fsync(_):
        if error := outcomes.pop():
            raise error

    monkeypatch.setattr(os, "fsync", fsync)
    with closing(Syncer()) as syncer:
        for path in (tmp_path / "removed", tmp_path, tmp_path.parent):
            syncer.sync(path)
    assert (outcomes, syncer.error.strerror) == ([], "lost")


def test_a_new_data_folder_is_synced_into_the_one_above_it(tmp_path, synced):
    DiskJournal(tmp_path / "data").close()
    inodes = {status.st_ino for status in take(synced, synced.qsize())}
    assert inodes == {tmp_path.stat().st_ino, (tmp_path / "data").stat().st_ino}
