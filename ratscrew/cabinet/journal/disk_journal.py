"""The journal on disk, written by a thread of its own so that a slow or broken disk never holds a game up."""

from collections import deque
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from threading import Event

from engine.errors import RatscrewError
from engine.events import Press
from engine.record import MAX_BYTES, Header, Mark, Record, parse_record, untorn
from engine.replay import is_finished
from engine.wording import counted
from ratscrew.cabinet.journal.folder import JournalFolder, Syncer, number_of
from ratscrew.cabinet.journal.outbox import Outbox
from ratscrew.cabinet.threads import start_thread
from ratscrew.files import read_file
from ratscrew.table.game.journal import Journal

RETRY_S = 2
MAX_UNSAVED = 300  # games kept in memory while the disk fails


@dataclass(eq=False)
class _Draft:
    """A game not yet whole on disk. The loop sets `text` and `scored`, and the journal's thread the rest."""

    name: str
    text: bytearray
    saved: int = 0  # bytes
    scored: bool | None = None  # None while the game lasts
    offered: bool = False  # to the dashboard


class DiskJournal(Journal):
    def __init__(self, data: Path) -> None:
        super().__init__()
        self.warning: str | None = None
        self.last_first = 0
        self.unfinished: Record | None = None
        self._folder = JournalFolder(data)
        self._drafts: deque[_Draft] = deque(maxlen=MAX_UNSAVED)
        self._latest = _Draft("", self.text, scored=False)  # the loop's
        self._error: OSError | None = None
        self._closing = False
        self._wake = Event()
        names: list[str] = []
        try:
            self._folder.lock()
            names = self._folder.names()
            # Only the newest journal can be in play, so a start reads one file however many there are.
            if names and not self._take_up(names[-1]):
                names.pop()
        except OSError as error:
            self._error = error
        self.outbox = Outbox(self._folder, names, self._texts)
        self._number = max([self.outbox.deliveries.last, *map(number_of, (*names[-1:], *self._texts()))])
        self._syncer = Syncer()
        self._thread = start_thread("journal", self._run)

    @property
    def fault(self) -> str | None:
        if error := self._error or self._syncer.error:
            return f"Games are not being saved: {error.strerror}. Check the disk of {self._folder.data}."
        return None

    @property
    def loss(self) -> str | None:
        """Once it is closed: the finished games that neither the disk nor a dashboard has."""
        unsaved = {draft.name for draft in self._drafts if draft.scored}
        if self.fault and (
            lost := [name for name in unsaved if number_of(name) > self.outbox.deliveries.last]
        ):
            return f"The table has stopped, and lost {counted(len(lost), 'finished game')}. {self.fault}"
        return None

    def begin(self, header: Header) -> None:
        if self._latest.scored is None:  # a game was interrupted, and is not taken up
            self._abandon_unfinished()
        super().begin(header)
        self._number += 1
        self._start(_Draft(f"{self._number:06}-{header.labels.game}.jsonl", self.text))
        self._wake.set()

    def write(self, line: Press | Mark) -> None:
        super().write(line)
        self._wake.set()

    def end(self, scored: bool) -> None:
        super().end(scored)
        self._latest.scored = scored
        self._wake.set()

    def sign(self, mark: Mark) -> None:
        """The game is saved and sent again."""
        super().sign(mark)
        self._start(_Draft(self._latest.name, self.text, scored=True))
        self._wake.set()

    def close(self) -> None:
        self._closing = True
        self._wake.set()
        self._thread.join(timeout=10)
        self._syncer.close()
        self._folder.unlock()

    def _start(self, draft: _Draft) -> None:
        self._latest = draft
        self._drafts.append(draft)

    def _texts(self) -> dict[str, bytearray]:
        return {draft.name: draft.text for draft in self._drafts.copy()}

    def _take_up(self, name: str) -> bool:
        """Returns whether the game is over. One that cannot be read is, so that the operator hears of it."""
        path, is_over = self._folder.games / name, name == self._folder.finished
        text = b""
        try:
            text = read_file(path, MAX_BYTES, str(path))
            record = parse_record(text, str(path))
            is_over = is_over or record.is_abandoned or is_finished(record)
        except RatscrewError:
            if not is_over and _is_torn_deal(path, text):
                path.unlink()
                return False
            self.warning = f"{path}: the last game's journal is missing or damaged."
            return True
        self.last_first, self.warning = record.header.first, record.warning
        if is_over:
            return True
        whole = untorn(text).rstrip()
        self.text = bytearray(whole + b"\n")
        self._start(_Draft(name, self.text, saved=len(whole)))
        self.unfinished = record
        if record.header.reflex:  # a pause would give time to think
            self._abandon_unfinished()
        return False

    def _abandon_unfinished(self) -> None:
        end_us = self.unfinished.end_us if self.unfinished else 0
        self.write(Mark(end_us, abandoned=True, reason="The table was restarted."))
        self._latest.scored = False  # not by `end`, since this table never played it
        self._wake.set()
        self.unfinished = None

    def _run(self) -> None:
        while True:
            self._wake.clear()
            closing = self._closing
            for draft in self._drafts.copy():
                self._save(draft)
            if closing:
                return
            self._wake.wait(RETRY_S if self._error else None)

    def _save(self, draft: _Draft) -> None:
        scored = draft.scored  # read before the text, so that a game which has ended is saved whole
        try:
            if len(draft.text) > draft.saved:
                if not (self._folder.games / draft.name).exists():  # somebody may have cleared the folder
                    draft.saved = 0
                fresh = draft.text[draft.saved :]
                for path in self._folder.write(draft.name, draft.saved, fresh):
                    self._syncer.sync(path)
                draft.saved += len(fresh)
            if scored is not None and draft in self._drafts:
                self._drafts.remove(draft)
            self._error = None
        except OSError as error:
            self._error = error
        if scored is not None and not draft.offered:
            draft.offered = True
            self.outbox.add(draft.name, len(draft.text), scored)
            if scored:
                self._syncer.then(partial(self._folder.note_finished, draft.name))


def _is_torn_deal(path: Path, text: bytes) -> bool:
    """The power went before the header was on the disk, so there was no game."""
    written = text.rstrip(b"\0")
    is_start = written[:1] in (b"", b"{") and b"\n" not in written
    return is_start and len(text) == path.stat().st_size
