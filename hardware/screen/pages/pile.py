"""The pile, and what stands in its place when it has been taken. Only a scene's `hint` marks a pattern."""

from engine.cards import Card
from engine.patterns import PATTERNS
from engine.rules import Rules
from engine.view import View
from engine.wording import counted
from hardware.screen.art import cards
from hardware.screen.art.courts import CREST
from hardware.screen.drawing.frame import Frame
from hardware.screen.drawing.layouts import Layout
from hardware.screen.drawing.lettering import write
from hardware.screen.drawing.palette import CREAM, GOLD, INK, NIGHT, PALE
from hardware.screen.drawing.pen import Pen
from hardware.screen.drawing.shapes import slab
from hardware.screen.pages.races import photo_finish
from hardware.screen.pages.seats import badge

FAN_WIDTH = cards.WIDTH + 2 * cards.MARGIN


def pile(table: Pen, frame: Frame, view: View, layout: Layout) -> None:
    scene, taken = frame.scene, view.taken
    if view.pile:
        _cards(table, frame, view.pile, layout)
        burned = f" · {view.burned} burned" if view.burned else ""
        write(table.at(*layout.pile), counted(len(view.pile), "card") + burned, 0, 268, 26, PALE)
    elif not taken:
        table.at(*layout.middle()).at(0, 0, zoom=0.7).put(CREST)
    elif race := view.taking_race:
        pen = table.at(*layout.middle(taken.seat))
        photo_finish(pen, race, frame.names(), scene.resolution_us, scene.in_doubt)
    elif frame.before(taken.t_us + scene.rules.settle_ms * 1000):
        _cards(table, frame, taken.pile, layout)  # a slap now is wrong, and the player should see why
    else:
        pen = table.at(*layout.middle(taken.seat))
        badge(pen, taken.seat, 0, -100, 130)
        write(pen, "CHALLENGE", 0, 30, 76, GOLD)
        write(pen, f"+{counted(taken.count, 'card')}", 0, 110, 54, CREAM)


def _depth(rules: Rules) -> int:
    """How many of the top cards a player needs to see."""
    return max([3, *(PATTERNS[name].depth for name in rules.patterns)])


def _cards(table: Pen, frame: Frame, flipped: tuple[Card, ...], layout: Layout) -> None:
    """The newest card is always in the same place, on the right."""
    rules, hint = frame.scene.rules, PATTERNS.get(frame.scene.hint)
    slots = _depth(rules) + any(PATTERNS[name].bottom for name in rules.patterns)
    gap = slots > _depth(rules) and len(flipped) > slots
    shown = (flipped[0], *flipped[1 - slots :]) if gap else flipped[-slots:]
    marked = [card for card in shown if hint and hint.needs(flipped, card)]

    width = cards.WIDTH + (slots - 1) * cards.MARGIN
    fan = table.at(*layout.pile).at(0, 0, zoom=FAN_WIDTH / width)
    pens = {
        card: fan.at((width - cards.WIDTH) / 2 - back * cards.MARGIN, 0)
        for back, card in enumerate(shown[::-1])
    }
    for card in shown:
        cards.face(pens[card], card, covered=card != shown[-1])
    for card in marked:
        for end in (pens[card].at(-128, -158), pens[card].at(-128, 158)):
            end.put(slab(92, 156, 22, "none", NIGHT, 16))
            end.put(slab(92, 156, 22, "none", GOLD, 9))
    if gap:
        label = fan.at(cards.MARGIN / 2 - width / 2, 0, 3)
        label.put(slab(140, 48, 24, NIGHT))
        write(label, "FIRST", 0, 0, 34, GOLD)
    if hint:
        fan.put(slab(420, 84, 42, GOLD, NIGHT, 6), (width - cards.WIDTH) / 4, 0)
        write(fan, hint.words.upper(), (width - cards.WIDTH) / 4, 0, 54, INK, width=370)

    for spot in layout.strips:
        strip = table.at(*spot)
        for back, card in enumerate(shown[::-1]):
            x = 88 * ((slots - 1) / 2 - back) - 24 * (gap and card == shown[0])
            cards.tile(strip, card, x)
            if card in marked:
                strip.put(slab(80, 80, 10, "none", GOLD, 8), x, 0)
