"""The flip limit, the handicap, and a game that the table stops."""

import json

import pytest
from msgspec.structs import replace

from engine.bots import LEVELS
from engine.events import Ended, Taken
from engine.record import parse_record
from engine.replay import replay
from engine.rules import PRESETS, Rules
from engine.seating import last_seating
from engine.slap_times import timed_slaps
from engine.wording import preset_words
from ratscrew.headless.batches import Experiment, play_batch
from tests.engine.games import Game

PAIRS = {1: "2C 3C 4C 5C 6C 7C 8C 9C", 2: "2D 3D 4D 5D 6D 7D 8D 9D"}
AHEAD = "f1 f2 s1 f1@5000 f2@6000"  # seat 1 has won a race, and another is open


def test_at_the_flip_limit_the_pile_is_played_out_and_most_cards_wins():
    hands = {1: "2C 3C 9C", 2: "4D 3D 8D"}
    assert Game(hands, "f1 f2 f1 @900000", flip_limit=3).winner is None
    game = Game(hands, "f1 f2 f1 f2 s2", flip_limit=3)
    assert game.events[-1] == Ended(5_000_000, 2, (2, 1), on_time=True)


@pytest.mark.parametrize(("flip_limit", "winner"), [(2, 1), (3, None)])
def test_the_limit_is_reached_with_its_last_flip(flip_limit, winner):
    assert Game(PAIRS, "f1 f2 s1", flip_limit=flip_limit).winner == winner


@pytest.mark.parametrize(("second", "winner", "margin_us"), [("s2@6499.999", 2, 1), ("s2@6500.001", 1, 1)])
def test_the_seat_that_is_a_race_ahead_must_be_quicker_by_its_handicap(second, winner, margin_us):
    race = Game(PAIRS, f"{AHEAD} s1@6300 {second}", handicap_ms=200).races[-1]
    assert (race.slaps[0].seat, race.margin_us) == (winner, margin_us)
    assert [(slap.reaction_us, slap.delay_us) for slap in race.slaps if slap.seat == 1] == [
        (300_000, 200_000)
    ]


def test_a_held_slap_wins_when_it_lands_and_a_second_try_is_ignored():
    assert len(Game(PAIRS, f"{AHEAD} s1@6300 @6499.999", handicap_ms=200).races) == 1
    game = Game(PAIRS, f"{AHEAD} s1@6300 s1@6400 @7000", handicap_ms=200)
    assert (game.verdicts[-2:], game.times_ms(Taken)[-1]) == (["ignored", "won"], 6500)
    assert (game.judged[-1].t_us, game.judged[-1].delay_us) == (6_300_000, 200_000)


def test_a_held_slap_keeps_the_race_open_past_its_window():
    game = Game(PAIRS, f"{AHEAD} s1@8900 f1@9050 @9200", handicap_ms=200, slap_window_ms=3000)
    assert game.verdicts[-2:] == ["ignored", "won"]


def test_a_slap_that_would_land_after_the_settle_is_beaten_and_costs_nothing():
    game = Game(PAIRS, f"{AHEAD} s2@6100 s1@6650 f2@6700 @9000", handicap_ms=200)
    assert (game.verdicts[-2:], game.races[-1].margin_us, game.wrong_slaps[1]) == (
        ["beaten", "flipped"],
        750_000,
        0,
    )


def test_a_wrong_slap_is_not_held():
    assert Game(PAIRS, "f1 f2 s1 f1@5000 s1@5100", handicap_ms=200).verdicts[-1] == "burned"


@pytest.mark.parametrize(("races", "delay_us"), [(0, 0), (2, 400_000), (5, 1_000_000), (6, 1_000_000)])
def test_the_handicap_grows_with_each_race_up_to_five(races, delay_us):
    script = " ".join(f"f1@{n}0000 f2 s1" for n in range(1, races + 1))
    assert Game(PAIRS, f"{script} @99000", handicap_ms=200).view().delays_us == {1: delay_us, 2: 0}


def test_by_cards_it_is_a_fifth_for_each_card_that_was_won_in_a_race():
    game = Game(PAIRS, "f1 f2 s1 @99000", handicap_ms=200, handicap_by="cards")
    assert game.view().delays_us == {1: 80_000, 2: 0}


@pytest.mark.parametrize(
    ("script", "winner", "taken_ms"),
    [
        ("f1@2100 s1@2300 s2@2800", 2, 2800),
        ("f1@2100 s1@2300 s2@3101", 1, 3100),
        ("f1@2100 f1@2900 s1@3200", 1, 3200),
        ("f2@2100 s2@2300 s1@2400", 2, 2300),
    ],
    ids=["beaten", "in time", "only the first flip counts", "out of turn"],
)
def test_a_slap_counts_no_sooner_than_a_second_after_its_seats_refused_flip(script, winner, taken_ms):
    game = Game(PAIRS, f"f1@1000 f2@2000 {script} @9000", flip_penalty_ms=1000)
    assert (game.races[0].slaps[0].seat, game.times_ms(Taken)) == (winner, [taken_ms])


def record(*lines, **header):
    lines = [{"format": 1, "hands": PAIRS, **header}, *lines]
    return parse_record("\n".join(map(json.dumps, lines)).encode(), "record")


def presses(*script):
    return [{"t_us": ms * 1000, "seat": seat, "button": button} for ms, seat, button in script]


def test_a_stop_comes_after_the_presses_of_its_instant_and_places_by_cards():
    lines = presses((1, 1, "flip"), (2, 2, "flip"), (3, 2, "slap"), (4, 1, "slap"))
    referee, events = replay(record({"t_us": 3000, "stopped": True}, *lines))
    assert (events[-2], referee.races[0].margin_us) == (Ended(3000, 2, (2, 1), stopped=True), 1000)


def test_only_peoples_slaps_are_timed_and_a_seat_is_whoever_has_it_last():
    lines = presses((1, 1, "flip"), (2, 2, "flip"), (302, 1, "slap"), (402, 2, "slap"))
    lines += presses((1000, 1, "flip"), (1001, 2, "flip"), (1201, 1, "slap"), (1501, 2, "slap"))
    game = record(*lines, {"t_us": 900_000, "left": 1}, {"t_us": 950_000, "joined": 2}, bots={2: "hard"})
    timed = timed_slaps(game, replay(game)[0].races)
    assert [(slap.seat, slap.reaction_us) for slap in timed] == [(1, 300_000), (2, 500_000)]
    assert last_seating(game).bots == {1: "easy"}


def tally(preset, *levels, games):
    seats = {seat: (level, LEVELS[level]) for seat, level in enumerate(levels, 1)}
    return play_batch(Experiment(seats, PRESETS[preset], 1), range(games))


def test_a_quick_game_among_mixed_bots_takes_under_three_minutes_of_game_time():
    assert tally("quick", "easy", "medium", "medium", "hard", games=100).length_s(0.9) <= 180


def test_family_gives_the_slower_bot_a_real_chance():
    assert tally("quick", "easy", "medium", games=200).wins[1] < 40
    assert 60 <= tally("family", "easy", "medium", games=200).wins[1] <= 100


@pytest.mark.parametrize(
    ("name", "rules", "length"),
    [
        ("classic", PRESETS["classic"], "6 min"),
        ("classic", Rules(burn=3), "No limit"),
        ("classic", Rules(time_limit_s=50), "1 min"),
        ("match", PRESETS["match"], "4 min"),
        ("quick", PRESETS["quick"], "2.5 min"),
    ],
)
def test_a_presets_length_follows_the_houses_own_rules(name, rules, length):
    assert preset_words(name, rules)[1] == length


def test_a_preset_loses_its_words_only_if_the_house_has_made_them_untrue():
    assert preset_words("party", replace(PRESETS["party"], burn=3))[0].startswith("Five patterns")
    assert (
        preset_words("party", replace(PRESETS["party"], patterns=("double",)))[0] == "This table's own rules"
    )


def test_each_preset_has_words_of_its_own():
    assert (
        len({preset_words(name, rules)[0] for name, rules in [*PRESETS.items(), ("house", Rules())]})
        == len(PRESETS) + 1
    )
