"""The bots' interface: what a bot is told, and what it is asked. See docs/bots.md."""

from collections.abc import Callable, Mapping
from random import Random
from typing import Any, Protocol

from msgspec import Struct

from engine.cards import Card


class Sight(Struct, frozen=True, gc=False):
    """What every player can see at one instant. Nothing in it can be changed, so a bot may keep it."""

    t_us: int  # game time
    pile: tuple[Card, ...]  # the flipped cards, oldest first
    pattern: str | None  # the one that `pile` shows under the rules in force
    burned: int  # face down, under the pile
    counts: Mapping[int, int]  # cards held, by seat
    flipper: int | None  # the seat that flipped the top card
    turn: int  # as the turn lamp shows it
    chances: int  # left in the challenge
    flips: int  # in the game so far
    free_us: Mapping[int, int]  # when each seat's latest lockout ends, or 0


class Bot(Protocol):
    """It plays one seat for one game. An answer is a delay, or None for no press."""

    def slap_after_ms(self, sight: Sight, /) -> float | None:
        """Asked at every card."""

    def flip_after_ms(self, sight: Sight, /) -> float | None:
        """Asked at its turn. The delay starts when the settle and its own lockout are over."""


# Usually a class. It is given a seat, the rules as a record has them, and all the luck that it may use.
BotFactory = Callable[[int, dict[str, Any], Random], Bot]
