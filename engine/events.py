"""What goes into the referee, and what comes out. No event holds a card that is face down."""

from typing import Literal

from msgspec import Struct

from engine.cards import Card

Action = Literal["flip", "slap"]
Verdict = Literal["flipped", "won", "beaten", "burned", "ignored"]

NEVER = 1 << 62  # the time of a timer that is not set


class Press(Struct, frozen=True, omit_defaults=True, gc=False):
    t_us: int
    seat: int
    button: Action
    late: bool = False  # it arrived after its instant was judged, and `t_us` is when it was judged


class Event(Struct, frozen=True, omit_defaults=True, tag_field="event", gc=False):
    t_us: int


class Judged(Event, frozen=True, tag="press"):
    """A press and its verdict. What it caused follows it."""

    seat: int
    button: Action
    verdict: Verdict
    margin_us: int | None = None
    late: bool = False
    delay_us: int = 0  # this slap was slowed: it counted as if it came so much after `t_us`
    # The referee knows neither of these. The table adds them as it announces the press.
    dead_heat: bool = False  # it was beaten by less than the buttons can tell apart
    chatter: bool = False  # it is left out of the record


class Flipped(Event, frozen=True, tag="card"):
    seat: int
    card: Card
    turn: int  # as the turn lamp shows it, which gives no race away
    chances: int  # left in the challenge
    auto: bool = False


class Burned(Event, frozen=True, tag="burn"):
    seat: int
    count: int
    reason: Literal["no_pattern", "challenge_over"]
    turn: int
    to: int | None = None  # the seat that got the cards, if not the pile
    lockout_ms: int | None = None  # if the seat was out, and waits this long in place of the usual lockout


class Taken(Event, frozen=True, tag="take"):
    seat: int
    reason: str  # a pattern's name, or "challenge"
    count: int
    pile: tuple[Card, ...]  # its flipped cards, oldest first
    back_in: bool = False  # the seat was out


class WentOut(Event, frozen=True, tag="out"):
    seat: int


class Ended(Event, frozen=True, tag="end"):
    winner: int
    places: tuple[int, ...]
    on_time: bool = False  # by the time limit or the flip limit
    stopped: bool = False  # by the table, because no person had anything left to play for


class Shown(Event, frozen=True, tag="reflex_card"):
    card: Card


class Scored(Event, frozen=True, tag="reflex_slap"):
    seat: int
    pattern: str | None  # None if it was wrong
    reaction_us: int
    points: int
    total: int


class RunEnded(Event, frozen=True, tag="reflex_end"):
    seat: int
    score: int
