"""A game as a player sees it: no card that is face down, and no hint that a pattern is showing."""

from msgspec import Struct

from engine.cards import Card
from engine.events import Burned, Taken, WentOut
from engine.races import Race


class View(Struct, frozen=True):
    counts: dict[int, int]  # cards held, by seat
    pile: tuple[Card, ...]  # oldest first
    burned: int  # face down, under the pile
    turn: int | None  # moves on in a race as after any other flip; None after the end
    challenger: int | None
    chances: int
    lockouts: dict[int, int]  # the seats that are locked out, and the game time at which each is free
    out: tuple[int, ...]
    taken: Taken | None  # the latest pile taken
    race: Race | None  # the latest race won; hands are added to it until its settle ends
    burn: Burned | None  # the latest wrong slap
    places: tuple[int, ...]  # winner first; empty until the end
    flips: int = 0
    stopped: bool = False  # the table ended the game
    went_out: WentOut | None = None  # the latest
    hopefuls: frozenset[int] = frozenset()  # the seats that are out and may slap back in
    delays_us: dict[int, int] = {}  # each seat's handicap in the next race

    @property
    def pile_size(self) -> int:
        return len(self.pile) + self.burned

    @property
    def taking_race(self) -> Race | None:
        """The race that took the latest pile, unless a challenge did."""
        return self.race if self.taken and self.taken.reason != "challenge" else None

    @property
    def is_challenge_lost(self) -> bool:
        """And its pile is still there, for a last look or for a race."""
        return self.challenger is not None and not self.chances

    def can_play(self, seat: int) -> bool:
        """It is still in, or may slap back in."""
        return seat not in self.out or seat in self.hopefuls
