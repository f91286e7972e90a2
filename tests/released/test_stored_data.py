"""Records, a configuration and a database that the release wrote, and the routes that show them."""

import json
import shutil
from urllib.error import HTTPError

import pytest

from bench.footprint import free_port
from tests.ratscrew.running import Running, eventually, journals, run
from tests.released.conftest import EXPECTED, STORED, TYPED, dashboard, get, scores, within, words_on


@pytest.fixture(scope="module")
def port(tmp_path_factory):
    with dashboard(shutil.copytree(STORED / "data", tmp_path_factory.mktemp("bar") / "data")) as port:
        yield port


def test_each_journal_replays_as_it_did():
    result = run("replay", "--json", *(STORED / "data/games" / name for name in EXPECTED["replays"]))
    assert within(list(EXPECTED["replays"].values()), list(map(json.loads, result.stdout.splitlines())))
    assert (result.returncode, result.stderr) == (0, "")


def test_the_scores_are_whole(port):
    assert within(EXPECTED["scores"], scores(port))


def test_scores_that_have_not_changed_are_answered_with_304(port):
    with get(port, "/api/scores") as first, pytest.raises(HTTPError, match="304"):
        get(port, "/api/scores", **{"If-None-Match": first.headers["ETag"]})


@pytest.mark.parametrize(
    ("path", "shown"),
    [
        ("/", EXPECTED["night_2_to_play"][0]),
        ("/tv", EXPECTED["night_2_to_play"][0]),
        ("/leaderboard", ["Player 2", "1150", "Ada", "1007"]),
        ("/games", ["Ada", "Player 2"]),
        ("/games/1", ["1st", "Race 1"]),
        ("/players/10", ["Ada", "1007"]),
        ("/nights/1", [f"won by {EXPECTED['night_1_champion']}", "Round 1", "Final"]),
        ("/nights/2", [f"{EXPECTED['night_2_left']} left", "was corrected"]),
        ("/operator", ["PIN"]),
    ],
)
def test_each_page_shows_what_was_stored(port, path, shown):
    page = words_on(port, path)
    assert [words for words in shown if words not in page] == []


@pytest.mark.slow
def test_the_waiting_game_is_stored_once_the_cut_game_resumes_and_the_night_goes_on(stored):
    port, before = free_port(), EXPECTED["scores"]["games"]
    with Running(*TYPED, "--data", stored, "--port", port) as table:
        assert table.expect("deal")["game"] == "f354768f677fc715"
        table.expect("pause")
        eventually(lambda: scores(port)["games"] == before + 1)
        table.type("slap 1", "slap 2", "flip 1", "flip 2", "flip 1")
        assert table.expect("end")["places"] == [2, 1]
        table.expect("phase", phase="call")
        table.type("slap 1", "slap 2", "slap 3")
        table.expect("deal")
        header = eventually(lambda: [line for path in journals(stored)[4:] for line in path.open()])[0]
        assert [list(json.loads(header)["names"].values())] == EXPECTED["night_2_to_play"]
        assert scores(port)["games"] == before + 2


def test_the_database_restores_as_a_backup(stored, tmp_path):
    assert run("dashboard", "--data", "new", "--restore", stored / "scores.db").returncode == 0
    with dashboard(tmp_path / "new") as port:
        assert within(EXPECTED["scores"], scores(port))


def test_the_configuration_gives_its_rules_its_seats_and_its_name(tmp_path):
    port = free_port()
    with Running(*TYPED, "--config", STORED / "table.toml", "--data", "data", "--port", port) as table:
        table.type("slap 4", "slap 1", "slap 3", "flip 1")
        assert list(table.expect("deal")["counts"]) == ["1", "3"]
        eventually(lambda: "Window" in words_on(port, "/"))
    header = json.loads(journals(tmp_path / "data")[0].read_text().splitlines()[0])
    assert within({"title": "party", "rules": {"lockout_ms": 1000, "slap_back_in": "always"}}, header)
