"""Excited people slap twice. A slap that takes a seat or leaves it is therefore heard only once."""

from engine.events import NEVER

SOONEST_US = 50_000  # no hand comes down again sooner, so that is a program, which means it
LATEST_US = 700_000


class Repeats:
    def __init__(self) -> None:
        self._slapped_us: dict[int, int] = {}

    def expect(self, t_us: int, seat: int) -> None:
        """This slap may be repeated."""
        self._slapped_us[seat] = t_us

    def is_repeat(self, t_us: int, seat: int) -> bool:
        return SOONEST_US <= t_us - self._slapped_us.get(seat, -NEVER) < LATEST_US
