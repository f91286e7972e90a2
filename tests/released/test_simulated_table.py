"""`SimulatedTable`, the buttons in each phase, the presets and the events."""

import json

import pytest

from ratscrew import RatscrewError, SimulatedTable
from tests.released.conftest import within

HANDS = {1: "5H 9C 2D", 2: "5S 4D 8C"}
CLASSIC = {
    "patterns": ["double", "sandwich"],
    "chances": {"J": 1, "Q": 2, "K": 3, "A": 4},
    "burn": 1,
    "burn_to": "pile",
    "lockout_ms": 1500,
    "settle_ms": 600,
    "slap_window_ms": None,
    "auto_flip_ms": None,
    "time_limit_s": None,
    "slap_back_in": "never",
}
PRESETS = {
    "classic": {},
    "party": {"patterns": ["double", "sandwich", "top_bottom", "tens", "marriage"], "slap_back_in": "always"},
    "slapjack": {"patterns": ["jack"], "chances": {}, "burn_to": "flipper", "slap_back_in": "always"},
}
EVENTS = ("phase", "deal", "press", "card", "burn", "take", "out", "end", "pause", "resume", "abandon")


def header(table):
    return json.loads(table.record.splitlines()[0])


def events(table, *kinds):
    return [event for event in table.events if event["event"] in kinds]


def start(table, seat):
    table.flip(seat)
    table.wait(ms=30)


def finished():
    """A game between seats 1 and 2, whose result has been up for five seconds."""
    table = SimulatedTable({1: "2H", 2: "3H"})
    table.flip(1)
    table.wait(s=5)
    assert (table.phase, table.winner) == ("result", 2)
    return table


def test_the_example_of_a_race():
    table = SimulatedTable(hands={1: "5H 9C 2D", 2: "5S 4D"})
    table.flip(1)
    table.flip(2)
    table.wait(ms=300)
    assert table.slap(2) == "won"
    table.wait(us=1)
    assert table.slap(1) == "beaten"
    assert table.events[-1]["margin_us"] == 1


def test_the_example_of_a_lockout():
    table = SimulatedTable(hands={1: "5H 9C 2D", 2: "KS 4D"})
    table.flip(1)
    assert table.slap(2) == "burned"
    table.wait(ms=1499)
    assert table.lockout_lamp(2).is_lit
    table.wait(ms=1)
    assert not table.lockout_lamp(2).is_lit


def test_what_a_player_sees():
    table = SimulatedTable({1: ["5H", "9C"], 3: ["5S", "10D"]}, first=3)
    assert (table.flip(1), table.flip(3)) == ("ignored", "flipped")
    assert (table.phase, table.pile, table.counts) == ("game", ["5S"], {1: 2, 3: 1})
    assert (table.turn, table.winner) == (1, None)
    assert (table.turn_lamp(1).is_lit, table.turn_lamp(3).is_lit) == (True, False)


def test_hands_that_slap_together_are_a_dead_heat_which_the_flipper_loses():
    table = SimulatedTable(HANDS)
    table.flip(1)
    table.flip(2)
    assert table.slap(2, 1) == "beaten"


def test_the_events_of_a_game():
    table = SimulatedTable({1: "5H 9C JD", 2: "5S 4D"}, rules={"lockout_ms": 0})
    for press, seat in [(table.flip, 1), (table.slap, 2), (table.flip, 2), (table.flip, 1)]:
        table.wait(s=1)
        press(seat)
    assert within(
        [
            {"event": "phase", "phase": "game"},
            {
                "event": "deal",
                "game": header(table)["game"],
                "first": 1,
                "counts": {"1": 3, "2": 2},
                "bots": {},
            },
            {"event": "press", "t_us": 1_000_000, "seat": 1, "button": "flip", "verdict": "flipped"},
            {"event": "card", "t_us": 1_000_000, "seat": 1, "card": "5H", "turn": 2, "chances": 0},
            {"event": "press", "t_us": 2_000_000, "seat": 2, "button": "slap", "verdict": "burned"},
            {"event": "burn", "t_us": 2_000_000, "seat": 2, "count": 1, "reason": "no_pattern", "turn": 2},
            {"event": "press", "verdict": "flipped"},
            {"event": "card", "card": "4D"},
            {"event": "out", "t_us": 3_000_000, "seat": 2},
            {"event": "end", "t_us": 3_000_000, "winner": 1, "places": [1, 2]},
            {"event": "phase", "phase": "result"},
        ],
        events(table, *EVENTS),
    )


def test_the_events_of_auto_flips_a_challenge_and_the_time_limit():
    rules = {"auto_flip_ms": 1000, "time_limit_s": 2, "last_look_ms": 0}
    table = SimulatedTable({1: "JH 9C", 2: "5S 4D"}, rules=rules)
    table.wait(s=3)
    assert within(
        [
            {"event": "card", "card": "JH", "chances": 1, "auto": True},
            {"event": "card", "card": "5S", "auto": True},
            {"event": "take", "seat": 1, "reason": "challenge", "count": 2, "pile": ["JH", "5S"]},
            {"event": "end", "t_us": 2_000_000, "winner": 1, "on_time": True},
        ],
        events(table, "card", "take", "end"),
    )


@pytest.mark.parametrize("preset", PRESETS)
def test_a_preset_has_its_rules(preset):
    assert within(CLASSIC | PRESETS[preset], header(SimulatedTable(HANDS, rules=preset))["rules"])


@pytest.mark.parametrize(
    ("pattern", "cards"),
    [
        ("double", "7S 7H"),
        ("sandwich", "4D 9C 4S"),
        ("top_bottom", "8H 2S 3S 8C"),
        ("tens", "AC 9D"),
        ("marriage", "QS KH"),
        ("divorce", "KD 5C QS"),
        ("run", "QH KS AD 2C"),
        ("jack", "JS"),
    ],
)
def test_each_pattern_can_be_slapped(pattern, cards):
    pile = cards.split()
    hands = {1: [*pile[::2], "6H"], 2: [*pile[1::2], "6S"]}
    table = SimulatedTable(hands, rules={"patterns": [pattern], "chances": {}})
    for _ in pile:
        table.flip(table.turn)
    assert (table.slap(1), table.events[-1]["reason"]) == ("won", pattern)


def test_a_seed_deals_the_same_cards():
    table = SimulatedTable(seed=7)
    table.slap(1)
    table.slap(2)
    start(table, 1)
    assert header(table)["hands"]["1"][:5] == ["8D", "KD", "4C", "9H", "JD"]


def test_slap_joins_and_leaves_and_flip_starts():
    table = SimulatedTable()
    assert (table.phase, table.slap(1), table.phase) == ("attract", None, "lobby")
    for seat in (2, 4, 2):
        table.slap(seat)
    assert [table.turn_lamp(seat).is_lit for seat in (1, 2, 3, 4)] == [True, False, False, True]
    start(table, 4)
    assert (table.phase, table.counts, table.turn) == ("game", {1: 26, 4: 26}, 1)


def test_flip_opens_the_lobby_with_nobody_in_it():
    table = SimulatedTable()
    table.flip(1)
    assert (table.phase, table.turn_lamp(1).is_lit) == ("lobby", False)


@pytest.mark.parametrize(("flips", "level"), [(1, "easy"), (2, "medium"), (3, "hard"), (4, None)])
def test_flip_at_an_empty_seat_adds_a_bot_changes_it_and_removes_it(flips, level):
    table = SimulatedTable()
    table.slap(1)
    table.slap(2)
    for _ in range(flips):
        table.flip(3)
    start(table, 1)
    assert events(table, "deal")[0]["bots"] == ({"3": level} if level else {})


@pytest.mark.parametrize(("bots", "seated"), [(None, {"3": "medium"}), ({2: "hard"}, {"2": "hard"})])
def test_a_player_alone_gets_a_bot(bots, seated):
    table = SimulatedTable(bots=bots)
    table.slap(1)
    start(table, 1)
    assert events(table, "deal")[0]["bots"] == seated


@pytest.mark.parametrize(("holds", "preset"), list(enumerate(PRESETS)))
def test_holding_flip_gives_the_next_preset(holds, preset):
    table = SimulatedTable()
    table.slap(1)
    for _ in range(holds):
        table.flip(1, hold_ms=800)
        table.wait(s=1)
    start(table, 1)
    assert header(table)["title"] == preset


def test_on_a_result_flip_is_a_rematch_and_slap_is_the_lobby():
    table = finished()
    table.flip(1)
    assert (table.phase, table.counts, table.turn) == ("game", {1: 26, 2: 26}, 2)
    table = finished()
    table.slap(1)
    assert table.phase == "lobby"
    start(table, 1)
    assert table.counts == {1: 26, 2: 26}


def test_the_service_button_pauses_plays_on_and_abandons():
    table = SimulatedTable(HANDS)
    table.service()
    table.wait(s=600)
    assert (table.phase, table.flip(1)) == ("paused", None)
    table.service()
    assert table.flip(1) == "flipped"
    table.service(hold_ms=2500)
    table.wait(s=3)
    told = [(event["event"], "reason" in event) for event in events(table, "pause", "resume", "abandon")]
    assert told == [("pause", True), ("resume", False), ("pause", True), ("abandon", True)]
    assert table.phase == "attract"


def test_the_service_button_opens_the_switch_test():
    lobby = SimulatedTable()
    lobby.slap(1)
    for table in (SimulatedTable(), lobby, finished()):
        table.service()
        assert table.phase == "switches"


def test_a_table_that_is_left_goes_back_to_attract_mode():
    lobby = SimulatedTable()
    lobby.slap(1)
    for table, left_s in ((lobby, 60), (finished(), 25), (SimulatedTable(HANDS), 300)):
        table.wait(s=left_s - 1)
        assert table.phase != "attract"
        table.wait(s=2)
        assert table.phase == "attract"


def test_a_button_that_is_leaned_on_is_named():
    table = SimulatedTable(HANDS)
    table.slap(2, hold_ms=5000)
    table.wait(s=4)
    assert "Seat 2" in events(table, "notice")[0]["text"]


@pytest.mark.parametrize("mistake", [{"hands": {1: "5H", 2: "5H"}}, {"rules": "clasic"}, {"bots": {1: "x"}}])
def test_a_mistake_raises_ratscrew_error(mistake):
    with pytest.raises(RatscrewError):
        SimulatedTable(**mistake)
