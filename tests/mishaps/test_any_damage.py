"""Each file of a used data folder is damaged in each way, and a real table is started on it."""

import shutil
import sqlite3
from contextlib import closing, suppress
from random import Random

import pytest

from bench.footprint import free_port
from dashboard.store import backup, database, keys, soundness
from engine.errors import RatscrewError
from engine.replay import is_finished
from ratscrew.files import read_record
from tests.mishaps.real import finish_a_game, table_on
from tests.ratscrew.running import eventually, games_counted, journals, run, write_deal
from tests.released.conftest import get

pytestmark = pytest.mark.slow

FILES = {
    "a game in the backup": "games/000001-*",
    "a game since the backup": "games/000002-*",
    "a game that is owed": "games/000003-*",
    "the game in play": "games/000004-*",
    "the marker of the game that is owed": "pending/000003-*",
    "the marker of the game in play": "pending/000004-*",
    "the older backup": "backups/000001-*",
    "the newer backup": "backups/000002-*",
    **{name: name for name in ("scores.db", "scores.db-wal", "scores.db-shm", "scores.count")},
    **{
        name: name
        for name in ("table-token", "table-id", "cookie-key", "operator-pin", "spare-key", "sessions")
    },
}
WAYS = {
    "emptied": lambda text, at: b"",
    "cut short": lambda text, at: text[:at],
    "a NUL block": lambda text, at: (text[:at] + bytes(len(text) // 8) + text[at + len(text) // 8 :])[
        : len(text)
    ],
    "a NUL tail": lambda text, at: text[:at].ljust(len(text), b"\0"),
    "missing": None,
}
# A marker is empty, so it can only go missing.
CASES = [(file, way) for file in FILES for way in WAYS if way == "missing" or "marker" not in file]


@pytest.fixture(scope="module")
def used(tmp_path_factory):
    folder = tmp_path_factory.mktemp("used")
    data, port = folder / "data", free_port()
    for games in (1, 2):
        with table_on(data, port) as table:
            eventually(lambda n=games: len(backup.kept(data)) == n)
            finish_a_game(table)
            eventually(lambda n=games: games_counted(port) == n and not any((data / "pending").iterdir()))
    deal = write_deal(folder, {1: "2H", 2: "3H"})
    alone = ("play", "--input", "stdin", "--headless", "--no-dashboard", "--data", data, "--deal")
    run(*alone, deal, input="flip 1\n")
    run(*alone, write_deal(folder, {1: "2H 4H", 2: "3H 5H"}), input="flip 1\n")
    keys.new_spare_key(data)
    keys.open_session(data)
    assert {path for path in data.rglob("*") if path.is_file()} == {
        next(data.glob(p)) for p in FILES.values()
    }
    return data


def finished_games(data):
    for path in journals(data):
        with suppress(RatscrewError):
            if is_finished(record := read_record(path)):
                yield record.header.labels.game


def stored_games(data):
    """None while the scores are not sound. The connection keeps them from being replaced meanwhile."""
    with (
        suppress(soundness.Damaged, sqlite3.DatabaseError),
        closing(database.connect(data)),
        soundness.opened(data / database.FILE) as db,
    ):
        soundness.verify(db)
        return [uid for [uid] in db.execute("SELECT uid FROM games")]
    return []


@pytest.mark.parametrize(("file", "way"), CASES)
def test_the_table_plays_the_dashboard_serves_and_each_whole_game_is_stored_once(used, tmp_path, file, way):
    data, port = shutil.copytree(used, tmp_path / "data"), free_port()
    [path] = data.glob(FILES[file])
    text = path.read_bytes()
    if spoil := WAYS[way]:
        path.write_bytes(spoil(text, Random(f"{file} {way}").randrange(1, len(text) - 1)))
    else:
        path.unlink()
    whole = set(finished_games(data))
    assert len(whole) >= 2
    with table_on(data, port) as table:
        whole.add(finish_a_game(table))
        eventually(lambda: games_counted(port) >= len(whole))
        stored = eventually(lambda: whole <= set(stored := stored_games(data)) and stored)
        assert len(stored) == len(set(stored)) == games_counted(port)
        for page in ("/", "/operator", *(f"/games/{number}" for number in range(1, len(stored) + 1))):
            assert get(port, page).status == 200
