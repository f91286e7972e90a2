"""Whether all is well: the tables, their games, the disk, the backups and the faults."""

import shutil
from datetime import datetime

from msgspec import Struct

from dashboard.store import backup, journals, mishaps
from dashboard.store.mishaps import Mishap
from dashboard.web.state import app_state
from engine.messages import Live, Stuck
from engine.wording import counted

LOW_BYTES = 200_000_000
MOST_MISHAPS = 10
MISSED_S = 3600  # a table that has been silent for longer is taken to be switched off


class Health(Struct, frozen=True):
    tables: dict[str, Live]
    silent: dict[str, tuple[Live, float]]  # with the seconds since each was heard
    stuck: list[tuple[str, Stuck]]  # with the table's name
    free_bytes: int
    backups: list[str]  # when each was taken, newest first
    faults: list[str]
    mishaps: list[Mishap]
    set_aside: list[str]  # the names of the old files of scores

    @property
    def is_disk_low(self) -> bool:
        return self.free_bytes < LOW_BYTES

    @property
    def worries(self) -> list[str]:
        """A few words for each thing that the operator should look at."""
        unseen = sum(not mishap.seen for mishap in self.mishaps)
        missed = [name for name, (live, age_s) in self.silent.items() if age_s < MISSED_S or live.waiting]
        found = {
            f"{counted(unseen, 'repair')} to read about": unseen,
            f"{counted(len(self.stuck), 'game')} that cannot be scored": self.stuck,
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
    tables = state.tables.live()
    stuck = [(name, game) for name, table in tables.items() for game in table.stuck]
    return Health(
        tables,
        state.tables.silent(),
        [(name, each) for name, each in stuck if not journals.given_up(db, [each.game])],
        shutil.disk_usage(state.data).free,
        [datetime.fromtimestamp(taken_s).isoformat() for taken_s in backup.times_s(state.data)],
        [*filter(None, [state.keeper.fault]), *state.faults.recent()],
        mishaps.latest(db, MOST_MISHAPS),
        [path.name for path in state.data.glob("*-*.db")],
    )
