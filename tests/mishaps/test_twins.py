"""A night at two tables stops at a random point, and one file is damaged. It must go on as its twin does.

More cases than the few of `make test`: CASES=2000 pytest -n auto --dist load tests/mishaps/test_twins.py
"""

import os
import re
import shutil
from contextlib import ExitStack, closing
from random import Random

import pytest

from dashboard.store import checksum, database
from dashboard.tournament.formats import FORMATS
from engine.cards import SEATS
from engine.contracts.scene import Scene
from engine.record import Mark, parse_record
from ratscrew.cabinet.link import dashboard_link
from ratscrew.headless.rehearsal import play_match
from tests.dashboard.conftest import PLAN, five_races
from tests.mishaps.conftest import Cabinet, Venue

EACH_NIGHT = 10  # cases
NIGHTS = int(os.environ.get("CASES") or 40) // EACH_NIGHT
NAMES = ["Ann", "Bo", "Cy", "Di", "Ed", "Flo", "Gil", "Hal", "Ida", "Jo", "Kit", "Lu"]
FOLDERS = ("first", "second")  # the first table's is the dashboard's too
PAGE = 4096
ACTIONS = ("enter", "enter", "void", "replay")
PUBLIC = ("guest.", "api.")


@pytest.fixture(autouse=True)
def twins_are_the_same_tables(monkeypatch):
    monkeypatch.setattr(dashboard_link, "identity", lambda data: data.name)


class Night(ExitStack):
    def __init__(self, folder, now_s=0):
        super().__init__()
        self.venue = venue = Venue(folder / FOLDERS[0])
        venue.now_s, self.posted = now_s, bytearray()
        venue.impostor = lambda route, body: self.posted.extend(body)
        self.callback(venue.upkeep.close)
        self.tables = [Cabinet(venue, folder / name, name, is_own=name == FOLDERS[0]) for name in FOLDERS]
        for table in self.tables:
            self.callback(table.journal.close)

    def act(self, random):
        """Anything that a table or the host can do. Some of it is refused, as it would be."""
        venue, table, night = self.venue, random.choice(self.tables), self.venue.night
        player, other = random.sample(range(1, 9), 2)
        name, games = random.choice(NAMES), [group for group in night.groups if not group.is_bye]

        def match():
            if called := table.exchange().match:
                table.uplink.show(Scene("game", SEATS), called.id, "", "")
                table.exchange()
                table.uplink.show(Scene("attract", SEATS), "", "", "")
                table.write(play_match(called, random))

        def walk_up():
            game = five_races(
                random.randrange(200_000, 400_000), game=random.randbytes(8).hex(), walk_up=True
            )
            table.write(parse_record(game.encode(), ""))
            if random.random() < 0.7:
                table.exchange()
                table.journal.sign(Mark(25_000_000, named=1, name=name))
                table.wait_for_the_disk()

        def to_a_match():
            if games:
                group = random.choice(games)
                places = random.sample(range(1, len(group.players) + 1), len(group.players))
                fields = venue.enter(group.id, places, reason="A recount", player=group.players[0])
                path = random.choice(["result"] * 4 + ["put-back", "release", "without"])
                venue.do(f"matches/{group.id}/{path}", **fields | {"action": random.choice(ACTIONS)})

        def to_a_record():
            if buttons := re.findall(
                r'name="(hide|show)" value="(\w+ \d+ \d+ \d)"', self.page("/operator/names")
            ):
                venue.do("names/record", **dict([random.choice(buttons)]))

        def close():
            venue.do("close")
            venue.tend()
            venue.start(NAMES[:8], format=random.choice(list(FORMATS)))

        acts = {
            match: 8,
            table.exchange: 4,
            walk_up: 3,
            to_a_match: 6,
            to_a_record: 2,
            close: 0.5,
            lambda: venue.do("sign-up", name=name): 2,
            lambda: venue.do("withdraw", player=player): 1,
            lambda: venue.do("plan", **PLAN | {"rounds": 3, "format": night.plan.format}): 1,
            lambda: night.log and venue.undo(): 2,
            lambda: venue.do("rename", player=player, name=f"{name} the second"): 1,
            lambda: venue.do("merge", player=random.randint(9, 12), into=other): 1,
            lambda: venue.do("remove", player=player): 1,
            lambda: venue.do("season", season=random.randint(2, 3)): 0.5,
            lambda: venue.do("names/name", **{random.choice(["hide", "show"]): name}): 1,
            lambda: venue.do("names/switch", **{random.choice(["on", "off"]): "phones"}): 0.5,
        }
        random.choices(list(acts), list(acts.values()))[0]()

    def unsent(self):
        """The journals with a game, or a name given since, that the dashboard has not had."""
        journals = (path for table in self.tables for path in table.data.glob("games/*"))
        return {path.name for path in journals if path.read_bytes() not in self.posted}

    def page(self, path):
        return self.venue.operator.get(path).text

    def everything(self):
        """Once the tables have caught up: every public route, and the export."""
        for table in self.tables * 2:
            table.exchange()
        numbers = {"games": self.venue.scores["games"], "nights": self.venue.night.id, "players": 15}
        numbers |= {"api/games": numbers["games"], "games/from": 1}
        paths = [
            rule.rule for rule in self.venue.app.url_map.iter_rules() if rule.endpoint.startswith(PUBLIC)
        ]
        paths = [path for path in paths if "<" not in path]
        paths += [f"/{kind}/{number}" for kind, last in numbers.items() for number in range(1, last + 1)]
        shown = {path: self.venue.guest.get(path).text for path in paths}
        return shown | {"export": self.page("/operator/results.csv")}


def damage(folder, unsent, random):
    """Any file but an unsent journal, whose news is nowhere else."""
    files = sorted(path for path in folder.rglob("*") if path.is_file() and path.name not in unsent)
    path = random.choice(
        [path for path in files if path.name.startswith("scores")] if random.random() < 0.8 else files
    )
    text = bytearray(path.read_bytes())
    at, way = (
        random.randrange(len(text) or 1),
        random.choice(["deleted", "emptied", "cut", "header", "zeros"]),
    )
    if way == "header":
        at = at % 100
        text[at : at + 1] = [random.choice([0, 1, 3, random.randrange(256)])]
    elif way == "zeros":
        at -= at % PAGE
        text[at : at + PAGE] = bytes(len(text[at : at + PAGE]))
    else:
        del text[at if way == "cut" else 0 :]
    path.unlink() if way == "deleted" else path.write_bytes(text)
    return f"{path.relative_to(folder)}: {way} at {at}"


def try_a_night(folder, seed):
    random = Random(seed)
    with Night(folder / "night") as night:
        night.venue.start(NAMES[:8], format=random.choice(list(FORMATS)), rounds=2)
        for stop in range(2):
            for _ in range(random.randint(1, 20)):
                night.act(random)
            with closing(database.connect(night.venue.data)) as db:
                assert checksum.is_right(db)
            unsent = night.unsent()
            if random.random() < 0.3:  # a clean stop, which folds the logs into the databases
                night.venue.upkeep.close()
            stopped = shutil.copytree(folder / "night", folder / f"stop-{stop}")
            now_s = night.venue.now_s
            with Night(shutil.copytree(stopped, folder / f"twin-{stop}"), now_s) as twin:
                expected = twin.everything()
            for _ in range(EACH_NIGHT // 2):
                what = damage(harmed := shutil.copytree(stopped, folder / "harmed"), unsent, random)
                with Night(harmed, now_s) as mended:
                    found = mended.everything()
                differing = [path for path in expected if found.get(path) != expected[path]]
                assert not differing, f"{what}: {differing}"
                shutil.rmtree(harmed)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(NIGHTS))
def test_a_night_with_any_one_file_damaged_goes_on_as_its_twin_does(tmp_path, seed):
    try_a_night(tmp_path, seed)
    shutil.rmtree(tmp_path)


def test_that_fails_if_the_second_copy_is_not_written(tmp_path, monkeypatch):
    def connect_to_one(data):
        db = connect(data)
        with closing(db.copy):
            db.data = db.copy = None
        checksum.follow(db)
        return db

    connect = database.connect
    monkeypatch.setattr(database, "connect", connect_to_one)
    with pytest.raises(AssertionError, match=r"first/scores.*: .*/nights/"):
        for seed in range(10):
            try_a_night(tmp_path / str(seed), seed)
