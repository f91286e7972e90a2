"""The referee's finer points: ties, later races, what its events say, and the way time is given to it."""

import pytest

from engine.cards import SEATS
from engine.events import NEVER, Burned, Ended, Flipped, Press, Taken
from tests.engine.games import Game


def events(game, kind):
    return [event for event in game.events if isinstance(event, kind)]


@pytest.mark.parametrize(
    ("hands", "script"),
    [
        pytest.param({1: "5H 2H 3H 4H 6H", 2: "5S 9S"}, "f1 f2 s2", id="cards before races"),
        pytest.param(
            {1: "5H 6H 7H 9H", 2: "5S 6S 7S 2S 3S 4S"}, "f1 f2 s1 f1 f2 s1 f1 f2 s2", id="two races to one"
        ),
        pytest.param({1: "5H 9H", 2: "5S 2S 3S 4S"}, "f1 f2 s1 s2@3100", id="a lost race is not counted"),
        pytest.param({1: "5H 9H", 2: "5S 2S 3S 4S"}, "f1 s1 f2 s1", id="races before wrong slaps"),
        pytest.param({1: "5H 9H 8H", 2: "2S 3S"}, "f1 s1 s2 s2@9000", id="one wrong slap to two"),
    ],
)
def test_on_time_cards_then_races_then_fewest_wrong_slaps_beat_the_order_of_seats(hands, script):
    assert Game(hands, f"{script} @60000", time_limit_s=20, burn=0).places == (1, 2)


def test_on_time_those_still_in_are_placed_by_most_cards_and_above_those_who_are_out():
    hands = {1: "2H", 2: "3H 4H", 3: "5H 6H 7H 8H", 4: "9H 2S 3S"}
    [ended] = events(Game(hands, "f1 @60000", time_limit_s=20), Ended)
    assert (ended.winner, ended.places, ended.on_time) == (3, (3, 4, 2, 1), True)


@pytest.mark.parametrize(
    ("first", "places"), [(1, (2, 3, 4, 1)), (2, (3, 4, 1, 2)), (3, (4, 1, 2, 3)), (4, (1, 2, 3, 4))]
)
def test_a_full_tie_on_time_goes_clockwise_from_the_seat_after_the_first_flipper(first, places):
    assert Game({1: "2H", 2: "3H", 3: "4H", 4: "5H"}, "@1000", first, time_limit_s=1).places == places


def test_a_game_that_is_played_out_does_not_end_on_time():
    [ended] = events(Game({1: "2H", 2: "3H 4H"}, "f1", time_limit_s=20), Ended)
    assert (ended.winner, ended.on_time) == (2, False)


@pytest.mark.parametrize(
    ("flipper", "order"), [(1, [2, 3, 4, 1]), (2, [3, 4, 1, 2]), (3, [4, 1, 2, 3]), (4, [1, 2, 3, 4])]
)
def test_whoever_flipped_comes_last_in_a_dead_heat(flipper, order):
    hands = {1: "JH 2H", 2: "JS 2S", 3: "JD 2D", 4: "JC 2C"}
    game = Game(hands, f"f{flipper} s1@2000 s2@2000 s3@2000 s4@2000", flipper, patterns=["jack"])
    assert [slap.seat for slap in game.races[0].slaps] == order


def test_two_flips_at_the_instant_of_the_deal_both_count_if_they_are_in_turn():
    game = Game({1: "5H 9H", 2: "6S 3S"}, "f2@0 f1@0")
    assert (game.pile, game.times_ms(Flipped)) == (["5H", "6S"], [0, 0])


@pytest.mark.parametrize("seat", [1, 3])
def test_a_flip_out_of_turn_is_ignored_on_either_side_of_the_turn(seat):
    assert Game({1: "5H 9H", 2: "6S", 3: "7D"}, f"f1 f{seat}").verdicts == ["flipped", "ignored"]


def test_each_race_keeps_its_own_slaps_with_their_reactions_and_margins():
    hands = {1: "5H 6H 9H", 2: "5S 6S 3S", 3: "5D 7D"}
    script = "f1@50 f2@100 s2@300 s1@890 f2@2000 f3@2100 f1@2200 s3@2500 s1@2540 s1@2600 s2@2700"
    game = Game(hands, script)
    assert [[(s.seat, s.reaction_us, s.margin_us) for s in race.slaps] for race in game.races] == [
        [(2, 200_000, 0), (1, 790_000, 590_000)],
        [(3, 300_000, 0), (1, 340_000, 40_000), (2, 500_000, 200_000)],
    ]
    assert game.view().race == game.races[1]


def test_a_slap_on_the_first_card_after_a_race_has_settled_is_wrong():
    assert Game({1: "5H 9H", 2: "5S 3S 4S"}, "f1 f2 s1 f1 s2").verdicts[-1] == "burned"


@pytest.mark.parametrize(("seat", "chances"), [(1, 3), (3, 3), (4, 3), (2, 0)])
def test_burning_the_last_card_ends_a_challenge_only_for_the_seat_that_is_answering(seat, chances):
    assert Game({1: "KH 9H", 2: "2S", 3: "3C", 4: "4D"}, f"f1 s{seat}").view().chances == chances


@pytest.mark.parametrize(
    ("script", "burn_to", "reason", "to"),
    [
        ("f1 s3", "pile", "no_pattern", None),
        ("f1 s3", "flipper", "no_pattern", 1),
        ("f1 f2 s3@2100", "pile", "challenge_over", None),
    ],
)
def test_a_burn_says_why_and_who_got_the_card(script, burn_to, reason, to):
    game = Game({1: "JH 9H", 2: "2S 3S", 3: "7D 8D"}, script, burn_to=burn_to)
    [burn] = events(game, Burned)
    assert (burn.seat, burn.count, burn.reason, burn.to) == (3, 1, reason, to)
    assert game.wrong_slaps == {3: 1}


def test_a_taken_pile_counts_its_burned_cards_and_does_not_show_them():
    [taken] = events(Game({1: "QH 9H", 2: "2S 3S 4S", 3: "7D 8D"}, "f1 s3 f2 f2"), Taken)
    assert (taken.seat, taken.count, taken.pile) == (1, 4, ("QH", "2S", "3S"))


@pytest.mark.parametrize("script", ["", "f1 f2 f2 s1", "f1 @60000", "f1 f2 f2 @60000"])
def test_no_challenge_shows_at_the_deal_after_a_taken_pile_or_after_the_end(script):
    view = Game({1: "AH 9H", 2: "2S 2D 4S"}, script, time_limit_s=20).view()
    assert (view.challenger, view.chances) == (None, 0)


def test_flips_are_counted_and_the_tables_own_are_marked():
    game = Game({1: "5H 9H", 2: "6S 3S"}, "f1 @3000", auto_flip_ms=2000)
    assert (game.flips, [flip.auto for flip in events(game, Flipped)]) == (2, [False, True])


@pytest.mark.parametrize(
    ("script", "change_us", "locked_out"),
    [
        ("f1 s3", 3_500_000, [3]),
        ("f1 s3 f2@2100 s1@2200", 2_800_000, [3]),
        ("f1 s3 f2@2100 s1@2200 @2800", 3_500_000, [3]),
        ("f1 s3 @3500", NEVER, []),
    ],
)
def test_the_view_next_changes_when_a_settle_or_a_lockout_ends(script, change_us, locked_out):
    game = Game({1: "5H 9H", 2: "5S 3S", 3: "7D 8D"}, script)
    assert (game.next_change_us, list(game.view().lockouts)) == (change_us, locked_out)


def test_one_step_fires_every_timer_on_the_way_and_time_never_goes_back():
    game = Game({1: "5H 9H", 2: "6S 3S"}, auto_flip_ms=2000)
    assert [event.t_us for event in game.advance(5_000_000)] == [2_000_000, 4_000_000]
    assert (game.advance(1_000_000), game.now_us) == ([], 5_000_000)


def test_an_auto_flip_a_microsecond_before_a_dead_heat_decides_its_order():
    game = Game({1: "5H 9H", 2: "5S 4S", 3: "7D", 4: "8D"}, "f1", auto_flip_ms=2000)
    game.judge([Press(3_000_001, seat, "slap") for seat in SEATS])
    assert [slap.seat for slap in game.races[0].slaps] == [3, 4, 1, 2]
