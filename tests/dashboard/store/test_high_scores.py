"""The house records, from the games that tables send."""

import re
import shutil
from contextlib import closing
from itertools import count, groupby
from random import Random

import pytest
from msgspec.structs import replace

from bench.year import sample_run
from dashboard.store import database, migrations
from dashboard.store.evenings import Moment
from engine.record import Labels, Mark, format_record
from engine.replay import replay_run
from tests.dashboard.conftest import Bar, five_races
from tests.released.conftest import STORED

HOUR_S = 3600
NUMBERS = count()


def game(winner="", loser="", slap_us=300_000, *marks, **labels):
    labels = {"game": f"g{next(NUMBERS)}", "walk_up": True, "names": {1: winner, 2: loser}} | labels
    return five_races(slap_us, *marks, **labels)


def listed(records, category):
    return [tuple(each.values())[:2] for each in records[category]]


def hide(bar, words, act="hide"):
    page = bar.operator.get("/operator/names").text
    key = re.search(f'value="([^"]+)" aria-label="{act.title()} {words}"', page)[1]
    assert [bar.do("names/record", **{act: key}).status_code for _ in range(2)] == [303, 303]


@pytest.mark.parametrize(
    ("record", "counts"),
    [
        (game("Ann", "", 149_999), False),
        (game("Ann", "", 150_000), True),
        (game("Ann", "", 2_999_999), True),
        (game("Ann", "", 3_000_000), False),
        (game("Ann", "", 200_000, {"t_us": 9, "doubt_us": [5, 9]}), False),
        (game("Ann", bots={1: "hard"}), False),
        (game("Ann", bots={2: "hard"}), True),
        (game(), True),
    ],
    ids=["guess", "seen", "slow", "hinted", "in doubt", "a bot's", "against a bot", "nameless"],
)
def test_which_slaps_set_a_record(bar, record, counts):
    assert not bar.send(record)
    assert len(bar.records["fastest_slaps"]) == counts


def test_a_void_game_sets_no_record(bar):
    bar.start(["Ann", "Bo"])
    bar.send(five_races(300_000, match=bar.ask().id))
    assert bar.records["fastest_slaps"]
    bar.do("matches/1/result", action="void", reason="A spilt drink")
    assert not bar.records["fastest_slaps"]


def test_a_name_given_at_the_table_gains_wins_and_never_a_rating(bar):
    bar.send(game("Ann", "Bo", walk_up=False))
    rated = bar.scores["players"]
    bar.send(game("BO", "ann"))
    bar.send(game("", "", 300_000, {"t_us": 1, "named": 1, "name": "Bo"}, walk_up=False))
    bar.send(game("Bo", bots={2: "easy"}))
    assert (bar.scores["players"], len(rated)) == (rated, 2)
    assert listed(bar.records, "most_wins") == [("Bo", 2), ("Ann", 1)]


def test_a_game_that_is_sent_again_with_a_name_is_signed_once_and_for_good(bar):
    record = game()
    bar.send(record)
    assert listed(bar.records, "fastest_slaps") == [("Seat 1", 300_000)]
    for name in ("ANN", "ANN", "EVE"):
        bar.send(record + f'\n{{"t_us": 300002, "named": 1, "name": "{name}"}}')
    assert (listed(bar.records, "fastest_slaps"), bar.scores["games"]) == ([("ANN", 300_000)], 1)


def test_the_lists_equal_a_plain_model_through_late_names_and_a_merge(bar):
    random, names, played = Random(1), [f"P{n}" for n in range(12)], []
    for number in range(120):
        bar.now_s += 7 * HOUR_S * (number == 70)
        played.append((*random.sample(names, 2), random.randrange(200_000, 900_000)))
        winner, loser, slap_us = played[-1]
        if number % 3:
            bar.send(game(winner + "x" * (winner == "P0" and number % 2), loser, slap_us))
        else:
            bar.send(record := game("", loser, slap_us))
            bar.send(record + f'\n{{"t_us": 1, "named": 1, "name": "{winner}"}}')
    ids = dict(map(reversed, re.findall(r'value="(\d+)">(P\w+)<', bar.operator.get("/operator/office").text)))
    assert bar.do("merge", player=ids["P0x"], into=ids["P0"]).status_code == 303
    for records, games in ((bar.records, played), (bar.records["tonight"], played[70:])):
        model = {"fastest_slaps": {}, "most_wins": {}, "longest_streaks": {}}
        for name in {winner for winner, _, _ in games}:
            wins = [winner == name for winner, loser, _ in games if name in (winner, loser)]
            model["fastest_slaps"][name] = min(slap_us for winner, _, slap_us in games if winner == name)
            model["most_wins"][name] = sum(wins)
            if (streak := max(sum(run) for _, run in groupby(wins))) > 1:
                model["longest_streaks"][name] = streak
        for category, best in model.items():
            assert set(listed(records, category)) <= best.items()
            top = sorted(best.values(), reverse=category != "fastest_slaps")[:10]
            assert [value for _, value in listed(records, category)] == top


def test_a_match_counts_until_it_is_made_void(bar):
    bar.start(["Ann", "Bo"], rounds=2)
    bar.play()
    assert (len(bar.records["most_wins"]), len(bar.records["fastest_slaps"])) == (1, 2)
    bar.do("matches/1/result", action="void", reason="Spilt")
    assert (bar.records["most_wins"], bar.records["fastest_slaps"]) == ([], [])


@pytest.mark.parametrize("name", ["Ann", ""])
def test_a_hidden_slap_gives_way_to_the_next_best_and_can_be_shown_again(bar, name):
    bar.send(game(name, "", 400_000))
    bar.send(game(name, "", 160_000))
    before = bar.records
    hide(bar, "160.0 ms")
    assert [listed(each, "fastest_slaps")[0][1] for each in (bar.records, bar.records["tonight"])] == [
        400_000
    ] * 2
    hide(bar, "160.0 ms", "show")
    assert bar.records == before


def test_a_hidden_streak_starts_again_and_leaves_the_wins(bar):
    for _ in range(3):
        bar.send(game("Ann"))
    hide(bar, "3 in a row")
    assert (bar.records["longest_streaks"], listed(bar.records, "most_wins")) == ([], [("Ann", 3)])
    for _ in range(2):
        bar.send(game("Ann"))
    assert listed(bar.records, "longest_streaks") == [("Ann", 2)]


def test_a_broken_record_is_news_for_half_a_minute_under_the_name_that_signs_it(bar):
    bar.send(game("Ann"))
    assert "New house record" not in bar.guest.get("/tv").text
    bar.send(record := game("", "", 250_000))
    assert "It was 300.0 ms" in bar.guest.get("/tv").text
    bar.send(record + '\n{"t_us": 1, "named": 1, "name": "ZED"}')
    assert "record! <bdi>ZED" in bar.guest.get("/").text
    bar.now_s += 30
    assert "New house record" not in bar.guest.get("/tv").text


def test_tonight_ends_six_hours_after_the_last_game_whatever_the_dates_and_restarts(bar):
    for name, started in (("Ann", "2026-12-25T23:50:00+01:00"), ("Bo", "1970-01-01T00:00:00+00:00")):
        bar.now_s += 6 * HOUR_S - 1
        bar.send(game(name, started=started))
    later, later.now_s = Bar(bar.data), bar.now_s + 6 * HOUR_S - 1
    assert listed(later.records["tonight"], "most_wins") == [("Ann", 1), ("Bo", 1)]
    assert all(words in later.guest.get("/").text for words in ("2 games so far", ">23:50<"))
    later.now_s += 1
    assert "No game has finished tonight" in later.guest.get("/").text
    later.send(game("Bo"))
    assert [listed(each, "most_wins")[0] for each in (later.records["tonight"], later.records)] == [
        ("Bo", 1),
        ("Bo", 2),
    ]


@pytest.mark.parametrize(
    ("before", "after", "same"),
    [
        (1e9, 1e9 + 90, True),
        (1e9, 1e9 + 6 * HOUR_S, False),
        (1e9, 5.0, False),
        (None, 1e9, False),
        (1e9, None, False),
    ],
)
def test_an_evening_outlasts_a_boot_only_on_a_clock_that_was_set(before, after, same):
    assert Moment("second", 60, after).follows(Moment("first", 50, before)) == same


@pytest.mark.parametrize("doubts", [(), (Mark(9, doubt_us=(5, 9)),)])
def test_a_reflex_run_is_scored_by_the_dashboard_and_is_no_win(bar, doubts):
    run = sample_run(Random(1))
    run = replace(run, header=replace(run.header, labels=Labels(names={1: "Ann"})), marks=run.marks + doubts)
    assert "does not reach" in bar.send(format_record(replace(run, marks=())))
    bar.send(format_record(run))
    score = replay_run(run)[0].score
    assert listed(bar.records, "reflex_scores") == ([] if doubts else [("Ann", score)])
    assert (bar.records["most_wins"], bar.scores) == ([], {"games": 1, "players": [], "seats": []})
    assert all(f"{score:,}" in bar.guest.get(path).text for path in ("/games", "/games/1"))


def test_the_released_data_migrates_and_its_games_count(tmp_path):
    bar = Bar(shutil.copytree(STORED / "data", tmp_path / "data"))
    wins = {each["name"]: each["wins"] for each in bar.scores["players"] if each["wins"]}
    assert dict(listed(bar.records, "most_wins")) == wins
    slaps = listed(bar.records, "fastest_slaps")
    assert [us for _, us in slaps] == sorted(us for _, us in slaps if us >= 150_000)
    assert slaps[0] == ("Player 4", 521_533) and "Ada" not in dict(slaps)  # she has one quick slap
    assert bar.records["tonight"]["fastest_slaps"] == []


def test_a_slap_in_doubt_sets_no_record_when_it_is_migrated(bar, tmp_path):
    bar.send(game("Ann", "", 200_000, {"t_us": 9, "doubt_us": [5, 9]}))
    bar.send(game("Bo", "", 250_000, {"t_us": 1, "doubt_us": [0, 1]}))
    bar.send(game("Cy", "", 100_000))
    (old := tmp_path / "old").mkdir()
    with closing(database.open_file(old / database.FILE, "mode=rwc")) as db:
        migrations.MIGRATIONS[0](db)
        db.execute("PRAGMA user_version = 1")
        db.execute("ATTACH ? AS new", [str(bar.data / database.FILE)])
        for table in ("players", "games", "records", "seats"):
            columns = ", ".join(row["name"] for row in db.execute(f"PRAGMA main.table_info({table})"))
            db.execute(f"INSERT INTO main.{table} SELECT {columns} FROM new.{table}")
    assert listed(Bar(old).records, "fastest_slaps") == [("Bo", 250_000)]


def test_the_last_releases_slaps_are_counted_again_as_new_games_are(bar, tmp_path):
    """Max slapped blind and held the record, and the operator had hidden Cleo's slap in game 20."""
    upgraded = Bar(shutil.copytree(STORED.with_name("1aea52f") / "data", tmp_path / "upgraded"))
    slaps = upgraded.records["fastest_slaps"]
    assert len(slaps) == 10 and "Max" not in [each["name"] for each in slaps]
    assert 20 not in [each["game"] for each in slaps if each["name"] == "Cleo"]
    bar.send(upgraded.guest.get(f"/api/games/{slaps[0]['game']}").text)
    assert listed(bar.records, "fastest_slaps")[0] == (slaps[0]["name"], slaps[0]["reaction_us"])

    bar.send(upgraded.guest.get("/api/games/20").text)
    cleos_us = dict(listed(bar.records, "fastest_slaps"))["Cleo"]
    hide(upgraded, f"{cleos_us / 1000:.1f} ms", "show")
    assert ("Cleo", cleos_us) in listed(upgraded.records, "fastest_slaps")
