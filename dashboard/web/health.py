"""Whether all is well: the tables, their games, the disk, the backups and the faults."""

import shutil
from contextlib import suppress
from datetime import datetime
from math import ceil

from msgspec import Struct

from dashboard.store import backup, disk, incidents
from dashboard.store.incidents import Incident
from dashboard.web.state import app_state
from engine.contracts.messages import Live
from engine.wording import counted

LOW_BYTES = 200_000_000
MOST_INCIDENTS = 10
MISSED_S = 3600  # a table that has been silent for longer is taken to be switched off


class Health(Struct, frozen=True):
    tables: dict[str, Live]
    silent: dict[str, tuple[Live, float]]  # with the seconds since each was heard
    free_bytes: int
    last_backup: str  # when it was taken
    faults: list[str]
    unread: list[Incident]
    earlier: list[Incident]

    @property
    def is_disk_low(self) -> bool:
        return self.free_bytes < LOW_BYTES

    @property
    def worries(self) -> list[str]:
        """A few words for each thing that the operator should look at."""
        games = sum(incident.game is not None for incident in self.unread)
        repairs = len(self.unread) - games
        missed = [name for name, (live, age_s) in self.silent.items() if age_s < MISSED_S or live.waiting]
        found = {
            f"{counted(repairs, 'repair')} to read about": repairs,
            f"{counted(games, 'game')} that cannot be scored": games,
            counted(len(self.faults), "fault"): self.faults,
            "the disk is nearly full": self.is_disk_low,
        }
        return [
            *(words for words, is_so in found.items() if is_so),
            *(f"{name} has a fault" for name, table in self.tables.items() if table.notices),
            *(f"{name} is silent" for name in missed),
        ]


def health() -> Health:
    state, db = app_state(), app_state().db
    faults, last_backup = state.faults.recent(), ""
    if not disk.has_room(state.data, needed_bytes := state.upkeep.lacked_bytes or 0):
        needed_mb = ceil((needed_bytes + disk.SPARE_BYTES) / 1e6)
        lone = "One of the two files of scores has no room to be made again. " if not db.copy else ""
        faults.append(f"{lone}Nothing new is stored until the disk has {needed_mb} MB free.")
    with suppress(IndexError, FileNotFoundError):
        last_backup = datetime.fromtimestamp(backup.kept(state.data)[0].stat().st_mtime).isoformat()
    return Health(
        state.public_tables(),
        state.tables.silent(),
        shutil.disk_usage(state.data).free,
        last_backup,
        faults,
        incidents.latest(db, MOST_INCIDENTS, seen=False),
        incidents.latest(db, MOST_INCIDENTS, seen=True),
    )
