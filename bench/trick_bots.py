"""Cheap tricks, as bots on the public interface. Each is an honest bot, but for its one trick.

Each asks its honest self every question, so that it uses up the same luck until its trick changes the game.
"""

from random import Random
from typing import Any

from engine.bot_seats import STOP_US
from engine.sight import BotFactory, Sight

STALL_MS = 4900  # just within an auto flip
LATE_MS = 1500
BLIND_MS = 90  # sooner than anybody can see the card


class Trick:
    words: str  # with a place for the threshold
    thresholds: tuple[int, ...]

    def __init__(
        self, reflexes: BotFactory, threshold: int, seat: int, rules: dict[str, Any], random: Random
    ):
        self.honest = reflexes(seat, rules, random)
        self.threshold, self.seat, self.rules = threshold, seat, rules

    def slap_after_ms(self, sight: Sight) -> float | None:
        return self.honest.slap_after_ms(sight)

    def flip_after_ms(self, sight: Sight) -> float | None:
        return self.honest.flip_after_ms(sight)


class Stall(Trick):
    words = "stall when {} or more ahead"
    thresholds = (1,)

    def flip_after_ms(self, sight: Sight) -> float | None:
        honest_ms = self.honest.flip_after_ms(sight)
        best_other = max([count for seat, count in sight.counts.items() if seat != self.seat])
        is_ahead = sight.counts[self.seat] - best_other >= self.threshold
        return STALL_MS if is_ahead and honest_ms else honest_ms


class Rush(Trick):
    words = "flip after {} ms"
    thresholds = (0,)

    def flip_after_ms(self, sight: Sight) -> float | None:
        return self.honest.flip_after_ms(sight) and self.threshold


class Dawdle(Trick):
    """It lets the others take the small piles, so that a handicap slows them for the big ones."""

    words = "slap late on piles of under {}"
    thresholds = (3, 5)

    def slap_after_ms(self, sight: Sight) -> float | None:
        honest_ms = self.honest.slap_after_ms(sight)
        is_small = len(sight.pile) + sight.burned < self.threshold
        return honest_ms + LATE_MS if honest_ms and sight.pattern and is_small else honest_ms


class FeelsForPatterns(Trick):
    """It flips without looking, and slaps if no card comes."""

    words = "flip after {} ms, and slap if no card comes"
    thresholds = (0, 400)
    chances, is_challenge_lost = 0, False  # as of the latest card

    def flip_after_ms(self, sight: Sight) -> float | None:
        self.honest.flip_after_ms(sight)
        return None if sight.pile and self.is_challenge_lost else self.threshold

    def slap_after_ms(self, sight: Sight) -> float | None:
        honest_ms = self.honest.slap_after_ms(sight)
        self.is_challenge_lost, self.chances = self.chances == 1 and not sight.chances, sight.chances
        is_refused = sight.pattern and sight.turn == self.seat and not self.is_challenge_lost
        is_free, noticed_ms = sight.free_us[self.seat] <= sight.t_us, self.threshold + STOP_US / 1000
        return min(honest_ms, noticed_ms) if honest_ms and is_refused and is_free else honest_ms


class Blind(Trick):
    """It slaps without looking at a card that brings the pile, burned cards and all, to the threshold."""

    words = "blind on any card, pile of {} or more"
    thresholds: tuple[int, ...] = (8, 12, 18)

    def bets_on(self, sight: Sight) -> bool:
        return True

    def slap_after_ms(self, sight: Sight) -> float | None:
        honest_ms, is_big = self.honest.slap_after_ms(sight), len(sight.pile) + sight.burned >= self.threshold
        if self.bets_on(sight) and is_big and sight.free_us[self.seat] <= sight.t_us:
            return self.bet_ms(sight, honest_ms)
        return honest_ms

    def bet_ms(self, sight: Sight, honest_ms: float | None) -> float | None:
        return BLIND_MS


class BlindOnOwnFlips(Blind):
    words = "blind on own flips, pile of {} or more"

    def bets_on(self, sight: Sight) -> bool:
        return sight.flipper == self.seat


class BlindOnLastChances(Blind):
    words = "blind on last chances, pile of {} or more"
    thresholds: tuple[int, ...] = (2, 8, 14)
    chances = 0  # before the card

    def bets_on(self, sight: Sight) -> bool:
        before, self.chances = self.chances, sight.chances
        return before == 1 and len(sight.pile) > 1


class ReadyToStop(BlindOnLastChances):
    """Its hand comes just late enough to be pulled back if the challenger takes the pile."""

    words = "start a slap on last chances and pull back, pile of {} or more"

    def bet_ms(self, sight: Sight, honest_ms: float | None) -> float | None:
        stoppable_ms: float = self.rules["last_look_ms"] + STOP_US / 1000
        return min(stoppable_ms, honest_ms or stoppable_ms)


class OutwaitsTheLastLook(ReadyToStop):
    """It also pulls back if the challenge is answered, so it is never wrong."""

    words = "slap a lost challenge that outstays the last look, pile of {} or more"
    thresholds = (2,)

    def bet_ms(self, sight: Sight, honest_ms: float | None) -> float | None:
        return honest_ms if sight.chances else super().bet_ms(sight, honest_ms)


TIMING: tuple[type[Trick], ...] = (Stall, Rush, Dawdle, FeelsForPatterns, ReadyToStop, OutwaitsTheLastLook)
GAMBLES: tuple[type[Trick], ...] = (Blind, BlindOnOwnFlips, BlindOnLastChances)  # as with real cards
