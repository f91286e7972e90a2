"""What the table announces besides the referee's events."""

from msgspec import Struct

from engine.events import Event


class TableEvent(Struct, frozen=True, tag_field="event"):
    pass


class Ready(TableEvent, frozen=True, tag="ready"):
    """Presses count from now on."""


class Entered(TableEvent, frozen=True, tag="phase"):
    phase: str


class Dealt(TableEvent, frozen=True, tag="deal"):
    game: str
    first: int
    counts: dict[int, int]
    bots: dict[int, str]


class Paused(TableEvent, frozen=True, tag="pause"):
    reason: str


class Resumed(TableEvent, frozen=True, tag="resume"):
    pass


class Abandoned(TableEvent, frozen=True, tag="abandon"):
    reason: str


class Notice(TableEvent, frozen=True, tag="notice"):
    text: str


StreamEvent = Event | TableEvent  # a line of `ratscrew play --json`
