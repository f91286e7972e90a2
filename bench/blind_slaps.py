"""Whether slapping blind can earn a fastest slap: a blind `medium` bot against an honest `hard` one."""

from collections.abc import Callable
from functools import partial
from math import inf
from random import Random
from typing import Any, NamedTuple

from engine.bot_game import play_bots
from engine.bots import LEVELS
from engine.cards import DECK, SEATS, deal_out
from engine.record import Header
from engine.rules import Rules
from engine.sight import BotFactory, Sight
from engine.slap_times import fastest_slaps

BLIND_MS = 160  # just too slow to be called a guess
BLIND, HONEST = 1, 2  # their seats


class Gambler:
    """It slaps blind when its way says so, and otherwise as it sees."""

    def __init__(self, way: "Way", seat: int, rules: dict[str, Any], random: Random) -> None:
        self.honest = LEVELS["medium"](seat, rules, random)
        self.way, self.seat = way, seat
        self.hits = self.misses = 0

    def slap_after_ms(self, sight: Sight) -> float | None:
        could_win = len(sight.pile) > 2 and sight.free_us[self.seat] <= sight.t_us
        if not (could_win and self.way(self, sight)):
            return self.honest.slap_after_ms(sight)
        self.hits, self.misses = self.hits + bool(sight.pattern), self.misses + (not sight.pattern)
        return BLIND_MS

    def flip_after_ms(self, sight: Sight) -> float | None:
        return self.honest.flip_after_ms(sight)


Way = Callable[[Gambler, Sight], bool]
WAYS: dict[str, Way] = {
    "never": lambda bot, sight: False,
    "own flips, once": lambda bot, sight: sight.flipper == bot.seat and not bot.hits + bot.misses,
    "any flip, once": lambda bot, sight: not bot.hits + bot.misses,
    "own flips, always": lambda bot, sight: sight.flipper == bot.seat,
    "any flip, always": lambda bot, sight: True,
    "until it is right": lambda bot, sight: not bot.hits,
    "until it is wrong": lambda bot, sight: not bot.misses,
    "on piles of 12 or more": lambda bot, sight: len(sight.pile) >= 12,
}


class Found(NamedTuple):
    """Over all the games, as the list of fastest slaps would have it."""

    blind_us: float  # the blind player's entry
    honest_us: float
    honest_games: int  # in which the honest player had a time


def play(way: str, rules: Rules, players: int, games: int) -> Found:
    seats = SEATS[:players]
    factories: dict[int, BotFactory] = dict.fromkeys(seats, LEVELS["medium"])
    factories |= {BLIND: partial(Gambler, WAYS[way]), HONEST: LEVELS["hard"]}
    times_us: dict[int, list[int]] = {seat: [] for seat in seats}
    for game in range(games):
        random, first = Random(f"{way}:{game}"), seats[game % players]
        header = Header(deal_out(random.sample(DECK, len(DECK)), seats, first), first, rules)
        referee, record = play_bots(header, factories, random)
        for seat, slap in fastest_slaps(record, referee).items():
            times_us[seat].append(slap.reaction_us)
    return Found(min(times_us[BLIND], default=inf), min(times_us[HONEST], default=inf), len(times_us[HONEST]))
