"""Each file of a used data folder is damaged, and a real table is started on it."""

import shutil
from contextlib import suppress
from random import Random

import pytest

from bench.footprint import free_port
from dashboard.store import database, keys
from engine.errors import RatscrewError
from engine.replay import is_finished
from ratscrew.files import read_record
from tests.mishaps.real import finish_a_game, table_on
from tests.ratscrew.running import eventually, games_counted, journals, run, write_deal
from tests.released.conftest import all_games, get

pytestmark = pytest.mark.slow

FILES = {
    "a game that was sent": "games/000001-*",
    "a game that is owed": "games/000002-*",
    "the game in play": "games/000003-*",
    **{name + suffix: name + suffix for name in database.FILES for suffix in ("", "-wal", "-shm")},
    **{name: name for name in ("last-game", "delivered.json", "table-token")},
    **{name: name for name in ("cookie-key", "operator-pin", "spare-key", "sessions")},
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
# test_twins.py tries far more, with no process. Here each file gets two of the ways.
CASES = [(file, way) for file in FILES for way in Random(file).sample(list(WAYS), 2)]


@pytest.fixture(scope="module")
def used(tmp_path_factory):
    folder = tmp_path_factory.mktemp("used")
    data, port = folder / "data", free_port()
    with table_on(data, port) as table:
        finish_a_game(table)
        eventually(lambda: (data / "delivered.json").exists())
        eventually(lambda: (data / "last-game").read_text().strip())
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
    assert whole
    with table_on(data, port) as table:
        whole.add(finish_a_game(table))
        eventually(lambda: games_counted(port) >= len(whole))
        stored = eventually(
            lambda: whole <= set(stored := [game["id"] for game in all_games(port)]) and stored
        )
        assert len(stored) == len(set(stored)) == games_counted(port)
        for page in ("/", "/operator", *(f"/games/{number}" for number in range(1, len(stored) + 1))):
            assert get(port, page).status == 200
