"""Joining, choosing a game, and the countdown that begins it."""

import pytest

from engine.events import Flipped
from ratscrew import SimulatedTable
from ratscrew.table.events import Counted, Warned
from tests.ratscrew.table.bench import Bench
from tests.ratscrew.table.test_walk_up import started


def latest(table, kind):
    return [event for event in table.events if event["event"] == kind][-1]


def lobby(*seats):
    table = SimulatedTable()
    for seat in seats:
        table.slap(seat)
    return table


@pytest.mark.parametrize("slaps", [2, 3, 6])
def test_a_flurry_of_slaps_joins_once_and_a_later_one_leaves_once(slaps):
    table = SimulatedTable()
    for seated in ([1, 2], []):
        for _ in range(slaps):
            table.slap(1)
            table.slap(2)
            table.wait(ms=250)
        assert latest(table, "lineup")["seats"] == seated
        table.wait(s=1)


@pytest.mark.parametrize(
    ("hold_ms", "title"),
    [
        (500, "party"),
        (1000, "slapjack"),
        (1400, "quick"),
        (1800, "family"),
        (2000, "reflex"),
        (2500, "classic"),
    ],
)
def test_one_hold_reaches_any_game_in_two_seconds_and_stops_when_it_is_let_go(hold_ms, title):
    table = lobby(1)
    table.flip(1, hold_ms=hold_ms)
    table.wait(s=10)
    assert (table.phase, latest(table, "lineup")["title"]) == ("lobby", title)


def test_two_who_hold_go_through_the_games_no_faster():
    table = lobby(1, 2)
    table.flip(1, hold_ms=1000)
    table.wait(ms=100)
    table.flip(2, hold_ms=900)
    table.wait(s=5)
    assert (table.phase, latest(table, "lineup")["title"]) == ("lobby", "slapjack")


def test_a_hold_outlasts_a_neighbours_and_a_stuck_button_stops_after_two_laps():
    table = lobby(1, 2)
    table.flip(1, hold_ms=30_000)
    table.flip(2, hold_ms=500)
    table.wait(s=20)
    titles = [event["title"] for event in table.events if event["event"] == "lineup"][2:]
    assert titles == ["party", "slapjack", "quick", "family", "reflex", "classic"] * 2


def test_the_lobby_remembers_the_last_game_after_the_table_has_been_idle():
    table = lobby(1)
    table.flip(1, hold_ms=1400)
    table.wait(s=2)
    table.flip(1)
    table.wait(s=600)
    assert table.phase == "attract"
    table.slap(3)
    assert latest(table, "lineup")["title"] == "quick"


def test_a_bot_that_flips_first_waits_for_the_countdown():
    bench = Bench(dealt=False)
    for kind, seat in [("slap", 2), ("flip", 1), ("flip", 2)]:
        bench.press(kind, seat)
    bench.wait(5)
    first, *_ = told = bench.seen((Counted, Flipped))
    assert (first, told[:4]) == (Counted(3), [Counted(3), Counted(2), Counted(1), Counted(0)])
    assert (told[4].seat, told[4].t_us > 3_000_000) == (1, True)


def test_a_flip_does_not_wait_and_ends_the_countdown():
    bench = started(1, 2)
    bench.wait(1)
    assert bench.press("flip", 1) == "flipped"
    bench.wait(3)
    assert bench.seen(Counted) == [Counted(3)]


def test_the_countdown_stands_still_in_a_pause_and_is_not_held_against_the_first_flipper():
    bench = started(1, 2)
    bench.wait(1)
    bench.press("service", 0)
    bench.wait(60)
    assert bench.seen(Counted) == [Counted(3)]
    bench.press("service", 0)
    bench.wait(6.9)
    assert (len(bench.seen(Counted)), bench.seen(Warned)) == (4, [])
    bench.wait(0.2)
    assert bench.seen(Warned) == [Warned(1)]


def test_a_stacked_deal_has_no_countdown():
    table = SimulatedTable({1: "5H 9C", 2: "5S 4D"}, bots={1: "hard"})
    assert table.wait_for("countdown", "card")["t_us"] < 1_000_000


def test_two_bots_play_when_a_program_waits_for_them():
    table = SimulatedTable(bots={1: "easy", 2: "hard"}, rules="quick")
    assert sorted(table.wait_for("end")["places"]) == [1, 2]
