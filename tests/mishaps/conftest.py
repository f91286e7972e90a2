"""A dashboard and its tables, with their real files and messages, on a virtual clock and with no socket."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from click.testing import CliRunner

from dashboard.disk import read_secret
from dashboard.store import database
from dashboard.web.app import create_app
from engine.cards import SEATS
from engine.events import Press
from engine.messages import TOKEN_FILE
from engine.record import Header, Labels, Record
from hardware.scene import Scene
from ratscrew.cabinet import uplink
from ratscrew.cabinet.dashboard_client import OtherDashboard
from ratscrew.cabinet.disk_journal import DiskJournal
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
        self.tend()

    @property
    def keeper(self):
        return self.app.extensions["state"].keeper

    def tend(self, after_s=0):
        self.now_s += after_s
        self.keeper.tend()

    def cut_power(self):
        """Leave the files as they are now, with the log not yet folded into the database."""
        files = {path: path.read_bytes() for path in self.data.glob(f"{database.FILE}*")}
        self.keeper.pool.close()
        for path, content in files.items():
            path.write_bytes(content)

    def restart(self):
        self.keeper.pool.close()
        self.app = create_app(self.data, clock=lambda: self.now_s)
        self.guest, self.operator = self.app.test_client(), self.app.test_client()
        self.tend()
        self.sign_in(self.operator, self.pin)

    def restore(self, file):
        """With the command, while the dashboard runs."""
        with ThreadPoolExecutor() as pool:
            done = pool.submit(
                CliRunner().invoke, main, ["dashboard", "--data", self.data, "--restore", file]
            )
            eventually(lambda: self.keeper.pool.make_way() or done.done())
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

    def __init__(self, venue, data, name="Table 2", url=URL, token=""):
        self.venue, self.data, self._name, self.url, self._token = venue, data, name, url, token
        self.journal = None
        self.restart()

    def restart(self):
        if self.journal:
            self.journal.close()
        dashboard = OtherDashboard(self.url, self._token or read_secret(self.venue.data / TOKEN_FILE))
        self.journal = DiskJournal(self.data, dashboard.label)
        identity = uplink.identity(self.data)
        self.uplink = uplink.Uplink(
            dashboard, self._name, identity, self.journal.outbox, lambda: self.venue.now_s
        )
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
        eventually(
            lambda: (
                not self.journal._drafts
                and (self.journal._recent[-1].offered or not self.journal._recent[-1].scored)
            )
        )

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
    def owed(self):
        return sorted(path.stem.partition("-")[2] for path in (self.data / "pending").iterdir())


@pytest.fixture
def venue(tmp_path, monkeypatch):
    venue = Venue(tmp_path / "data")
    monkeypatch.setattr(uplink, "post", venue.post)
    return venue


@pytest.fixture
def join(venue, tmp_path):
    cabinets = []

    def join(folder, **options):
        cabinets.append(Cabinet(venue, tmp_path / folder, **options))
        return cabinets[-1]

    yield join
    for cabinet in cabinets:
        cabinet.journal.close()


@pytest.fixture
def table(join):
    return join("table")
