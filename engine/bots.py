"""Bots. They are told only the events, which any player at the table sees, and spot patterns themselves."""

from collections.abc import Iterable, Mapping
from math import exp
from random import Random
from statistics import NormalDist
from typing import Literal

from msgspec import Struct

from engine.cards import SEATS, Card
from engine.events import NEVER, Burned, Ended, Event, Flipped, Judged, Press, Taken, WentOut
from engine.patterns import showing
from engine.rules import Rules

SPREAD = 0.22  # of the logarithm of a reaction time
STOP_US = 200_000  # a hand that is this near the button cannot be pulled back
BLIND_US = 80_000  # to slap without looking

# Reaction times are log-normal. Picking among a thousand quantiles is quicker than drawing one.
_SLOWNESS = [exp(NormalDist(sigma=SPREAD).inv_cdf((step + 0.5) / 1000)) for step in range(1000)]


class Level(Struct, frozen=True):
    reaction_ms: int  # median, from a card to the slap
    flip_ms: int  # mean, from its turn to the flip
    overlooks: float  # the share of patterns that it sees only at a second look
    twitches: float  # the share of other cards that it slaps
    blind: Literal["own_flips", "last_chances"] | None = None  # what it slaps without looking


LEVELS = {
    "easy": Level(reaction_ms=700, flip_ms=650, overlooks=0.30, twitches=0.015),
    "medium": Level(reaction_ms=520, flip_ms=600, overlooks=0.12, twitches=0.010),
    "hard": Level(reaction_ms=400, flip_ms=550, overlooks=0.04, twitches=0.005),
}
DEFAULT_LEVEL = "medium"


class Bots:
    """All the bots in one game. `due_us` is the time of their next press."""

    def __init__(self, levels: Mapping[int, Level], first: int, rules: Rules, random: Random) -> None:
        self.due_us = NEVER
        self._levels = dict(levels)
        self._rules = rules
        self._random = random.random
        self._pile: list[Card] = []
        self._chances = 0
        self._free_us = dict.fromkeys(SEATS, 0)
        self._settled_us = 0
        self._slaps_us: dict[int, int] = {}
        self._turn = first
        self._flip_us = NEVER
        self._plan_flip(0)
        self.due_us = self._flip_us

    def press(self) -> list[Press]:
        """Make the presses that are due at `due_us`. Call `watch` before asking again."""
        t_us = self.due_us
        presses = []
        if self._flip_us == t_us:
            self._flip_us = NEVER
            presses.append(Press(t_us, self._turn, "flip"))
        if self._slaps_us:
            for seat in [seat for seat, slap_us in self._slaps_us.items() if slap_us == t_us]:
                del self._slaps_us[seat]
                presses.append(Press(t_us, seat, "slap"))
        return presses

    def watch(self, events: Iterable[Event]) -> None:
        for event in events:
            if type(event) is Judged:
                continue
            if type(event) is Flipped:
                self._see_card(event)
            elif type(event) is Taken:
                self._pile.clear()
                self._chances = 0
                self._slaps_us = {
                    s: t_us for s, t_us in self._slaps_us.items() if t_us < event.t_us + STOP_US
                }
                self._settled_us = event.t_us + self._rules.settle_ms * 1000
                self._turn = event.seat
                self._plan_flip(event.t_us)
            elif type(event) is Burned:
                self._free_us[event.seat] = event.t_us + self._rules.lockout_ms * 1000
                if self._turn == event.seat:
                    self._turn = event.turn
                    self._plan_flip(event.t_us)
            elif type(event) is WentOut and self._rules.slap_back_in == "never":
                self._levels.pop(event.seat, None)
                self._slaps_us.pop(event.seat, None)
            elif type(event) is Ended:
                self._flip_us = NEVER
        self.due_us = min(self._flip_us, *self._slaps_us.values()) if self._slaps_us else self._flip_us

    def resume(self, events: Iterable[Event], now_us: int) -> None:
        """Catch up with a game that was interrupted at `now_us`, and react to its pile afresh."""
        self.watch(events)
        self._slaps_us.clear()
        self._flip_us = NEVER
        if self._pile and showing(self._pile, self._rules.patterns):
            for seat, level in self._levels.items():
                self._plan_slap(seat, now_us, self._reaction_us(level))
        else:
            self._plan_flip(now_us)
        self.watch(())

    def stand_in(self, seat: int, level: Level, now_us: int, slap_at_once: bool) -> None:
        """Play a seat from now on. If the others are waiting for its flip, that comes at once."""
        self._levels[seat] = level
        if self._pile and showing(self._pile, self._rules.patterns):
            self._plan_slap(seat, now_us, 1 if slap_at_once else self._reaction_us(level))
        elif seat == self._turn:
            self._flip_us = max(now_us + 1, self._settled_us, self._free_us[seat])
        self.watch(())

    def give_up(self, seat: int) -> None:
        self._levels.pop(seat, None)
        self._slaps_us.pop(seat, None)
        if seat == self._turn:
            self._flip_us = NEVER
        self.watch(())

    def _see_card(self, flipped: Flipped) -> None:
        self._pile.append(flipped.card)
        pattern = showing(self._pile, self._rules.patterns)
        random = self._random
        for seat, level in self._levels.items():
            if level.blind and (flipped.seat == seat if level.blind == "own_flips" else self._chances == 1):
                self._plan_slap(seat, flipped.t_us, BLIND_US + int(random() * 20_000))
            elif pattern:
                looks = 2 if random() < level.overlooks else 1
                self._plan_slap(seat, flipped.t_us, looks * self._reaction_us(level))
            elif random() < level.twitches:
                self._plan_slap(seat, flipped.t_us, self._reaction_us(level))
        self._chances = flipped.chances
        self._turn = flipped.turn
        if pattern:
            self._flip_us = NEVER
        else:
            self._plan_flip(flipped.t_us)

    def _reaction_us(self, level: Level) -> int:
        return int((level.reaction_ms * _SLOWNESS[int(self._random() * 1000)] + self._random()) * 1000)

    def _plan_slap(self, seat: int, seen_us: int, reaction_us: int) -> None:
        # A bot that is locked out has had time to look, and waits with its hand over the button.
        slap_us = max(seen_us + reaction_us, self._free_us[seat] + reaction_us // 4)
        self._slaps_us.setdefault(seat, slap_us)

    def _plan_flip(self, now_us: int) -> None:
        level = self._levels.get(self._turn)
        if level is None:
            self._flip_us = NEVER
        else:
            ready_us = max(now_us, self._settled_us, self._free_us[self._turn])
            self._flip_us = ready_us + int(level.flip_ms * (700 + 600 * self._random()))
