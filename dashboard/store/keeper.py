"""The care that a running dashboard takes of its data folder: secrets, checks, backups and repairs."""

import sqlite3
import sys
from collections.abc import Callable
from contextlib import closing, suppress
from math import inf
from pathlib import Path

from dashboard.disk import kept_secret, read_secret
from dashboard.store import backup, database, keys, mishaps, nights, recovery, soundness
from dashboard.store.pool import Pool
from dashboard.store.soundness import Damaged
from engine.messages import TOKEN_FILE

LEAST_GAP_S = 60  # between routine backups
GAP_S_PER_MB = 20  # for larger scores, to spare an SD card
RETRY_S = 10  # between checks that errors ask for, and a second more for each megabyte

_MADE_ANEW = {
    TOKEN_FILE: "The tables' token was damaged, and is new. Give the new one to any second table.",
    keys.COOKIE_KEY_FILE: "The key for signing in was damaged, and is new.",
    keys.PIN_FILE: "The PIN's file was damaged, so the PIN is new.",
}


class Keeper:
    """One thread calls `tend` every second. Others may read `token` and `fault`, and call `suspect`."""

    def __init__(self, data: Path, clock: Callable[[], float]) -> None:
        self.pool = Pool(data)
        self.fault = ""
        self._data, self._clock = data, clock
        self._retry_s, self._due_s = -inf, -inf
        self._night: tuple[int, bool] | None = None  # at the latest look
        self._backed_up: int | None = None  # the revision that the latest backup has
        self._is_suspect = False
        self._untold: list[str] = []
        self.pool.give_back(recovery.prepare(data))
        self.token, self.cookie_key = self._secret(TOKEN_FILE), self._secret(keys.COOKIE_KEY_FILE)

    def suspect(self) -> None:
        """Something has failed, perhaps because the scores are damaged."""
        self._is_suspect = True

    def tend(self) -> None:
        self.pool.make_way()
        try:
            with suppress(BlockingIOError), recovery.turn(self._data, wait=False):
                self._tend_scores()
            self.tend_secrets()
            self._tell()
        except (OSError, sqlite3.Error) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            self.fault = f"The scores cannot be backed up or mended ({cause}). Check the disk."
            self.suspect()

    def tend_secrets(self) -> None:
        self.token = self._secret(TOKEN_FILE)
        self._secret(keys.COOKIE_KEY_FILE)
        if not keys.has_pin(self._data):
            self._report(keys.PIN_FILE)
            print(keys.pin_notice(keys.new_pin(self._data)), file=sys.stderr, flush=True)

    def _secret(self, name: str) -> str:
        if secret := read_secret(self._data / name):
            return secret
        self._report(name)
        return kept_secret(self._data / name)

    def _report(self, name: str) -> None:
        """One that is missing is new, or was removed so as to be made anew."""
        if (self._data / name).exists() and _MADE_ANEW[name] not in self._untold:
            self._untold.append(_MADE_ANEW[name])

    def _tell(self) -> None:
        if self._untold:
            with closing(database.connect(self._data)) as db, database.writing(db):
                for what in self._untold:
                    mishaps.note(db, what)
            self._untold = []

    def _tend_scores(self) -> None:
        database.take_in(self._data)
        try:
            if kind := self._due():
                self._check(kind)
        except Damaged as damage:
            print(f"The file of scores {damage}, and is being mended.", file=sys.stderr, flush=True)
            recovery.mend(self._data, damage)
            self.pool.make_way()
            database.take_in(self._data)
            self.fault = ""

    def _due(self) -> backup.Kind | None:
        now_s, path = self._clock(), self._data / database.FILE
        if self._is_suspect or not self._night:
            self.pool.close()  # the fault may be theirs: one that was opened on a read-only disk stays so
            return "routine" if now_s >= self._retry_s else None
        if not (path.exists() and path.stat().st_size):  # our open connections would never notice
            return "routine"
        db = self.pool.borrow()
        try:
            night, is_changed = _stage_of_night(db), database.revision(db) != self._backed_up
        finally:
            self.pool.give_back(db)
        if not path.with_name(f"{path.name}-wal").exists():
            self.pool.close()  # which saves what the removed log held
        has_moved_on, self._night = night > self._night, night
        return "night" if has_moved_on else "routine" if is_changed and now_s >= self._due_s else None

    def _check(self, kind: backup.Kind) -> None:
        """Verify the scores, and back them up if that is due."""
        self._retry_s, self._is_suspect = self._clock() + RETRY_S, False
        with soundness.scores(self._data) as db:
            size_mb = backup.size_bytes(db) / 1e6
            self._retry_s += size_mb
            soundness.verify(db)
            if not self._night:
                self._night, self._backed_up = _stage_of_night(db), _latest_backup(self._data)
            revision = database.revision(db)
            if kind == "night" or (revision != self._backed_up and self._clock() >= self._due_s):
                backup.keep(db, self._data, kind)
                gap_s = max(LEAST_GAP_S, GAP_S_PER_MB * size_mb)
                self._backed_up, self._due_s = revision, self._clock() + gap_s
        self.fault = ""


def _stage_of_night(db: database.Database) -> tuple[int, bool]:
    """It grows when a night is started, and when it is closed."""
    night = nights.tonight(db)
    return night.id, night.started


def _latest_backup(data: Path) -> int | None:
    """Its revision, if it is sound."""
    for path in backup.kept(data)[:1]:
        with suppress(Damaged), soundness.opened(path) as db:
            soundness.verify(db)
            return database.revision(db)
    return None
