"""The journal on disk, written by a thread of its own so that a slow or broken disk never holds a game up."""

from collections import deque
from dataclasses import dataclass
from pathlib import Path
from threading import Event, Thread

from engine.errors import RatscrewError
from engine.events import Press
from engine.record import Header, Mark, Record
from engine.replay import is_finished
from ratscrew.cabinet.journal_folder import JournalFolder, numbered
from ratscrew.cabinet.outbox import Outbox
from ratscrew.cabinet.syncer import Syncer
from ratscrew.files import read_record
from ratscrew.table.journal import Journal
from ratscrew.table.registrar import MOST_GAMES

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
        self.outbox = Outbox(self._folder, self._unsaved)
        self._drafts: deque[_Draft] = deque(maxlen=MAX_UNSAVED)
        self._recent: deque[_Draft] = deque(
            maxlen=MOST_GAMES + 1
        )  # the loop's, and the last is the latest game
        self._number = 0
        self._error: OSError | None = None
        self._closing = False
        self._wake = Event()
        try:
            self._open()
        except OSError as error:
            self._error = error
        self._syncer = Syncer()
        self._thread = Thread(target=self._run, name="journal", daemon=True)
        self._thread.start()

    @property
    def fault(self) -> str | None:
        if error := self._error or self._syncer.error:
            return f"Games are not being saved: {error.strerror}. Check the disk of {self._folder.data}."
        return None

    def begin(self, header: Header) -> None:
        if self._recent and self._recent[-1].scored is None:  # a game was interrupted, and is not taken up
            self.write(Mark(self.unfinished.end_us if self.unfinished else 0, abandoned=True))
            self.end(scored=False)
        super().begin(header)
        self._number += 1
        self._start(_Draft(f"{self._number:06}-{header.labels.game}.jsonl", self.text))
        self._wake.set()

    def write(self, line: Press | Mark) -> None:
        super().write(line)
        self._wake.set()

    def end(self, scored: bool) -> None:
        self._recent[-1].scored = scored
        self._wake.set()

    def amend(self, text: bytearray, mark: Mark) -> None:
        """The game is saved and sent again."""
        super().amend(text, mark)
        self._drafts.extend([_Draft(old.name, text, scored=True) for old in self._recent if old.text is text])
        self._wake.set()

    def close(self) -> None:
        self._closing = True
        self._wake.set()
        self._thread.join(timeout=10)
        self._syncer.close()
        self._folder.unlock()

    def _start(self, draft: _Draft) -> None:
        self._recent.append(draft)
        self._drafts.append(draft)

    def _unsaved(self, name: str) -> bytes | None:
        return next((bytes(draft.text) for draft in self._drafts.copy() if draft.name == name), None)

    def _open(self) -> None:
        """Only the newest journal can be in play, so a start reads one file however many there are."""
        self._folder.lock()
        self.outbox.names.extend(name for _, name in numbered(self._folder.pending))
        if journals := numbered(self._folder.games):
            self._number, newest = journals[-1]
            try:
                self._take_up(newest)
            except RatscrewError as error:
                self.warning = f"The last game cannot be resumed, and its journal is left as it is. {error}"
                if newest in self.outbox.names:
                    self.outbox.remove(newest)

    def _take_up(self, name: str) -> None:
        record = read_record(self._folder.games / name)
        self.last_first, self.warning = record.header.first, record.warning
        if name not in self.outbox.names:
            return
        finished = is_finished(record)
        if record.is_abandoned or (record.header.reflex and not finished):  # a run cannot be taken up
            self.outbox.remove(name)
        elif not finished:
            self.outbox.names.remove(name)  # its marker stays
            self.unfinished = record
            text = self.outbox.read(name)
            whole = text[: text.rindex(b"}") + 1]
            self.text = bytearray(whole + b"\n")
            self._start(_Draft(name, self.text, saved=len(whole)))

    def _run(self) -> None:
        while True:
            self._wake.wait(RETRY_S if self._error else None)
            self._wake.clear()
            closing = self._closing
            for draft in self._drafts.copy():
                self._save(draft)
            if closing:
                return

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
            if scored is False:
                self._folder.unmark(draft.name)
            if scored is not None and draft in self._drafts:
                self._drafts.remove(draft)
            self._error = None
        except OSError as error:
            self._error = error
        if scored and not draft.offered:
            draft.offered = True
            self.outbox.add(draft.name)
