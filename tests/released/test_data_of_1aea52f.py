"""All that release 1aea52f stored opens whole. `1aea52f/README.md` says what is in there.

Its fastest slaps are counted again, and its `tournament` preset plays `match`: see CHANGELOG.md.
"""

import json
import re
import shutil
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path

import pytest

from bench.footprint import free_port
from tests.ratscrew.running import Running, eventually, journals, run
from tests.released.conftest import TYPED, all_games, answer_to, dashboard, get, scores, within, words_on

STORED = Path(__file__).with_name("1aea52f")
EXPECTED = json.loads((STORED / "expected.json").read_text("utf-8"))
DATA, SENT = EXPECTED["data"], EXPECTED["once_sent"]
OPEN_NIGHTS = ("open-knockout.db", "open-stays.db")
LADDERS = ("reflex_scores", "most_wins", "longest_streaks")
GONE = ("Hugo", "Rita", "Benny", "DVE", "Jo")  # hidden, removed, merged twice, and renamed


def copy_of_data(folder):
    return shutil.copytree(STORED / "data", folder / "data")


def restore(data, backup):
    result = run("dashboard", "--data", data, "--restore", shutil.copy(STORED / backup, data.parent))
    assert result.returncode == 0, result.stderr
    return data


@contextmanager
def table_on(data):
    """With the stored configuration, whose name for the table is the one that the open nights call."""
    port, config = free_port(), shutil.copy(STORED / "table.toml", data.parent / "stored.toml")
    with Running(*TYPED, "--config", config, "--data", data, "--port", port) as table:
        eventually(lambda: scores(port))
        yield table, port


@pytest.fixture(scope="module")
def port(tmp_path_factory):
    with dashboard(copy_of_data(tmp_path_factory.mktemp("bar"))) as port:
        yield port


@pytest.fixture(scope="module", params=["data", "backup.db", *OPEN_NIGHTS])
def opened(request, tmp_path_factory):
    """The port of a dashboard on the folder or on a restored backup, and what the release answered."""
    if request.param == "data":
        yield request.getfixturevalue("port"), DATA
    else:
        with dashboard(restore(tmp_path_factory.mktemp("bar") / "new", request.param)) as port:
            yield port, EXPECTED[request.param]


def digest(items, *keys):
    return sha256(json.dumps([[item[key] for key in keys] for item in items]).encode()).hexdigest()[:16]


def gist(replayed):
    if "score" in replayed:
        return {
            "score": replayed["score"],
            "verdicts": digest(replayed["slaps"], "t_us", "pattern", "points"),
        }
    return {
        "winner": replayed["winner"],
        "places": replayed["places"],
        "hands": {seat: " ".join(hand) for seat, hand in replayed["hands"].items()},
        "pile": " ".join(replayed["pile"]),
        "verdicts": digest(replayed["presses"], "t_us", "seat", "button", "verdict"),
        "cards": digest(replayed["cards"], "t_us", "seat", "card"),
    }


def gists(paths):
    result = run("replay", "--json", *paths)
    assert (result.returncode, result.stderr) == (0, "")
    return [gist(json.loads(line)) for line in result.stdout.splitlines()]


def lacking(page, phrases):
    """The phrases that the page does not have, whatever marks stand between their words."""

    def plain(text):
        return " ".join(["", *re.findall(r"\w+", text), ""])

    return [phrase for phrase in phrases if plain(phrase) not in plain(page)]


def check_night(port, night):
    page = words_on(port, f"/nights/{night['night']}")
    lineups = [" ".join(match["names"]) for match in night["results"] + night["to_play"]]
    assert lacking(page, [night["format"], *lineups, *night["reasons"], *night["log"]]) == []
    assert re.findall(r"won by (\w+)", page) == ([night["champion"]] if night["champion"] else [])
    for rank, row in enumerate(night["standings"], 1):
        points = rf" \S+ {row['points']}" if "points" in row else ""  # after the share of the cards
        assert re.search(rf" {rank} {row['name']}( [a-z]+)? {row['games']} {row['wins']}{points}\b", page)
    if not night["closed"]:
        for path in ("/", "/tv"):
            assert lacking(words_on(port, path), [" ".join(night["to_play"][0]["names"])]) == []


def sit_down(table):
    """For the match that is called. Returns its players, in the order of their seats."""
    table.expect("phase", phase="call")
    names = table.expect("lineup")["names"]
    table.type(*(f"slap {seat}" for seat in names))
    table.expect("deal")
    return list(names.values())


def test_each_journal_replays_as_it_did():
    replays = EXPECTED["replays"]
    assert dict(zip(replays, gists(STORED / "data/games" / name for name in replays), strict=True)) == replays


def test_the_scores_and_the_season_are_whole(opened):
    port, expected = opened
    assert within(expected["scores"], scores(port))
    assert f"Season {expected['season']}" in words_on(port, "/leaderboard")


def test_the_games_are_whole(opened):
    port, expected = opened
    assert within(expected["games"], all_games(port))


def test_the_records_are_whole(opened):
    port, expected = opened
    assert within(
        {ladder: expected["records"][ladder] for ladder in LADDERS}, answer_to(port, "/api/records")
    )


def test_each_night_has_its_results_corrections_standings_and_its_champion_or_next_match(opened):
    port, expected = opened
    for night in expected["nights"]:
        check_night(port, night)


def test_the_dashboard_has_the_record_of_each_game_as_it_was_played(port, tmp_path):
    played = [game for game in DATA["games"] if game["record"]]
    for game in played:
        with get(port, game["record"]) as record:
            (tmp_path / game["id"]).write_bytes(record.read())
    by_id = {Path(name).stem.partition("-")[2]: replayed for name, replayed in EXPECTED["replays"].items()}
    assert gists(tmp_path / game["id"] for game in played) == [by_id[game["id"]] for game in played]


def test_each_game_and_each_player_has_a_page(port):
    for game in DATA["games"]:
        assert lacking(words_on(port, f"/games/{game['game']}"), [s["name"] for s in game["seats"]]) == []
    for player in DATA["scores"]["players"]:
        assert lacking(words_on(port, f"/players/{player['id']}"), [f"Rated {player['rating']}"]) == []


def test_names_that_were_hidden_removed_merged_or_changed_do_not_show(port):
    paths = ["/", "/tv", "/records", "/leaderboard", "/games", "/api/scores", "/api/records", "/api/games"]
    paths += [f"/nights/{night['night']}" for night in DATA["nights"]]
    paths += [f"/players/{player['id']}" for player in DATA["scores"]["players"]]
    paths += [path for game in DATA["games"] for path in (f"/games/{game['game']}", game["record"]) if path]
    shown = {path: set(GONE) & set(re.findall(r"\w+", words_on(port, path))) for path in paths}
    assert {path: names for path, names in shown.items() if names} == {}


def test_the_hidden_record_does_not_show(port):
    hidden = EXPECTED["hidden_record"]
    slaps = answer_to(port, "/api/records")["fastest_slaps"]
    assert slaps
    assert (hidden["name"], hidden["game"]) not in [(slap["name"], slap["game"]) for slap in slaps]
    [player] = [player["id"] for player in DATA["scores"]["players"] if player["name"] == hidden["name"]]
    for path in ("/records", f"/players/{player}"):
        assert not re.search(r"\b(300\.5|301)\sms", words_on(port, path))


@pytest.mark.slow
def test_the_waiting_games_are_stored_once_and_the_match_counts_for_its_night(tmp_path):
    data = copy_of_data(tmp_path)
    with table_on(data) as (_, port):
        eventually(lambda: scores(port)["games"] >= SENT["scores"]["games"])
        check_night(port, SENT["night"])
    # The old markers again, as if the power had gone before they were removed.
    shutil.copytree(STORED / "data/pending", data / "pending", dirs_exist_ok=True)
    with table_on(data) as (table, port):
        eventually(lambda: answer_to(port, "/api/live")["tables"])
        table.process.terminate()  # it sends what it owes before it stops
        table.finish()
    with dashboard(data) as port:
        assert within(SENT["games"] + DATA["games"], all_games(port))
        assert within(SENT["scores"], scores(port))


@pytest.mark.slow
def test_the_cut_game_resumes_under_the_rules_that_it_was_dealt_with(tmp_path):
    with table_on(copy_of_data(tmp_path)) as (table, port):
        assert table.expect("deal")["game"] == EXPECTED["cut_short"]
        table.expect("pause")
        [live] = eventually(lambda: answer_to(port, "/api/live")["tables"])
        assert live["names"] == {"1": "LEO", "3": "UMA"}
        assert within({"counts": {"1": 13, "3": 37}, "turn": 1, "chances": 1}, live["view"])
        table.type("slap 1", "slap 3", "flip 1")
        last_chance = table.expect("card")
        taken = {"seat": 3, "reason": "challenge", "pile": ["QD", "3H", last_chance["card"]]}
        assert within(taken | {"t_us": last_chance["t_us"]}, table.expect("take"))  # with no last look


@pytest.mark.slow
def test_after_a_restore_the_table_sends_the_games_that_came_after_the_backup(tmp_path):
    played = [game["id"] for game in SENT["games"] + DATA["games"] if game["id"]]
    with table_on(restore(copy_of_data(tmp_path), "backup.db")) as (_, port):
        eventually(lambda: all_games(port)[0]["id"] == played[0])
        assert [game["id"] for game in all_games(port) if game["id"]] == played


@pytest.mark.slow
@pytest.mark.parametrize("backup", OPEN_NIGHTS)
def test_an_open_night_goes_on_at_a_table(backup, tmp_path):
    with table_on(restore(tmp_path / "new", backup)) as (table, _):
        assert sit_down(table) == EXPECTED[backup]["nights"][-1]["to_play"][0]["names"]


@pytest.mark.slow
def test_the_configuration_gives_its_house_rule_its_seats_and_its_name(tmp_path):
    with table_on(tmp_path / "data") as (table, port):
        table.type("slap 4", "slap 1", "flip 1")
        assert list(table.expect("deal")["counts"]) == ["1", "4"]
        assert eventually(lambda: answer_to(port, "/api/live")["tables"])[0]["name"] == "Corner"
        lines = eventually(lambda: "".join(map(Path.read_text, journals(tmp_path / "data"))).splitlines())
    assert within({"title": "match", "rules": {"lockout_ms": 1000}}, json.loads(lines[0]))
