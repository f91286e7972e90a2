"""People who come and go on an ordinary evening."""

from unittest.mock import ANY

import pytest
from msgspec.structs import replace

from engine.cards import seeded_deck
from engine.contracts.messages import Match, Orders
from engine.contracts.wiring import Lamp
from engine.events import Burned, Ended, Flipped
from engine.record import Header, Labels, Record, format_record
from engine.replay import replay
from engine.rules import CLASSIC, PRESETS
from engine.slap_times import fastest_slaps
from ratscrew.table.events import Abandoned, Booked, Dealt, Seated, Unlocked, Warned
from tests.ratscrew.table.bench import Bench

LONG = {1: "2C 3C 4C 5C 6C 7C 8C", 2: "9D TD 2D 3D 4D 5D 6D", 3: "5H 6H 7H 8H 9H TH 2H"}  # no early pattern


def started(*seats, rules=CLASSIC, seed=0):
    bench = Bench(dealt=False, rules=rules, seed=seed)
    for seat in seats:
        bench.press("slap", seat)
    bench.press("flip", seats[0])
    return bench


def restarted(hands, rules=CLASSIC, bots=None):
    """A walk-up game with known cards, which waits for its players as after a power cut."""
    labels = Labels(title="house", walk_up=True, bots=bots or {})
    record = Record(Header({seat: tuple(hand.split()) for seat, hand in hands.items()}, 1, rules, labels))
    bench = Bench(dealt=False)
    bench.journal.text = bytearray(format_record(record))
    bench.table.resume(record)
    return bench


def walk_up(hands, rules=CLASSIC, bots=None):
    bench = restarted(hands, rules, bots)
    bench.press("slap", *(hands.keys() - (bots or {})))
    return bench


def play_out(bench, *seats):
    while bench.phase == "game":
        bench.play_a_moment(*seats)


def rematch(bench, seat):
    bench.wait(3)
    bench.press("flip", seat)
    return bench.seen(Dealt)[-1]


def test_a_seat_that_does_not_flip_is_warned_and_then_a_bot_stands_in():
    bench = walk_up(LONG)
    bench.press("flip", 1)
    bench.wait(4.9)
    assert bench.seen(Warned) == []
    bench.wait(0.2)
    assert (bench.seen(Warned), bench.scene.warned) == ([Warned(2)], {2})
    for _ in range(4):
        bench.wait(1.2)
        assert bench.press("flip", 1, 3) == "ignored"
    assert bench.seen(Seated) == []
    bench.wait(0.2)
    assert (bench.seen(Seated), bench.scene.view.turn) == ([Seated(ANY, 2, "easy")], 3)


@pytest.mark.parametrize("kind", ["flip", "slap"])
def test_any_press_takes_the_cards_back_and_costs_nothing(kind):
    bench = walk_up(LONG)
    bench.press("flip", 1)
    bench.wait(11)
    assert bench.press(kind, 2) is None
    assert (bench.seen(Seated)[-1], bench.scene.view.counts[2]) == (Seated(ANY, 2, None), 6)
    assert [bench.press("flip", seat) for seat in (3, 1)] == ["flipped"] * 2
    bench.wait(3)
    assert bench.press("flip", 2) == "flipped"


def test_the_others_play_on_and_the_leaver_is_not_in_the_rematch():
    bench = started(1, 2, 3, rules=PRESETS["quick"])
    play_out(bench, 1, 3)
    assert (bench.phase, bench.seen(Seated)) == ("result", [Seated(ANY, 2, "easy")])
    assert (deal := rematch(bench, 1)).counts == {1: 26, 3: 26}
    assert deal.bots == {}


def test_a_leaver_who_flips_at_the_result_is_in_the_rematch():
    bench = started(1, 2, 3, rules=PRESETS["quick"])
    play_out(bench, 1, 3)
    assert list(rematch(bench, 2).counts) == [1, 2, 3]


def test_a_seat_that_the_table_keeps_flipping_for_has_left():
    bench = walk_up(LONG, PRESETS["match"])
    while not bench.seen(Seated):
        bench.play_a_moment(1, 3)
    assert [card.seat for card in bench.seen(Flipped) if card.auto] == [2, 2]


def test_a_slap_at_a_bots_seat_takes_it_over_and_a_flip_says_so():
    bench = walk_up(LONG, bots={2: "hard"})
    bench.press("flip", 2)
    assert bench.answer(2) == "SLAP to take this seat"
    bench.press("flip", 1)
    bench.press("slap", 2)
    bench.wait(3)
    assert (bench.scene.players[2].bot, bench.press("flip", 2)) == (None, "flipped")


def test_taking_over_a_bot_with_a_double_slap_burns_nothing_and_a_later_slap_counts():
    bench = walk_up(LONG, bots={2: "hard"})
    bench.press("flip", 1)
    for _ in range(3):
        assert bench.press("slap", 2) is None
        bench.wait(0.25)
    assert (bench.scene.players[2].bot, bench.scene.view.counts[2]) == (None, 7)
    assert bench.press("slap", 2) == "burned"


def test_a_slap_straight_after_coming_back_with_a_flip_counts():
    bench = walk_up(LONG)
    bench.press("flip", 1)
    bench.wait(11)
    bench.press("flip", 2)
    bench.wait(0.3)
    assert bench.press("slap", 2) == "burned"


def test_in_a_short_game_a_wrong_slap_while_out_costs_ten_seconds_and_not_the_game():
    bench = walk_up({1: "2C", 2: "5D 9D 3D 7D", 3: "8H 4H 3H 7H"}, PRESETS["quick"])
    bench.press("flip", 1)
    assert bench.press("slap", 1) == "burned"
    for seat in (2, 3, 2, 3, 2, 3):
        bench.wait(1.6)
        bench.press("flip", seat)
    assert (bench.press("slap", 1), Lamp(1, "lockout") in bench.lit) == ("ignored", True)
    bench.wait(0.4)
    assert (bench.press("slap", 1), bench.scene.view.counts[1]) == ("won", 7)
    assert bench.seen(Unlocked) == [Unlocked(bench.seen(Burned)[0].t_us + 10_000_000, 1)]


def test_friends_who_slap_a_second_late_are_dealt_in_and_the_bot_makes_way():
    bench = started(1)
    for seat in (2, 4):
        bench.wait(1)
        bench.press("slap", seat)
    assert (sorted(bench.scene.view.counts.values()), bench.seen(Dealt)[-1].bots) == ([17, 17, 18], {})
    assert (list(bench.scene.players), [scored for _, scored in bench.journal.ended]) == (
        [1, 2, 4],
        [False] * 2,
    )


def test_a_later_slap_books_the_next_game():
    bench = started(1, 2, rules=PRESETS["quick"])
    for _ in range(30):
        bench.play_a_moment(1, 2)
    for _ in range(3):
        bench.press("slap", 4)
    assert (bench.seen(Booked), bench.scene.booked, len(bench.seen(Dealt))) == ([Booked(ANY, 4)], {4}, 1)
    play_out(bench, 1, 2)
    assert list(rematch(bench, 4).counts) == [1, 2, 4]


def test_the_game_ends_at_once_when_the_only_person_is_knocked_out():
    bench = walk_up(LONG | {1: "2C"}, bots={2: "easy", 3: "easy"})
    bench.press("flip", 1)
    [end] = bench.seen(Ended)
    assert (bench.phase, end.places, end.stopped) == ("result", (2, 3, 1), True)
    assert replay(bench.record)[1][-1] == end
    assert rematch(bench, 1).bots == {2: "easy", 3: "easy"}


def test_it_goes_on_while_that_person_may_slap_back_in_and_ends_with_their_wrong_slap():
    bench = walk_up(LONG | {1: "2C"}, PRESETS["party"], bots={2: "easy", 3: "easy"})
    bench.press("flip", 1)
    assert (bench.phase, bench.scene.view.hopefuls) == ("game", {1})
    assert (bench.press("slap", 1), bench.phase) == ("burned", "result")


def test_a_game_that_everybody_leaves_is_given_up_within_a_minute_and_a_half():
    bench = started(1, 2, 3, 4, rules=PRESETS["party"])
    bench.wait(90)
    assert (bench.phase, bench.seen(Abandoned)) == ("attract", [Abandoned(ANY, "Everybody has left.")])


def test_someone_who_could_slap_back_in_and_only_watches_gets_their_place_after_five_races():
    deck = seeded_deck(1)
    hands = {1: deck[0], 2: " ".join(deck[1::2]), 3: " ".join(deck[2::2])}
    bench = walk_up(hands, replace(PRESETS["party"], chances={}), {2: "easy", 3: "easy"})
    bench.press("flip", 1)
    play_out(bench)
    assert (bench.phase, bench.scene.view.places[-1], len(replay(bench.record)[0].races)) == ("result", 1, 5)
    assert list(rematch(bench, 1).counts) == [1, 2, 3]


@pytest.mark.parametrize("comes_back", [True, False])
def test_the_last_person_with_cards_has_time_to_come_back(comes_back):
    deck = [card for card in seeded_deck(1) if card != "2C"]
    bench = walk_up({1: "2C", 2: " ".join(deck[::2]), 3: " ".join(deck[1::2])}, bots={3: "easy"})
    bench.press("flip", 1)
    bench.wait(29)
    assert (bench.phase, bench.scene.last_call) == ("game", True)
    if comes_back:
        bench.press("flip", 2)
    bench.wait(2)
    assert (bench.phase, bench.scene.last_call) == ("game" if comes_back else "result", False)


def test_a_stand_in_has_no_head_start_on_a_fresh_pattern():
    bench = walk_up({1: "2C 4C 9C", 2: "3D 4D 8D"}, PRESETS["match"])
    for _ in range(2):
        bench.press("flip", 1)
        bench.wait(5.2)
    assert (bench.seen(Seated), bench.press("slap", 1)) == ([Seated(ANY, 2, "easy")], "won")


def test_children_who_only_tap_flip_are_not_stuck_at_a_pattern():
    bench = walk_up({1: "5C 9C 3C", 2: "5D 4D 8D"})
    for _ in range(60):
        bench.press("flip", 1, 2)
        bench.wait(0.2)
    assert (bench.scene.view.race.pattern, bench.scene.players[1].away) == ("double", False)


def test_a_pattern_that_all_missed_does_not_shorten_the_next_turn():
    bench = walk_up({1: "5C 9C", 2: "5D 4D", 3: "8H 7H"})
    bench.press("flip", 1)
    bench.press("flip", 2)
    bench.wait(9)
    bench.press("slap", 3)
    bench.wait(1)
    bench.press("flip", 3)
    bench.wait(4.9)
    assert bench.scene.warned == set()


def test_a_bot_that_a_passer_by_took_over_and_left_is_in_the_rematch():
    bench = Bench(dealt=False, rules=PRESETS["quick"])
    for kind, seat in [("slap", 1), ("flip", 2), ("flip", 3), ("flip", 1), ("slap", 3)]:
        bench.press(kind, seat)
    play_out(bench, 1)
    assert ((deal := rematch(bench, 1)).bots, list(deal.counts)) == ({2: "easy", 3: "easy"}, [1, 2, 3])


def test_nobody_is_promised_the_next_game_when_a_match_is_waiting():
    bench = started(1, 2)
    bench.table.context.dashboard.orders = Orders(Match("m", "Final", {1: "Ann", 2: "Bo"}, CLASSIC))
    bench.press("slap", 3)
    assert (bench.answer(3), bench.seen(Booked), len(bench.seen(Dealt))) == ("A match is next", [], 1)


def test_a_leavers_press_after_a_restart_takes_the_cards_back():
    bench = walk_up(LONG, bots={2: "easy", 3: "easy"})
    bench.wait(10.5)
    again = Bench(dealt=False)
    again.table.resume(bench.record)
    again.press("slap", 1)
    assert (again.scene.phase, again.scene.players[1].bot) == ("game", None)


def test_presses_that_do_nothing_keep_neither_a_seat_nor_a_game():
    bench = started(1, 2)
    for _ in range(60):
        bench.wait(1)
        if bench.phase == "game":
            bench.press("flip", 4)
    assert bench.phase == "attract"


def test_after_a_restart_those_who_are_there_play_on_without_one_who_is_not():
    bench = restarted(LONG)
    bench.wait(60)
    bench.press("slap", 1, 3)
    bench.wait(9)
    assert bench.scene.phase == "paused"
    bench.wait(1)
    assert (bench.scene.phase, bench.seen(Seated)) == ("game", [Seated(ANY, 2, "easy")])


def test_a_restart_remembers_who_has_left_and_who_has_booked():
    bench = walk_up(LONG)
    bench.wait(11)
    bench.press("slap", 4)
    again = Bench(dealt=False)
    again.table.resume(bench.record)
    again.press("slap", 2, 3)
    assert (again.scene.phase, again.scene.players[1].away, again.scene.booked) == ("game", True, {4})


@pytest.mark.parametrize("match", [False, True])
def test_nobody_comes_or_goes_in_a_match_or_a_stacked_deal(match):
    bench = Bench(dealt=not match)
    if match:
        bench.table.context.dashboard.orders = Orders(Match("m", "Final", {1: "Ann", 2: "Bo"}, CLASSIC))
        bench.wait(1)
        bench.press("slap", 1, 2)
    assert (bench.press("slap", 3), bench.answer(3)) == ("ignored", "Not in this game")
    bench.wait(200)
    assert (bench.phase, len(bench.seen(Dealt)), bench.seen((Warned, Seated, Booked))) == ("game", 1, [])


def test_four_who_slap_for_the_lobby_are_all_in_it_and_can_still_leave():
    bench = started(1, 2, 3, 4, rules=replace(CLASSIC, flip_limit=4))
    play_out(bench, 1, 2, 3, 4)
    bench.wait(3)
    for seat in (1, 2, 3, 4):
        bench.press("slap", seat)
        bench.wait(0.2)
    assert (bench.phase, list(bench.scene.players)) == ("lobby", [1, 2, 3, 4])
    bench.wait(0.5)
    bench.press("slap", 2)
    assert list(bench.scene.players) == [1, 3, 4]


def test_mashing_flip_as_the_game_ends_does_not_skip_the_result():
    bench = walk_up({1: "2C", 2: "3C"})
    for _ in range(45):
        bench.press("flip", 1)
        bench.wait(0.2)
    assert (bench.scene.phase, bench.answer(1)) == ("result", "One moment")
    bench.wait(1)
    bench.press("flip", 1)
    assert bench.phase == "game"


def blinks(bench, lamp):
    states = []
    for _ in range(6):
        bench.wait(0.25)
        states.append(lamp in bench.lit)
    return states in ([True, False] * 3, [False, True] * 3)


def test_lamps_blink_for_going_out_coming_back_and_a_warning():
    bench = walk_up({1: "5C", 2: "5D 9D", 3: "8H 7H"}, PRESETS["quick"])
    bench.press("flip", 1)
    assert blinks(bench, Lamp(1, "lockout"))
    bench.press("flip", 2)
    bench.press("slap", 1)
    assert blinks(bench, Lamp(1, "turn"))
    bench.wait(1)
    assert bench.lit == {Lamp(1, "turn")}
    assert not blinks(bench, Lamp(1, "turn"))
    bench.wait(2)
    assert blinks(bench, Lamp(1, "turn"))


def test_mashing_flip_to_find_the_patterns_sets_no_record_on_the_screen_or_from_the_journal():
    bench = walk_up({1: "2C 3C 4C 5C 6C 9C", 2: "2D 3D 4D 5D 6D"})
    bench.press("flip", 1)
    for _ in range(1001):  # after which a button's idle presses are not journalled
        bench.press("flip", 1)
    for _ in range(5):
        bench.press("flip", 2)
        assert bench.press("flip", 1) == "ignored"
        bench.wait(0.25)
        bench.press("slap", 1)
        bench.wait(1.5)
        bench.press("flip", 1)
    bench.wait(3)
    assert (bench.scene.phase, bench.scene.fastest) == ("result", None)
    assert [race.slaps[0].delay_us for race in replay(bench.record)[0].races] == [749_000] * 5
    assert fastest_slaps(bench.record, replay(bench.record)[0]) == {}


@pytest.mark.parametrize(
    ("reaction_s", "rules", "fastest_us"),
    [(0.004, CLASSIC, None), (0.149, CLASSIC, 150_000), (0.3, PRESETS["family"], None)],
)
def test_a_guess_takes_the_pile_but_is_no_record_and_nor_is_a_slap_under_a_handicap(
    reaction_s, rules, fastest_us
):
    bench = walk_up({1: "2C 3C 4C 5C 6C 9C", 2: "2D 3D 4D 5D 6D"}, rules)
    for _ in range(5):
        bench.press("flip", 1)
        bench.press("flip", 2)
        bench.wait(reaction_s)
        bench.press("slap", 1)
        bench.wait(1.5)
    bench.wait(3)
    assert (bench.scene.phase, bench.scene.view.places) == ("result", (1, 2))
    assert (bench.scene.fastest and bench.scene.fastest.reaction_us) == fastest_us
