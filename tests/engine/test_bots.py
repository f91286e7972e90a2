from collections import Counter
from random import Random

import pytest

from engine import bot_game
from engine.bot_game import play_bots
from engine.bots import LEVELS
from engine.cards import DECK, deal_out
from engine.record import Header
from engine.rules import Rules


def wins(levels, games):
    won = Counter()
    for number in range(games):
        random, first = Random(number), 1 + number % 2
        referee, _ = play_bots(
            Header(deal_out(random.sample(DECK, 52), levels, first), first), levels, random
        )
        assert len(referee.hands[referee.winner]) == 52
        won[referee.winner] += 1
    return won


@pytest.mark.parametrize(("weaker", "stronger"), [("easy", "medium"), ("medium", "hard")])
def test_a_higher_level_wins_more(weaker, stronger):
    assert wins({1: LEVELS[weaker], 2: LEVELS[stronger]}, 40)[2] > 30


def test_a_game_without_end_is_stopped(monkeypatch):
    monkeypatch.setattr(bot_game, "MAX_FLIPS", 500)
    header = Header({1: ("JH", "2H", "3H"), 2: ("4S", "JS", "5S")}, 1, Rules(patterns=(), burn=0))
    referee, _ = play_bots(header, dict.fromkeys((1, 2), LEVELS["hard"]), Random(0))
    assert (referee.winner, referee.flips) == (None, 500)
