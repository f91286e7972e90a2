import errno
import os
import threading
from random import Random

import pytest

from engine.cards import DECK
from engine.errors import RatscrewError
from engine.events import Press
from engine.record import Header, Labels, Mark, parse_record
from engine.reflex import END_US
from ratscrew.cabinet.journal.disk_journal import DiskJournal
from ratscrew.cabinet.journal.outbox import Recipient
from ratscrew.files import read_record
from tests.ratscrew.running import eventually, journals

HEADER = Header({1: ("2H", "3H"), 3: ("4S",)}, 3, labels=Labels(game="abc"))
IGNORED, LAST = Press(5, 1, "flip"), Press(9, 3, "flip")


def journalled(data, *presses, scored=None):
    journal = DiskJournal(data)
    journal.begin(HEADER)
    for press in presses:
        journal.write(press)
    if scored is not None:
        journal.end(scored)
    journal.close()
    return journal


def reopened(data):
    journal = DiskJournal(data)
    journal.close()
    return journal


def offered(journal, cursor=""):
    """The games that a dashboard with this cursor would be sent next."""
    recipient = Recipient(frozenset("A"), frozenset())
    batch = journal.outbox.batch("", cursor, recipient)
    journal.outbox.note_stored(batch, recipient)
    return list(batch.games)


def files(journal):
    return [game.file for game in offered(journal)]


def test_a_finished_game_is_offered_until_it_is_sent_and_the_first_flip_is_remembered(tmp_path):
    journalled(tmp_path, LAST, scored=True)
    journal = reopened(tmp_path)
    assert (files(journal), journal.unfinished, journal.last_first) == (["000001-abc.jsonl"], None, 3)
    assert (offered(reopened(tmp_path), journal.outbox.end), len(journals(tmp_path))) == ([], 1)


def test_an_abandoned_game_is_neither_offered_nor_resumed(tmp_path):
    journalled(tmp_path, IGNORED, Mark(9, abandoned=True), scored=False)
    assert (files(reopened(tmp_path)), reopened(tmp_path).unfinished) == ([], None)


@pytest.mark.parametrize("tail", [b"", b'{"t_us": 7, "se', b"\0" * 100, b"\r\n"])
def test_an_interrupted_game_goes_on_in_the_same_journal_past_a_torn_line(tmp_path, tail):
    journalled(tmp_path, IGNORED)
    [path] = journals(tmp_path)
    path.write_bytes(path.read_bytes() + tail)
    journal = DiskJournal(tmp_path)
    assert (journal.unfinished.presses, bool(journal.warning)) == ((IGNORED,), bool(tail.strip()))
    journal.write(LAST)
    journal.close()
    assert (read_record(path).presses, read_record(path).warning) == ((IGNORED, LAST), None)


def test_an_interrupted_game_that_is_not_taken_up_is_abandoned(tmp_path):
    journalled(tmp_path, IGNORED)
    journalled(tmp_path, LAST, scored=True)
    assert read_record(journals(tmp_path)[0]).is_abandoned
    assert files(reopened(tmp_path)) == ["000002-abc.jsonl"]


def test_a_ruined_journal_is_left_alone_with_a_warning(tmp_path):
    journalled(tmp_path, IGNORED)
    [path] = journals(tmp_path)
    path.write_bytes(ruin := Random(0).randbytes(99))
    assert "missing or damaged" in reopened(tmp_path).warning
    assert path.read_bytes() == ruin


@pytest.mark.parametrize("number", [errno.ENOSPC, errno.EROFS])
def test_a_failing_disk_is_named_and_the_game_is_still_offered_and_saved_later(tmp_path, monkeypatch, number):
    def fail(*_):
        raise OSError(number, os.strerror(number))

    journal = DiskJournal(tmp_path)
    with monkeypatch.context() as patch:
        patch.setattr(os, "open", fail)
        journal.begin(HEADER)
        journal.write(LAST)
        journal.end(scored=True)
        [game] = eventually(lambda: offered(journal))
        assert os.strerror(number) in journal.fault
        assert parse_record(game.record, "").presses == (LAST,)
    journal.close()
    assert (journal.fault, read_record(journals(tmp_path)[0]).presses) == (None, (LAST,))


def test_a_journal_that_is_removed_in_play_is_written_again_whole(tmp_path):
    journal = DiskJournal(tmp_path)
    journal.begin(HEADER)
    eventually(lambda: [path for path in journals(tmp_path) if path.stat().st_size])[0].unlink()
    journal.write(LAST)
    journal.close()
    assert read_record(journals(tmp_path)[0]).presses == (LAST,)


def test_a_slow_sync_does_not_hold_up_the_writing(tmp_path, monkeypatch):
    done = threading.Event()
    journal = DiskJournal(tmp_path)
    monkeypatch.setattr(os, "fsync", lambda _: done.wait())
    journal.begin(HEADER)
    for lines, press in enumerate((IGNORED, LAST), 2):
        journal.write(press)
        assert eventually(lambda n=lines: [p for p in journals(tmp_path) if p.read_text().count("\n") == n])
    done.set()
    journal.close()


def test_two_tables_cannot_share_a_folder(tmp_path):
    journal = DiskJournal(tmp_path)
    with pytest.raises(RatscrewError, match="Another table is using"):
        DiskJournal(tmp_path)
    journal.close()


def test_a_game_that_is_signed_later_is_saved_and_offered_again(tmp_path):
    journal, named = DiskJournal(tmp_path), Mark(9, named=1, name="ANN")
    journal.begin(HEADER)
    journal.write(LAST)
    journal.end(scored=True)
    cursor, name = eventually(lambda: journal.outbox.end), "000001-abc.jsonl"
    journal.sign(named)
    journal.begin(HEADER)
    journal.write(IGNORED)
    journal.close()
    journal = reopened(tmp_path)
    assert ([game.file for game in offered(journal, cursor)], journal.unfinished.presses) == (
        [name],
        (IGNORED,),
    )
    assert read_record(tmp_path / "games" / name).marks == (named,)


@pytest.mark.parametrize(("end_us", "games"), [(END_US - 1, 0), (END_US, 1)])
def test_a_reflex_run_is_never_taken_up_again(tmp_path, end_us, games):
    journal = DiskJournal(tmp_path)
    journal.begin(Header({1: DECK}, 1, reflex=True))
    journal.write(Mark(end_us))
    journal.close()
    journal = reopened(tmp_path)
    assert (len(offered(journal)), journal.unfinished) == (games, None)
