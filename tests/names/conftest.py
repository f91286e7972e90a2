"""A whole pub on a virtual clock: a real table, its journal and uplink, a dashboard, and phones."""

import html
import re
from string import ascii_uppercase

import pytest

from engine.rules import Rules
from tests.dashboard.conftest import bar  # noqa: F401
from tests.mishaps.conftest import Cabinet, Venue
from tests.ratscrew.conftest import own_folders  # noqa: F401
from tests.ratscrew.table.bench import Bench, play_run

SHORT = Rules(patterns=("double", "sandwich", "tens", "jack"), flip_limit=60)


def enter_initials(bench, seat, letters):
    """From the invitation, up to the question whether to sign."""
    bench.hold_both(seat)
    for letter in letters:
        for _ in range(ascii_uppercase.index(letter) + 1):
            bench.press("flip", seat)
        bench.press("slap", seat)
    if len(letters) < 3:
        bench.press("slap", seat)


class Pub:
    def __init__(self, folder, rules=SHORT):
        self.venue, self.rules, self.bench = Venue(folder / "data"), rules, None
        self.cabinet = Cabinet(self.venue, folder / "table")
        self.is_linked = True
        self._switch_on()

    def __getattr__(self, name):
        return getattr(self.bench, name)

    def restart_table(self):
        self.cabinet.restart()
        self._switch_on()

    def _switch_on(self):
        seed, journal = self.venue.random.randrange(1000), self.cabinet.journal
        self.bench = Bench(False, self.rules, seed=seed, takes_names=True, journal=journal)
        self._synced_us = 0
        if journal.unfinished:
            self.table.resume(journal.unfinished, has_dashboard=True)
        self.sync()

    def sync(self):
        """Until each has heard all that the other has to say."""
        table, uplink = self.table, self.cabinet.uplink
        self.venue.now_s += (self.now_us - self._synced_us) / 1e6
        self._synced_us = self.now_us
        for _ in range(2 * self.is_linked):
            self.cabinet.wait_for_the_disk()
            uplink.show(
                self.scene, table.mode.match, table.context.journal.game, table.context.dashboard.played_match
            )
            uplink._sent = None
            uplink.exchange()
            table.context.dashboard.orders = uplink.orders
            self.wait(0.001)

    def play(self, *seats, slap_s=0.3):
        """A game in which the first of these takes every race, up to its result."""
        if self.phase != "game":
            self.press("flip", seats[0])
        while self.phase == "game":
            self.play_a_moment(*seats, pause_s=slap_s)
        self.wait(3)
        self.sync()
        self.wait(0.5)

    def play_reflex(self, seat, slap_s):
        while self.phase == "lobby" and self.scene.title != "reflex":
            self.hold("flip", seat, 0.8)
        self.press("flip", seat)
        play_run(self.bench, seat, round(slap_s * 1e6))
        self.sync()

    def send(self, name, seat, sign=False, phone=1):
        """As a phone does, with the button that its page has. Returns the answer."""
        self.sync()
        place = f"{seat} Table 2"
        fields = {"sign": f"{self.table.context.journal.game} {place}"} if sign else {"seat": place}
        address = {"REMOTE_ADDR": f"127.0.1.{phone}"}
        answer = self.venue.guest.post("/offers", data={"name": name, **fields}, environ_base=address)
        self.sync()
        return answer

    def give(self, name, seat, sign=False):
        answer = self.send(name, seat, sign)
        self.hold_both(seat)
        self.sync()
        return answer

    def told(self, answer):
        """The headline that the phone has now."""
        page = self.venue.guest.get(answer.location).text if answer.location else answer.text
        return html.unescape(re.search("<h1>(.*)</h1>", page)[1])

    def host(self, path, **fields):
        assert self.venue.do(path, **fields).status_code == 303
        self.sync()

    def player(self, name):
        return re.search(rf'value="(\d+)">{name}<', self.venue.operator.get("/operator/office").text)[1]

    @property
    def games(self):
        """Each stored game's names by seat, oldest first."""
        listed = self.venue.guest.get("/api/games").json["games"][::-1]
        return [{each["seat"]: each["name"] for each in game["seats"] if each["player"]} for game in listed]

    @property
    def names(self):
        return {seat: player.name for seat, player in self.scene.players.items() if player.name}


@pytest.fixture
def pub(tmp_path):
    pub = Pub(tmp_path)
    yield pub
    pub.cabinet.journal.close()
