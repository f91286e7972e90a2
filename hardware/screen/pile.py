"""The pile, and cards on their way to and from it. Nothing here knows whether a pattern is showing."""

from engine.cards import Card
from engine.patterns import PATTERNS
from engine.rules import Rules
from engine.view import View
from engine.wording import counted, spoken
from hardware.screen import cards
from hardware.screen.courts import CREST
from hardware.screen.frame import Frame
from hardware.screen.layouts import Layout, Spot
from hardware.screen.lettering import write
from hardware.screen.palette import CREAM, GOLD, NIGHT, PALE
from hardware.screen.pen import Pen
from hardware.screen.seats import badge
from hardware.screen.shapes import slab

FAN_WIDTH = cards.WIDTH + 2 * cards.MARGIN
SLIDE_US = 380_000
STAGGER_US = 50_000


def _depth(rules: Rules) -> int:
    """How many of the top cards a player needs to see."""
    return max([3, *(PATTERNS[name].depth for name in rules.patterns)])


def pile(table: Pen, frame: Frame, view: View, layout: Layout) -> None:
    pen = table.at(*layout.middle)
    taken, rules = view.taken, frame.scene.rules
    shown = view.pile
    if (
        not shown
        and taken
        and taken.reason == "challenge"
        and frame.before(taken.t_us + rules.settle_ms * 1000)
    ):
        shown = taken.pile  # a slap now is wrong, and the player should see why
    if not shown:
        _empty(pen, view)
    _slides(table, frame, view, layout)  # before the cards, so that they never hide one
    _fan(pen, shown, rules)
    if layout.flat:
        for side in (pen.at(-319, 0, 1), pen.at(319, 0, 3)):
            for back, card in enumerate(reversed(shown[-_depth(rules) :])):
                cards.tile(side, card, 88 * (1 - back))
    tally = [counted(len(view.pile), "card")] * bool(view.pile) + [f"{view.burned} burned"] * bool(
        view.burned
    )
    write(pen, " · ".join(tally), 0, 268, 26, PALE)


def _fan(pen: Pen, flipped: tuple[Card, ...], rules: Rules) -> None:
    """The newest card is always in the same place, on the right."""
    slots = _depth(rules) + any(PATTERNS[name].bottom for name in rules.patterns)
    width = cards.WIDTH + (slots - 1) * cards.MARGIN
    pen = pen.at(0, 0, zoom=FAN_WIDTH / width)
    shown = flipped[-slots:]
    gap = slots > _depth(rules) and len(flipped) > slots
    if gap:
        shown = (flipped[0], *shown[1:])
    for index, card in enumerate(shown):
        x = (width - cards.WIDTH) / 2 - (len(shown) - 1 - index) * cards.MARGIN
        cards.face(pen.at(x, 0), card, covered=index < len(shown) - 1)
    if gap:
        label = pen.at(cards.MARGIN / 2 - width / 2, 0, 3)
        label.put(slab(160, 48, 24, NIGHT))
        write(label, "BOTTOM", 0, 0, 34, GOLD)


def _empty(pen: Pen, view: View) -> None:
    if view.taken:
        badge(pen, view.taken.seat, 0, -100, 130)
        write(pen, spoken(view.taken.reason).upper(), 0, 30, 76, GOLD, width=490)
        write(pen, f"+{counted(view.taken.count, 'card')}", 0, 110, 54, CREAM)
    else:
        pen.at(0, 0, zoom=0.7).put(CREST)


def _slides(pen: Pen, frame: Frame, view: View, layout: Layout) -> None:
    """A taken pile on its way to its taker, and a burned card on its way to the pile."""
    if taken := view.taken:
        for card in range(min(3, taken.count)):
            _slide(pen, frame, taken.t_us + card * STAGGER_US, layout.middle, layout.seats[taken.seat])
    if (burn := view.burn) and burn.count:
        to = layout.seats[burn.to] if burn.to else layout.middle
        _slide(pen, frame, burn.t_us, layout.seats[burn.seat], to)


def _slide(pen: Pen, frame: Frame, from_us: int, start: Spot, end: Spot) -> None:
    if (share := frame.progress(from_us, SLIDE_US)) is not None:
        share = share * share * (3 - 2 * share)
        x, y = start.x + (end.x - start.x) * share, start.y + (end.y - start.y) * share
        pen.at(x, y, zoom=0.36).put(cards.BACK)
