"""Whose slap is the fastest: luck and blind slapping earn nothing."""

from itertools import count

import pytest

from bench import blind_slaps
from engine.cards import DECK
from engine.events import Press
from engine.record import Header, Mark, Record
from engine.referee import Referee
from engine.rules import CLASSIC, Rules
from engine.slap_times import fastest_slaps


def fastest(*races, wrong=0, marks=(), flip_ms=None):
    """In ms, by seat. Each race gives the seats' reactions to a double, and seat 1 then makes wrong slaps."""
    hands = {seat: tuple(card for card in DECK if card[1] == suit) for seat, suit in ((1, "C"), (2, "D"))}
    header = Header(hands, 1, Rules(chances={}, burn=0))
    referee, clock = Referee(hands, 1, header.rules), count(0, 10_000_000)

    def flip():
        referee.judge([Press(next(clock), referee.turn, "flip")])

    for race in races:
        flip()
        flip()
        opened_us = referee.now_us
        flips = [Press(opened_us + ms * 1000, seat, "flip") for seat, ms in (flip_ms or {}).items()]
        referee.judge([*flips, *(Press(opened_us + ms * 1000, seat, "slap") for seat, ms in race.items())])
    flip()
    for _ in range(wrong):
        referee.judge([Press(next(clock), 1, "slap")])
    assert (len(referee.races), referee.wrong_slaps[1]) == (len(races), wrong)
    slaps = fastest_slaps(Record(header, marks=marks), referee)
    return [(seat, slap.reaction_us // 1000) for seat, slap in slaps.items()]


def alone(*times_ms):
    return [{1: ms} for ms in times_ms]


@pytest.mark.parametrize(("wrong", "found"), [(0, [(1, 400)]), (1, [(1, 410)]), (2, [(1, 900)]), (3, [])])
def test_a_time_must_be_matched_five_times_and_once_more_for_each_wrong_slap(wrong, found):
    assert fastest(*alone(410, 160, 900, 380, 400, 390, 161), wrong=wrong) == found


def test_a_beaten_slap_counts_and_the_fastest_person_is_first():
    assert fastest(*[{1: 400, 2: 350}] * 5) == [(2, 350), (1, 400)]


@pytest.mark.parametrize(("first_ms", "found"), [(20, []), (300, [(1, 300)])])
def test_a_guess_proves_nothing_and_nor_does_following_another_hand(first_ms, found):
    assert fastest(*[{1: first_ms, 2: first_ms + 150}] * 5) == found


@pytest.mark.parametrize(("flip_ms", "found"), [({1: 60}, []), ({2: 60}, [(1, 280), (2, 300)])])
def test_a_slap_proves_nothing_once_the_turn_has_been_refused_its_flip(flip_ms, found):
    """It is seat 1's turn in each race."""
    assert fastest(*[{1: 280, 2: 300}] * 5, flip_ms=flip_ms) == found


def test_a_race_in_doubt_and_a_slap_after_the_hint_prove_nothing():
    assert fastest(*alone(*[400] * 5), marks=(Mark(0, doubt_us=(10_000_000, 10_000_001)),)) == []
    assert fastest(*alone(*[400] * 4, 3000)) == []


@pytest.mark.parametrize(("before", "first"), [(1, 1), (2, 2)])
def test_of_a_dead_heat_the_one_who_got_the_pile_is_first(before, first):
    """The winner of the race before flips first, so the other flips the pattern and loses the dead heat."""
    assert fastest(*[{before: 300, 3 - before: 310}] * 4, {1: 400, 2: 400})[0] == (first, 400)


@pytest.mark.parametrize("way", blind_slaps.WAYS)
def test_a_blind_player_stays_behind_an_honest_one_who_is_listed_in_most_games(way):
    found = blind_slaps.play(way, CLASSIC, players=4, games=60)
    assert found.honest_us < found.blind_us and found.honest_games > 30
