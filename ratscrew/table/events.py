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


class Warned(TableEvent, frozen=True, tag="warn"):
    """A bot will soon stand in at this seat."""

    seat: int


class Seated(TableEvent, frozen=True, tag="seat"):
    seat: int
    bot: str | None  # the level of the bot that stands in; None if a person has taken the cards


class Booked(TableEvent, frozen=True, tag="book"):
    seat: int


class Named(TableEvent, frozen=True, tag="name"):
    seat: int
    name: str


class RecordBroken(TableEvent, frozen=True, tag="record"):
    span: str
    category: str
    name: str
    value: int


class Paused(TableEvent, frozen=True, tag="pause"):
    reason: str


class Resumed(TableEvent, frozen=True, tag="resume"):
    pass


class Abandoned(TableEvent, frozen=True, tag="abandon"):
    reason: str


class Notice(TableEvent, frozen=True, tag="notice"):
    text: str


StreamEvent = Event | TableEvent  # a line of `ratscrew play --json`
