"""Our own bots: a model of people's reflexes, at three levels."""

from math import exp, floor
from random import Random
from statistics import NormalDist
from typing import Any

from msgspec import Struct

from engine.sight import Bot, Sight

SPREAD = 0.22  # of the logarithm of a reaction time

# Reaction times are log-normal. Picking among a thousand quantiles is quicker than drawing one.
_SLOWNESS = [exp(NormalDist(sigma=SPREAD).inv_cdf((step + 0.5) / 1000)) for step in range(1000)]


class Level(Struct, frozen=True):
    """A factory of bots."""

    reaction_ms: int  # median, from a card to the slap
    flip_ms: int  # mean, from its turn to the flip
    overlooks: float  # the share of patterns that it sees only at a second look
    twitches: float  # the share of other cards that it slaps

    def __call__(self, seat: int, rules: dict[str, Any], random: Random) -> Bot:
        return _HonestBot(self, seat, random)


LEVELS = {
    "easy": Level(reaction_ms=700, flip_ms=650, overlooks=0.30, twitches=0.015),
    "medium": Level(reaction_ms=520, flip_ms=600, overlooks=0.12, twitches=0.010),
    "hard": Level(reaction_ms=400, flip_ms=550, overlooks=0.04, twitches=0.005),
}
DEFAULT_LEVEL = "medium"


class _HonestBot:
    def __init__(self, level: Level, seat: int, random: Random) -> None:
        self._level = level
        self._seat = seat
        self._random = random

    def slap_after_ms(self, sight: Sight) -> float | None:
        if sight.pattern is None:
            return self._react_ms(sight, 1) if self._random.random() < self._level.twitches else None
        return self._react_ms(sight, 2 if self._random.random() < self._level.overlooks else 1)

    def flip_after_ms(self, sight: Sight) -> float | None:
        if sight.pattern is None:
            return (0.7 + 0.6 * self._random.random()) * self._level.flip_ms
        return None

    def _react_ms(self, sight: Sight, looks: int) -> float:
        look_ms = (
            self._level.reaction_ms * _SLOWNESS[floor(self._random.random() * 1000)] + self._random.random()
        )
        free_ms = (sight.free_us[self._seat] - sight.t_us) / 1000
        # A bot that is locked out has had time to look, and waits with its hand over the button.
        return max(looks * look_ms, free_ms + looks * look_ms / 4)
