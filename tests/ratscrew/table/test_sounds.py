"""Which sounds go with what."""

import pytest
from msgspec.structs import replace

from engine.rules import CLASSIC, PRESETS
from hardware.sound.waves import sounds
from tests.ratscrew.table.bench import Bench, play_run
from tests.ratscrew.table.test_walk_up import play_out, started, walk_up


def heard(hands, script, rules=CLASSIC, bots=None):
    """The sounds of each step, such as "f1" for seat 1's flip, and of the two seconds after it."""
    bench, steps = walk_up(hands, rules, bots), []
    for step in script.split():
        bench.sounds.clear()
        bench.press("flip" if step[0] == "f" else "slap", *map(int, step[1:]))
        bench.wait(2)
        steps.append(" ".join(bench.sounds))
    return steps


def test_a_right_slap_a_wrong_one_and_a_close_race_sound_different():
    hands = {1: "5H 9C 2C", 2: "5S 3D 4D"}
    assert heard(hands, "f1 f2 s1") == ["flip_0", "flip_0", "slap_0"]
    assert heard(hands, "f1 s2") == ["flip_0", "burn"]
    assert heard(hands, "f1 f2 s12")[-1] == "slap_0 photo"


def test_the_cards_and_the_slap_grow_with_the_pile():
    hands = {1: "2C 4C 6C 8C TC 9H", 2: "3C 5C 7C 9C TD 6H"}
    assert heard(hands, "f1 f2 " * 5 + "s2") == [*["flip_0"] * 5, *["flip_1"] * 4, "flip_2", "slap_2"]


def test_a_challenge_builds_to_its_last_chance():
    assert heard({1: "AH 9C", 2: "2S 3S 4S 5S 6S"}, "f1 f2 f2 f2 f2") == [
        "flip_0 challenge",
        "flip_0 chance_3",
        "flip_0 chance_2",
        "flip_0 last_chance",
        "flip_0 last_look take_0",
    ]


def test_the_last_flips_tick():
    steps = heard({1: "2C 4C 6C 8C", 2: "3C 5C 7C"}, "f1 f2 f1", replace(CLASSIC, flip_limit=12))
    assert steps == ["flip_0", "flip_0 tick", "flip_0 tick"]
    assert heard({1: "2C 4C", 2: "3C 5C"}, "f1", replace(CLASSIC, flip_limit=1)) == ["flip_0 last_pile"]


@pytest.mark.parametrize(("bots", "tune"), [(None, "win"), ({2: "easy"}, "lose")])
def test_losing_to_a_bot_does_not_sound_like_winning(bots, tune):
    assert heard({1: "2C", 2: "3C"}, "f1", bots=bots) == [f"flip_0 out {tune}"]


def test_coming_back_has_its_own():
    steps = heard({1: "5H", 2: "6S 7C 9D", 3: "6H 8C"}, "f1 f2 f3 s1", PRESETS["quick"])
    assert steps[-1] == "slap_0 back_in"


def test_attract_mode_is_silent_and_the_lobby_and_the_countdown_are_not():
    bench = Bench(dealt=False)
    bench.wait(120)
    assert bench.sounds == []
    for seat in (1, 2, 2):
        bench.press("slap", seat)
        bench.wait(1)
    bench.hold("flip", 1, 0.5)
    bench.press("flip", 1)
    for _ in range(8):
        bench.wait(0.5)
    assert bench.sounds == ["join", "join", "leave", "choose", "deal", "count", "count", "count", "go"]


@pytest.mark.parametrize(("wrong_slaps", "tune"), [(0, "win"), (12, "lose")])
def test_in_reflex_a_run_of_hits_climbs_and_a_score_of_nothing_is_no_victory(wrong_slaps, tune):
    bench = Bench(dealt=False)
    bench.press("slap", 1)
    bench.hold("flip", 1, 2.5)
    bench.press("flip", 1)
    if wrong_slaps:
        bench.wait(3.3)
        for _ in range(wrong_slaps):
            bench.press("slap", 1)
        bench.wait(70)
    else:
        play_run(bench, 1)
        assert [name[4:] for name in bench.sounds if name.startswith("hit")] == list("123456777777")
    assert bench.sounds[-1] == tune
    assert set(bench.sounds) <= sounds().keys()


def test_every_sound_of_a_whole_game_exists():
    bench = started(1, 2, 3, rules=PRESETS["quick"])
    play_out(bench, 1, 2)
    assert len(set(bench.sounds)) > 15
    assert set(bench.sounds) <= sounds().keys()
