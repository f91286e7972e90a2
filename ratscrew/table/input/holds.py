"""Telling a hold from a tap."""

from collections.abc import Collection, Hashable
from typing import Generic, TypeVar

from engine.contracts.scene import HOLD_US
from engine.contracts.wiring import Button
from engine.events import NEVER

Key = TypeVar("Key", bound=Hashable)


class Holds(Generic[Key]):
    """A key is whatever can be held, such as a button. Its owner calls `take` at `due_us`."""

    def __init__(self, hold_us: int = HOLD_US) -> None:
        self.since_us: dict[Key, int] = {}  # of those that are down, and not yet held
        self._hold_us = hold_us

    @property
    def due_us(self) -> int:
        return min(self.since_us.values()) + self._hold_us if self.since_us else NEVER

    def press(self, t_us: int, key: Key) -> None:
        self.since_us[key] = t_us

    def press_alone(self, t_us: int, key: Key) -> None:
        """Only this one counts from now on, so another that is stuck or leant on does no harm."""
        self.since_us = {key: t_us}

    def release(self, key: Key) -> bool:
        """Returns whether that was a tap."""
        return self.since_us.pop(key, None) is not None

    def take(self) -> Key:
        """The one that has now been held. Its release is then no tap."""
        key = min(self.since_us, key=self.since_us.__getitem__)
        del self.since_us[key]
        return key

    def clear(self) -> None:
        self.since_us = {}


def both_down(down: Collection[Button]) -> frozenset[Button]:
    """The buttons of each seat that has both down. They stand in for a service button that is not there."""
    pairs = (frozenset({Button(seat, "slap"), Button(seat, "flip")}) for seat, _ in down)
    return frozenset().union(*(pair for pair in pairs if pair.issubset(down)))
