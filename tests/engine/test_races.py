import pytest

from engine.races import closest_race
from tests.engine.games import Game

HANDS = {1: "JH 2H", 2: "2S", 3: "2D"}


def races(*behind_ms):
    """Seat 1 wins a race for each item, which says how far behind seats 2 and 3 were."""
    return [
        Game(
            HANDS,
            "f1 s1 " + " ".join(f"s{seat}@{2000 + ms}" for seat, ms in enumerate(margins_ms, 2)),
            patterns=["jack"],
        ).races[0]
        for margins_ms in behind_ms
    ]


def test_the_closest_race_is_the_one_whose_second_hand_was_nearest():
    assert closest_race(races([], [30, 31], [4, 500], [90])).margin_us == 4000


@pytest.mark.parametrize("uncontested", [0, 2])
def test_there_is_no_closest_race_until_a_second_hand_comes_down(uncontested):
    assert closest_race(races(*[[]] * uncontested)) is None
