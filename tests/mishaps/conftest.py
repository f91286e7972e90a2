"""A dashboard and its tables, with their real files and messages, on a virtual clock and with no socket."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from click.testing import CliRunner

from dashboard.store import database
from dashboard.store.disk import read_secret
from dashboard.web.app import create_app
from engine.cards import SEATS
from engine.contracts.messages import TOKEN_FILE
from engine.contracts.scene import Scene
from engine.events import Press
from engine.record import Header, Labels, Record
from ratscrew.cabinet.journal.disk_journal import DiskJournal
from ratscrew.cabinet.link import dashboard_link
from ratscrew.cabinet.link.client import OtherDashboard
from ratscrew.cli import main
from ratscrew.headless.rehearsal import play_match
from tests.dashboard.conftest import Bar
from tests.ratscrew.conftest import own_folders  # noqa: F401
from tests.ratscrew.running import eventually

HANDS = {1: ("5H", "9C"), 2: ("5S",)}
PRESSES = (Press(1, 1, "flip"), Press(2, 2, "flip"), Press(300_002, 1, "slap"))
URL = "http://127.0.0.1:1"


class Venue(Bar):
    def __init__(self, data):
        super().__init__(data)
        self.impostor = None  # what answers in the dashboard's place

    def tend(self):
        """As the dashboard's process and its parent do between them."""
        self.upkeep.tend()
        if self.upkeep.must_restart:
            self.restart()

    def cut_power(self):
        """Leave the files as they are now, with the logs not yet folded into the databases."""
        files = {path: path.read_bytes() for path in self.data.glob("scores*")}
        self.upkeep.close()
        for path, content in files.items():
            path.write_bytes(content)

    def restart(self):
        self.upkeep.close()
        self.app = create_app(self.data, clock=lambda: self.now_s)
        self.guest, self.operator = self.app.test_client(), self.app.test_client()
        self.sign_in(self.operator, self.pin)

    def back_up(self, path):
        path.write_bytes(self.operator.get("/operator/backup").data)
        return path

    def restore(self, file):
        """With the command, while the dashboard runs."""
        with ThreadPoolExecutor() as pool:
            done = pool.submit(
                CliRunner().invoke, main, ["dashboard", "--data", self.data, "--restore", file]
            )
            eventually(lambda: self.tend() or done.done())
        self.tend()
        return done.result()

    def post(self, dashboard, route, body):
        if answer := self.impostor and self.impostor(route, body):
            return answer
        answer = self.guest.post(route, data=body, headers={"Authorization": f"Bearer {dashboard.token}"})
        return answer.status_code, answer.data

    @property
    def stored(self):
        with closing(database.connect(self.data)) as db:
            return [uid for [uid] in db.execute("SELECT uid FROM games ORDER BY id")]

    @property
    def health(self):
        return self.words("/operator/health")


class Cabinet:
    """A table's journal and uplink. Whole games are written straight into the journal."""

    def __init__(self, venue, data, name="Table 2", is_own=False):
        self.venue, self.data, self._name, self.is_own = venue, data, name, is_own
        self.journal = None
        self.restart()

    def restart(self):
        if self.journal:
            self.journal.close()
        dashboard = OtherDashboard(URL, read_secret(self.venue.data / TOKEN_FILE), self.is_own)
        self.journal = DiskJournal(self.data)
        identity = dashboard_link.identity(self.data)
        self.uplink = dashboard_link.DashboardLink(
            dashboard, self._name, identity, self.journal.outbox, lambda: self.venue.now_s
        )
        self.uplink._post = lambda route, body: self.venue.post(dashboard, route, body)
        self.uplink.show(Scene("attract", SEATS), "", "", "")

    def play(self, *games):
        for game in games:
            self.write(Record(Header(HANDS, 1, labels=Labels(game=game)), PRESSES))

    def play_match(self):
        self.write(play_match(self.exchange().match, self.venue.random))
        self.exchange()

    def write(self, record):
        self.journal.begin(record.header)
        for line in sorted((*record.presses, *record.marks), key=lambda line: line.t_us):
            self.journal.write(line)
        self.journal.end(scored=not record.is_abandoned)
        self.wait_for_the_disk()

    def wait_for_the_disk(self):
        drafts = [*self.journal._drafts.copy(), self.journal._latest]
        eventually(lambda: all(draft.offered for draft in drafts if draft.name and draft.scored is not None))

    def exchange(self, after_s=1):
        """Twice, so that the dashboard also hears how the first went."""
        for _ in range(2):
            self.venue.now_s += after_s
            self.uplink.exchange()
        return self.uplink.orders

    def path(self, game):
        [path] = (self.data / "games").glob(f"*-{game}.jsonl")
        return path

    @property
    def waiting(self):
        return self.journal.outbox.count_after(self.uplink.orders.cursor if self.uplink.orders else "")


@pytest.fixture
def venue(tmp_path):
    return Venue(tmp_path / "data")


@pytest.fixture
def join(venue, tmp_path):
    cabinets = []

    def join(folder, at=venue, **options):
        cabinets.append(Cabinet(at, tmp_path / folder, **options))
        return cabinets[-1]

    yield join
    for cabinet in cabinets:
        cabinet.journal.close()


@pytest.fixture
def table(join):
    return join("table")
