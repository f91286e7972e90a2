"""The host's wrong taps, slow Wi-Fi and stale pages."""

import csv
import io
import shutil

import pytest

from engine.contracts.messages import Naming
from engine.record import format_record
from engine.rules import PRESETS
from ratscrew.headless.rehearsal import play_match
from tests.dashboard.conftest import Bar, typed_game
from tests.released.conftest import EXPECTED, STORED

FOUR = ["Ann", "Bo", "Cy", "Di"]


def test_a_result_by_hand_counts_and_a_correction_names_who_it_moves_before_it_acts(bar):
    bar.start("ABCDEF", format="knockout")
    assert bar.do("matches/1/result", **bar.enter(1, [1, 1, 2])).status_code == 400
    for number in (1, 2):
        bar.do(f"matches/{number}/result", **bar.enter(number, [1, 2, 3]))
    assert (bar.scores["games"], len(bar.scores["players"])) == (2, 6)
    assert "Entered by hand" in bar.guest.get("/games/2").text
    before, reversal = bar.dump(), bar.enter(1, [3, 2, 1], reason="Slip")
    first, _, third = ("ABCDEF"[player - 1] for player in bar.night.group(1).players)
    question = bar.words(bar.tap("matches/1/result", **reversal))
    assert (f"Out: {first}." in question, f"Back in: {third}." in question, bar.dump()) == (
        True,
        True,
        before,
    )
    assert f"Done: Round 1, group 1 was corrected to {third}" in bar.words(
        bar.do("matches/1/result", **reversal)
    )
    assert "The host changed this result: Slip" in bar.words("/games/1")


def test_the_host_is_asked_again_if_what_would_follow_has_changed(bar):
    bar.start(FOUR)
    match = bar.ask()
    asked = bar.tap("matches/1/without", player=1)
    assert "goes ahead without Ann" in bar.words(asked)
    bar.ask(phase="game", match=match.id)
    confirmed = asked.text.split('name="confirmed" value="')[1].split('"')[0]
    assert "This stops the game" in bar.words(bar.tap("matches/1/without", player=1, confirmed=confirmed))


def test_reversing_the_places_and_not_the_cards_asks(bar):
    bar.start(FOUR, rounds=2)
    cards = {"cards0": 40, "cards1": 12, "cards2": 0, "cards3": 0}
    assert bar.tap("matches/1/result", **bar.enter(1, [1, 2, 3, 4], **cards)).status_code == 303
    question = bar.words(bar.tap("matches/1/result", **bar.enter(1, [4, 3, 2, 1], reason="Slip", **cards)))
    assert "with fewer cards, 0 against 12. Cards break ties" in question


def test_save_and_undo_tapped_twice_act_once_and_say_so(bar):
    bar.start(FOUR, rounds=2)
    save = bar.enter(1, [1, 2, 3, 4], **bar.stamp("/operator/matches/1", "matches/1/result"))
    answers = [bar.do("matches/1/result", **save) for _ in range(2)]
    assert (answers[0].location, bar.scores["games"]) == (answers[1].location, 1)
    assert "Done: Round 1 was entered by hand" in bar.words(answers[1])
    undo = {"undo": bar.night.log[-1].entry, **bar.stamp("/operator", "undo")}
    for _ in range(2):
        assert "Undone: Round 1 was entered by hand" in bar.words(bar.do("undo", **undo))
        assert (bar.night.group(1).result, bar.scores["players"]) == (None, [])
    assert "Done, and undone since" in bar.words(bar.do("matches/1/result", **save))
    bar.do("matches/1/result", **save | bar.stamp("/operator/matches/1", "matches/1/result"))
    assert len(bar.scores["players"]) == 4


@pytest.mark.parametrize("closed", [False, True])
def test_a_match_page_that_was_left_open_changes_nothing(bar, closed):
    bar.start(FOUR[:3])
    save = bar.enter(1, [1, 2, 3], **bar.stamp("/operator/matches/1", "matches/1/result"))
    if closed:
        bar.do("close")
        bar.start(FOUR[:3])
    else:
        bar.do("sign-up", name="Di")
    before = bar.night
    page = bar.words(bar.do("matches/1/result", **save))
    assert ("out of date" if closed else "This match has changed") in page
    assert (bar.night, bar.scores["games"], closed or "Play without Di" in page) == (before, 0, True)


def test_closing_during_a_game_warns_and_a_second_tap_does_not_close_the_next_night(bar):
    bar.start(FOUR)
    bar.ask(phase="game", match=bar.ask().id)
    before, stamp = bar.night, bar.stamp("/operator", "close")
    assert "This stops the game that is being played by" in bar.words(bar.tap("close", **stamp))
    for _ in range(2):
        assert "Done: The night was closed" in bar.words(bar.do("close", **stamp))
    assert (bar.night.id, bar.ask()) == (2, None)
    bar.do("undo", undo=len(before.log) + 3, **bar.stamp("/operator", "undo"))
    assert bar.night == before


def test_a_merge_changes_a_closed_night_only_in_its_names_and_can_be_undone(bar):
    bar.start(["Sam", "Bo", "Cy"], format="knockout")
    bar.play()
    bar.do("close")
    bar.send(typed_game(names={1: "Sammy", 2: "Di"}))
    page, scores, records = bar.words("/nights/1"), bar.scores, bar.records
    assert "The name Sam is dropped, and all its games go to Sammy" in bar.words(
        bar.tap("merge", player=1, into=4)
    )
    assert "Done: Another name was merged into Sammy" in bar.words(bar.do("merge", player=1, into=4))
    assert bar.words("/nights/1") == page.replace("Sam", "Sammy")
    assert bar.orders(naming=Naming({1: "Sam"})).shown_as == {"Sam": "Sammy"}
    bar.undo()
    assert (bar.words("/nights/1"), bar.scores, bar.records) == (page, scores, records)


def test_rename_and_remove_name_the_player_and_say_what_stays(bar):
    bar.start(FOUR)
    assert "Ann is now called Anna" in bar.words(bar.do("rename", player=1, name="Anna"))
    question = bar.words(bar.tap("remove", player=1))
    assert "The name Anna is erased" in question and "stays in any reason that you have typed" in question
    assert "Done: A player was removed" in bar.words(bar.do("remove", player=1))
    assert "Anna" not in bar.words("/nights/1")


def test_the_night_goes_on_after_a_backup_from_the_middle_of_a_match_is_restored(bar):
    bar.start(FOUR)
    match = bar.ask()
    bar.ask(phase="game", match=match.id)
    assert bar.ask(phase="result", played_match=match.id).id == match.id
    bar.ask(played_match=match.id)
    again = bar.ask(played_match=match.id)
    assert (again.id != match.id, again.names) == (True, match.names)


def test_a_match_that_was_put_back_counts_if_it_is_played_anyway_but_not_twice(bar):
    bar.start(FOUR)
    match = bar.ask()
    bar.do("matches/1/put-back")
    assert bar.ask(phase="game", match=match.id) is None
    bar.play(match)
    bar.play(match)
    assert (bar.scores["games"], {player["games"] for player in bar.scores["players"]}) == (2, {1})
    assert "Game 2 counts for nobody" in bar.words("/nights/1")


def test_the_desk_leads_with_the_estimate_and_shows_the_standings_and_the_queue(bar):
    bar.do("sign-up", name=list("ABCDEF"))
    plan = {"format": "points", "rounds": 1, "minutes": 4, "final_minutes": 8}
    page = bar.words(bar.do("plan", **plan))
    assert "1 round, no finals" in page and page.index("this takes about 10 min") < page.index("Add players")
    page = bar.words(bar.do("plan", start="", **plan | {"format": "stays"}))
    assert "The queue E F" in page and "Standings" in page
    assert "They are all in tonight's list" in bar.words(bar.do("sign-up", name=["a", ""]))
    assert "is in the list twice" in bar.do("sign-up", name=["Sam", "sam"]).text


def test_what_a_guest_reads_of_a_finished_match(bar):
    bar.start(list("ABCDEFGH"), minutes=1)
    bar.do("matches/1/result", **bar.enter(1, [1, 2, 3, 4]))
    assert "0%" not in bar.words("/") and "The cut: the top 4 go on" in bar.words("/")
    record = play_match(bar.ask(), bar.random)
    bar.send(format_record(record))
    bar.ask(phase="result", game=record.header.labels.game)
    assert 'href="/games/2">See each race' in bar.guest.get("/").text
    assert "ended at its limit" in bar.words("/games/2")
    assert bar.night.date[:4] in bar.words("/nights/1")
    row = next(csv.DictReader(io.StringIO(bar.operator.get("/operator/results.csv").data.decode())))
    assert (row["night"], row["season"], row["started"]) == (
        "1",
        "1",
        bar.night.date[:10] + row["started"][10:],
    )
    assert (row["started"][10], len(row["started"])) == (" ", 19)


def test_a_winner_stays_game_has_one_number(bar):
    bar.send(typed_game())
    bar.start(FOUR, format="stays")
    bar.play()
    assert "Game 2 · Winner stays" in bar.words("/games")


def test_the_released_open_night_goes_on_under_match_to_a_champion(tmp_path):
    bar = Bar(shutil.copytree(STORED / "data", tmp_path / "data"))
    closed, match = bar.words("/nights/1"), bar.ask()
    assert (match.rules, [list(match.names.values())]) == (PRESETS["match"], EXPECTED["night_2_to_play"])
    while match:
        bar.play(match)
        match = bar.ask()
    assert [len(groups) for groups in bar.night.rounds.values()][:2] == [2, 2]
    assert "Champion" in bar.words("/") and bar.night.champion in bar.night.present
    assert "The host changed this result: by hand" in bar.words("/games/8")
    bar.do("close")
    bar.start(FOUR)
    assert (bar.ask().rules, bar.words("/nights/1")) == (PRESETS["match"], closed)


def test_a_night_that_is_opened_again_has_the_result_that_came_while_it_was_closed(bar):
    bar.start(FOUR)
    match = bar.ask()
    bar.ask(phase="game", match=match.id)
    bar.do("close")
    bar.play(match)
    bar.do("sign-up", name="Eve")
    assert ("Open night 1 again" in bar.words("/operator"), bar.scores["players"]) == (False, [])
    bar.undo()
    bar.do("undo", undo=5, **bar.stamp("/operator", "undo"))
    assert (bar.night.id, len(bar.scores["players"]), bar.ask().title) == (1, 4, "Final")
