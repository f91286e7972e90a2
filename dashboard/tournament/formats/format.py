"""What a format must say."""

from collections.abc import Container, Iterator
from typing import Literal

from msgspec import Struct

from dashboard.tournament.night import Group, Kind, Night
from dashboard.tournament.standings import Standing


class Fate(Struct, frozen=True):
    """Of an entrant who is in no open match."""

    state: Literal["waiting", "bye", "through", "out"]
    reason: str  # a sentence, said to them


class Format:
    title: str
    has_rounds: bool  # and so an end, and a champion
    has_points = False

    def draw(self, night: Night, ids: Iterator[int]) -> Night:
        """Bring the matches that have not begun, and the title, into line with the results and with who is
        here. It changes as little as it can, so on its own answer it changes nothing."""
        raise NotImplementedError

    def fates(self, night: Night) -> dict[int, Fate]:
        """Of each entrant who is in no open match."""
        raise NotImplementedError

    def standings(self, night: Night) -> list[Standing]:
        raise NotImplementedError

    def candidates(self, night: Night, table: str, tables: Container[str], new_id: int) -> list[Group]:
        """What a free table may call, in order. A match goes back to the table that had it, if that is on."""
        waiting = [group for group in night.unplayed if not (group.call or group.held)]
        return [
            group for group in waiting if group.table == table or group.table not in tables or group.pinned
        ]

    def in_the_way(self, before: Night, after: Night) -> list[Group]:
        """The matches that have begun, and cannot stand if the night goes from the one to the other."""
        return []

    def cut(self, night: Night) -> int:
        """How many of the standings go on, while that is being played for."""
        return 0

    def queue(self, night: Night) -> list[int]:
        """Those who wait for a seat, first in line first."""
        return []

    def rounds_to_draw(self, night: Night) -> list[tuple[Kind, int]]:
        """Each with its number of matches, as far as can be told."""
        return []
