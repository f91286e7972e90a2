"""What may be slapped. All that the table knows about a pattern is in this file."""

from collections.abc import Callable, Sequence
from itertools import pairwise

from msgspec import Struct

from engine.cards import DECK, RANKS, Card

Pile = Sequence[Card]  # the flipped cards, oldest first; there is at least one


class Pattern(Struct, frozen=True):
    shows: Callable[[Pile], bool]
    words: str
    meaning: str
    sample: str  # a pile that teaches it
    depth: int  # how many of the top cards it needs
    bottom: bool = False  # it needs the bottom card too

    def cards(self, pile: Pile) -> list[Card]:
        """Those to show, of a pile that has the pattern."""
        return [*pile[: self.bottom], *pile[-self.depth :]]

    def needs(self, pile: Pile, card: Card) -> bool:
        """Whether the pattern depends on this card, as a sandwich does not on its middle."""
        return not all(self.shows([other if each == card else each for each in pile]) for other in DECK)


def double(pile: Pile) -> bool:
    return len(pile) > 1 and pile[-1][0] == pile[-2][0]


def sandwich(pile: Pile) -> bool:
    return len(pile) > 2 and pile[-1][0] == pile[-3][0]


def top_bottom(pile: Pile) -> bool:
    return len(pile) > 1 and pile[-1][0] == pile[0][0]


def tens(pile: Pile) -> bool:
    # Court cards count 11 to 13 here, so they never add up to ten.
    return len(pile) > 1 and _value(pile[-1]) + _value(pile[-2]) == 10


def marriage(pile: Pile) -> bool:
    return len(pile) > 1 and pile[-1][0] + pile[-2][0] in ("KQ", "QK")


def divorce(pile: Pile) -> bool:
    return len(pile) > 2 and pile[-1][0] + pile[-3][0] in ("KQ", "QK")


def run(pile: Pile) -> bool:
    steps = [(_value(after) - _value(before)) % 13 for before, after in pairwise(pile[-4:])]
    return steps in ([1, 1, 1], [12, 12, 12])


def jack(pile: Pile) -> bool:
    return pile[-1][0] == "J"


def _value(card: Card) -> int:
    return RANKS.index(card[0]) + 1


PATTERNS = {
    "double": Pattern(double, "Double", "Two alike", "7S 7H", depth=2),
    "sandwich": Pattern(sandwich, "Sandwich", "Alike, one between", "4D 9C 4S", depth=3),
    "top_bottom": Pattern(
        top_bottom, "Top and bottom", "Like the first card", "8H 3S 5D 8C", depth=1, bottom=True
    ),
    "tens": Pattern(tens, "Tens", "Two add up to 10", "3C 7D", depth=2),
    "marriage": Pattern(marriage, "Marriage", "King and queen", "KS QH", depth=2),
    "divorce": Pattern(divorce, "Divorce", "K and Q, one between", "KD 5C QS", depth=3),
    "run": Pattern(run, "Run", "Four in order", "3H 4S 5D 6C", depth=4),
    "jack": Pattern(jack, "Jack", "Any jack", "JS", depth=1),
}


def showing(pile: Pile, patterns: Sequence[str]) -> str | None:
    """The first of `patterns` that the pile shows."""
    for name in patterns:
        if PATTERNS[name].shows(pile):
            return name
    return None
