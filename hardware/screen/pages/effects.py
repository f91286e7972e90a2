"""What moves. In play it all passes under the cards and the words, so that it never hides one."""

from math import cos, sin, tau
from random import Random

from engine.view import View
from hardware.screen.art.cards import BACK
from hardware.screen.drawing.frame import Frame
from hardware.screen.drawing.layouts import Layout, Spot
from hardware.screen.drawing.palette import CREAM, GOLD, SEAT
from hardware.screen.drawing.pen import Pen
from hardware.screen.drawing.shapes import Shape, path

SLIDE_US = 380_000
STAGGER_US = 50_000
BURST_US = 900_000
CONFETTI_US = 1_600_000  # for each of three volleys

_STAR = Shape(60, 60, path("M0 -28 L7 -7 L28 0 L7 7 L0 28 L-7 7 L-28 0 L-7 -7Z", GOLD, CREAM, 2))
_SCRAPS = {
    colour: Shape(26, 30, path("M0 -14 L12 0 L0 14 L-12 0Z", colour))
    for colour in (GOLD, CREAM, *SEAT.values())
}
_REACH = [Random(piece).uniform(0.55, 1) for piece in range(24)]


def movements(pen: Pen, frame: Frame, view: View, layout: Layout) -> None:
    """Taken and burned cards slide, and a seat that goes out or comes back bursts."""
    if taken := view.taken:
        for card in range(min(3, taken.count)):
            _slide(pen, frame, taken.t_us + card * STAGGER_US, layout.pile, layout.seats[taken.seat])
        if taken.back_in:
            _burst(pen.at(*layout.seats[taken.seat]), frame.progress(taken.t_us, BURST_US), [_STAR] * 14, 1)
    if (burn := view.burn) and burn.count:
        _slide(
            pen, frame, burn.t_us, layout.seats[burn.seat], layout.seats[burn.to] if burn.to else layout.pile
        )
    if out := view.went_out:
        _burst(pen.at(*layout.seats[out.seat]), frame.progress(out.t_us, BURST_US), [BACK] * 10, 0.14)


def confetti(pen: Pen, frame: Frame, winner: int) -> None:
    scraps = [_SCRAPS[colour] for colour in (SEAT[winner], GOLD, CREAM)] * 8
    for volley in range(3):
        if (share := frame.progress(volley * CONFETTI_US, CONFETTI_US)) is not None:
            for piece, scrap in enumerate(scraps):
                angle = tau * (piece + volley / 3) / len(scraps)
                reach = 760 * _REACH[piece - volley] * (1 - (1 - share) ** 3)
                pen.put(scrap, reach * cos(angle), 0.6 * reach * sin(angle) - 190 + 260 * share**2)


def _burst(pen: Pen, share: float | None, pieces: list[Shape], zoom: float) -> None:
    """From behind a seat's panel."""
    for index, piece in enumerate(pieces if share is not None else ()):
        angle, reach = tau * (index + 0.5) / len(pieces), _REACH[index] * (1 - (1 - (share or 0)) ** 2)
        pen.at((260 + 300 * reach) * cos(angle), 340 * reach * sin(angle), zoom=zoom).put(piece)


def _slide(pen: Pen, frame: Frame, from_us: int, start: Spot, end: Spot) -> None:
    if (share := frame.progress(from_us, SLIDE_US)) is not None:
        share = share * share * (3 - 2 * share)
        x, y = start.x + (end.x - start.x) * share, start.y + (end.y - start.y) * share
        pen.at(x, y, zoom=0.3).put(BACK)
