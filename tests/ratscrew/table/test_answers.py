"""Nobody is left puzzled, and nothing gives a pattern away early."""

import pytest
from msgspec.structs import replace

from engine.cards import SEATS
from engine.events import Burned
from engine.patterns import PATTERNS
from engine.rules import CLASSIC, PRESETS, Rules
from ratscrew.table.modes.demo import demo
from tests.ratscrew.table.bench import Bench
from tests.ratscrew.table.test_walk_up import walk_up

HANDS = {1: "5C 9C 2C", 2: "5D 4D 8D", 3: "KH"}


def pressed(script, hands=HANDS, rules=CLASSIC):
    bench = walk_up(hands, rules)
    for kind, seat in script.split():
        bench.press({"f": "flip", "s": "slap"}[kind], int(seat))
    return bench


@pytest.mark.parametrize(
    ("script", "answer"),
    [
        ("f2", "Not your turn"),
        ("s1", "FLIP a card first"),
        ("s2", "No pile to slap"),
        ("f1 s2 f2", "Locked out"),
        ("f1 f2 s1 f1", "Wait a moment"),
        ("f4", "SLAP to join"),
        ("f1", ""),
    ],
)
def test_a_press_that_does_nothing_is_told_why_for_a_moment(script, answer):
    bench, seat = pressed(script), int(script[-1])
    assert bench.answer(seat) == answer
    bench.wait(1.5)
    assert bench.answer(seat) == ""


def test_an_answer_gives_way_when_the_seats_turn_comes():
    assert pressed("f2 f1").answer(2) == ""


def test_wait_a_moment_ends_with_the_settle():
    bench = pressed("f1 f2 s1 f1")
    bench.wait(0.6)
    assert bench.answer(1) == ""


@pytest.mark.parametrize("preset", ["classic", "party", "quick"])
def test_for_three_seconds_a_race_looks_like_any_other_turn(preset):
    def shown(card):
        bench = pressed("f1 f2 f1 f2 f4", HANDS | {2: f"{card} 4D"}, PRESETS[preset])
        bench.wait(2.99)
        return replace(bench.scene, view=replace(bench.scene.view, pile=())), bench.lit

    assert shown("5D") == shown("7D")


def test_a_pattern_does_not_show_in_who_may_slap_back_in_once():
    def hopefuls(card):
        return pressed("f1 f2", {1: "5C", 2: f"{card} 4D", 3: "8H"}, PRESETS["slapjack"]).scene.view.hopefuls

    assert hopefuls("JD") == hopefuls("7D") == {1}


def test_a_race_that_nobody_takes_is_shown_after_three_seconds_and_only_then_is_a_flip_answered():
    bench = pressed("f1 f2 f3")
    assert (bench.scene.hint, bench.answer(3)) == ("", "")
    bench.wait(3)
    bench.press("flip", 3)
    assert (bench.scene.hint, bench.answer(3)) == ("double", "SLAP, not flip!")
    assert (bench.press("slap", 2), bench.scene.hint) == ("won", "")


@pytest.mark.parametrize(
    "rules",
    [
        *PRESETS.values(),
        *(Rules((name,)) for name in PATTERNS),
        Rules(("run", "divorce", "tens"), {"2": 1}, burn=52, lockout_ms=3_600_000),
    ],
)
def test_attract_mode_acts_out_each_of_this_tables_rules_and_no_other(rules):
    steps = demo(rules, (2, 4))
    taken = {step.view.taken.reason for step in steps if step.view.taken}
    assert taken == {*rules.patterns, *["challenge"] * bool(rules.chances)}
    assert isinstance(steps[-1].view.burn, Burned)
    assert not steps[-1].view.out


@pytest.mark.parametrize("rules", [Rules((), {}), Rules(tuple(PATTERNS), dict.fromkeys("A23456789TJQK", 52))])
def test_attract_mode_copes_with_any_rules(rules):
    times = [step.t_us for step in demo(rules, (1, 2))]
    assert times == sorted(times) and times[-1] > 5_000_000


@pytest.mark.parametrize(("seats", "actors"), [((1, 2), [1, 2]), (SEATS, [1, 3]), ((2, 3, 4), [2, 4])])
def test_attract_mode_uses_this_tables_seats(seats, actors):
    bench, lessons = Bench(dealt=False, rules=PRESETS["slapjack"], seats=seats), set()
    for _ in range(80):
        bench.wait(0.5)
        lessons.add(bench.scene.caption.partition("\n")[0])
    assert (bench.scene.seats, list(bench.scene.players)) == (seats, actors)
    assert lessons == {"Take turns", "Any jack?", "A wrong slap", "Out of cards?", "Most cards wins"}
