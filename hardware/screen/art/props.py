"""What stands round the cards: hands, bursts, the edges of a thick pile, and discs for numbers."""

from functools import cache
from math import cos, radians, sin, tau

from hardware.screen.art.cards import BACK, HEIGHT
from hardware.screen.drawing.palette import CREAM, FLAME, GOLD, INK, NIGHT, RED, WINE
from hardware.screen.drawing.shapes import Shape, box, moved, path, ring

_FINGERS = "M-58 -30 L-104 -138 M-22 -50 L-42 -186 M20 -50 L28 -196 M56 -30 L96 -160 M50 48 L152 -16"
_PALM = "M-80 -34 Q0 -84 80 -34 Q88 50 52 100 V150 H-52 V100 Q-88 50 -80 -34Z"
_X = "M-62 -62 L62 62 M62 -62 L-62 62"
CROSS = Shape(190, 190, path(_X, stroke=CREAM, line=58) + path(_X, stroke=RED, line=40))
FLYING = [Shape(190, 214, moved(BACK.svg, 0, 0, 0.36, degrees)) for degrees in (-18, 6, 20, -6)]


@cache
def hand(colour: str, degrees: int) -> Shape:
    """Spread flat, with its palm in the middle. Unturned, it comes from below."""
    svg = (
        path(_FINGERS, stroke=INK, line=68)
        + path(_PALM, INK, INK, 18)
        + path(_FINGERS, stroke=colour, line=50)
        + path(_PALM, colour)
        + moved(path(box(140, 50, 12), CREAM, INK, 9), 0, 168)
    )
    return Shape(470, 470, moved(svg, 0, 0, 1, degrees))


def _star(across: float, down: float, points: int, depth: float) -> str:
    """The outline of a burst. Every other point is shorter, as in a comic."""
    reaches = [(1, depth, 0.88, depth)[corner % 4] for corner in range(2 * points)]
    corners = (
        f"{across * reach * cos(tau * n / len(reaches)):.1f} {down * reach * sin(tau * n / len(reaches)):.1f}"
        for n, reach in enumerate(reaches)
    )
    return f"M{' L'.join(corners)}Z"


SPIKES = Shape(246, 246, path(_star(122, 122, 16, 0.8), FLAME))  # round a disc
BURSTS = (  # by the stakes
    Shape(500, 460, path(_star(245, 225, 10, 0.62), CREAM, opacity=0.35)),
    Shape(
        680, 550, path(_star(335, 270, 14, 0.66), GOLD) + path(_star(250, 200, 14, 0.7), CREAM, opacity=0.5)
    ),
    Shape(
        1000,
        560,
        path(_star(495, 275, 20, 0.7), FLAME)
        + path(_star(410, 240, 20, 0.72), GOLD)
        + path(_star(310, 205, 20, 0.76), WINE),
    ),
)


@cache
def edge(degrees: int, face_down: bool) -> Shape:
    """The end of a card that sticks out from under the pile. It is narrow, so it is quick to draw."""
    outline = box(84, HEIGHT - 10, 22)
    svg = path(outline, stroke="#000000", line=12, opacity=0.25) + path(outline, CREAM, "#a89c7c", 2)
    if face_down:
        svg += path(box(66, HEIGHT - 34, 14), WINE)
    return Shape(100 + HEIGHT * abs(sin(radians(degrees))), HEIGHT + 14, moved(svg, 0, 0, 1, degrees))


@cache
def disc(fill: str, rim: str) -> Shape:
    return Shape(196, 196, path(ring(0, 0, 92), fill, rim, 8))


@cache
def corner(colour: str, degrees: int) -> Shape:
    """Unturned, it is the top left of a frame."""
    outline = "M-50 50 V-26 A24 24 0 0 1 -26 -50 H50"
    svg = path(outline, stroke=NIGHT, line=30) + path(outline, stroke=colour, line=20)
    return Shape(134, 134, moved(svg, 0, 0, 1, degrees))
