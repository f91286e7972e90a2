"""Playing cards. Each is put together from parts, so the whole deck can wait ready in little memory."""

from functools import cache

from engine.cards import Card
from hardware.screen.art.courts import court, ink, pip, rat
from hardware.screen.drawing.lettering import write
from hardware.screen.drawing.palette import CREAM, GOLD, OLD_GOLD, WINE
from hardware.screen.drawing.pen import Pen, reused
from hardware.screen.drawing.shapes import Shape, box, moved, path, ring, slab

WIDTH, HEIGHT = 350, 490
MARGIN = 96  # as much of a card as must show for its corners to be read
MARGIN_X = -122  # the middle of what is drawn of it, which reaches under the next card's rounded corners

_FOUR = [(x, y) for x in (-1, 1) for y in (-1, 1)]
_SIX = [*_FOUR, (-1, 0), (1, 0)]
_EIGHT = [*_FOUR, *((x, y / 3) for x, y in _FOUR)]
PIPS: dict[str, list[tuple[float, float]]] = {
    "2": [(0, -1), (0, 1)],
    "3": [(0, -1), (0, 0), (0, 1)],
    "4": [*_FOUR],
    "5": [*_FOUR, (0, 0)],
    "6": [*_SIX],
    "7": [*_SIX, (0, -0.5)],
    "8": [*_SIX, (0, -0.5), (0, 0.5)],
    "9": [*_EIGHT, (0, 0)],
    "T": [*_EIGHT, (0, -2 / 3), (0, 2 / 3)],
}


@reused
def face(pen: Pen, card: Card, covered: bool = False) -> None:
    """A card face up. Of one that is `covered`, only the left margin is drawn."""
    rank, suit = card[0], card[1]
    turned = pen.at(0, 0, 2)
    if covered:
        pen.put(_margin(_blank(WIDTH, HEIGHT, 22), HEIGHT + 22), MARGIN_X)
        if rank not in PIPS:
            pen.put(_margin(_picture(card), 180), MARGIN_X)
    else:
        pen.put(_blank(WIDTH, HEIGHT, 22))
        if rank not in PIPS:
            pen.put(_picture(card))
        for x, y in PIPS.get(rank, ()):
            half, way = (turned, -1) if y > 0 else (pen, 1)
            half.put(_pip(suit, 56 if rank in "9T" else 66), way * x * 46, way * y * 168)
    for half, x in [(pen, -128), (turned, 128), (pen, 128), (turned, -128)][: 2 if covered else 4]:
        write(half, rank.replace("T", "10"), x, -190, 82 if rank == "T" else 98, ink(suit))
        if rank in "69":
            half.put(slab(40, 5, 2, ink(suit)), x, -149)
        half.put(_pip(suit, 38), x, -117)


def token(pen: Pen, card: Card, x: float, y: float) -> None:
    """A small card, 64 by 90, with only its rank and suit."""
    rank, suit = card[0], card[1]
    pen.put(_blank(64, 90, 8), x, y)
    write(pen, rank.replace("T", "10"), x, y - 17, 54, ink(suit))
    pen.put(_pip(suit, 30), x, y + 23)


def tile(pen: Pen, card: Card, x: float) -> None:
    """A card's rank alone, 80 by 80, for a player who sees the card itself sideways."""
    pen.put(_blank(80, 80, 10), x, 0)
    write(pen, card[0].replace("T", "10"), x, -4, 76, ink(card[1]))
    if card[0] in "69":
        pen.put(slab(36, 5, 2, ink(card[1])), x, 31)


@cache
def _blank(width: int, height: int, radius: int) -> Shape:
    blur, outline = radius // 2, box(width, height, radius)
    shadow = "".join(path(outline, "none", "#000000", 2 * by, 0.3 / blur) for by in range(1, blur + 1))
    return Shape(width + 2 * blur, height + 2 * blur, shadow + path(outline, CREAM, "#cfc4a6", 1.5))


@cache
def _margin(shape: Shape, height: int) -> Shape:
    return Shape(130, height, moved(shape.svg, -MARGIN_X, 0))


@cache
def _pip(suit: str, size: int) -> Shape:
    return Shape(size, size * 1.06, moved(pip(suit), 0, 0, size / 100))


@cache
def _picture(card: Card) -> Shape:
    rank, suit = card[0], card[1]
    if rank != "A":
        return Shape(308, 452, court(rank, suit))
    rays = "".join(
        moved(path("M-4 -92 L0 -108 L4 -92Z", OLD_GOLD), 0, 0, 1, turn) for turn in range(0, 360, 12)
    )
    return Shape(220, 220, path(ring(0, 0, 87), stroke=OLD_GOLD) + rays + moved(pip(suit), 0, -2, 1.25))


def _back() -> Shape:
    lattice = "".join(
        path(f"M{x} {y - 17} l13 17 l-13 17 l-13 -17Z", GOLD, opacity=0.3)
        for x in range(-120, 121, 40)
        for y in range(-184, 185, 46)
    )
    svg = (
        _blank(WIDTH, HEIGHT, 22).svg
        + path(box(WIDTH - 32, HEIGHT - 32, 12), WINE)
        + path(box(WIDTH - 54, HEIGHT - 54, 6), stroke=GOLD, line=4)
        + lattice
        + path(ring(0, 0, 124), "#4d0b16", GOLD, 6)
        + moved(rat(), 0, -6, 0.92)
    )
    return Shape(WIDTH + 22, HEIGHT + 22, svg)


BACK = _back()
