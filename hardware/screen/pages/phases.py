"""What stands in the middle of the screen in each phase that has no pile."""

from engine.wording import PLACES, preset_words, titled
from hardware.screen.art import cards
from hardware.screen.art.courts import CREST
from hardware.screen.drawing.frame import Frame
from hardware.screen.drawing.lettering import paragraph, write
from hardware.screen.drawing.palette import CREAM, GOLD, INK, NIGHT, OLD_GOLD, PALE, SEAT
from hardware.screen.drawing.pen import Pen
from hardware.screen.drawing.shapes import Shape, path, plate, slab
from hardware.screen.pages.effects import confetti
from hardware.screen.pages.rankings import fanfare, top_ten
from hardware.screen.pages.reflex import summary
from hardware.screen.pages.seats import badge

_CROWN = Shape(64, 52, path("M-24 20 L-29 -14 L-13 2 L0 -22 L13 2 L29 -14 L24 20Z", GOLD, GOLD, 4))


def lobby(pen: Pen, frame: Frame) -> None:
    scene = frame.scene
    pen.at(0, -176, zoom=0.68).put(CREST)
    for drop, colour in ((8, NIGHT), (4, OLD_GOLD), (0, GOLD)):
        write(pen, "RATSCREW", 0, drop - 16, 100, colour)
    pen.put(plate(700, 210), 0, 160)
    x, letters = -330.0, sum(len(name) + 2 for name in scene.presets)
    for name in scene.presets:
        width = 660 * (len(name) + 2) // letters
        if name == scene.title:
            pen.put(slab(width - 8, 44, 22, GOLD), x + width / 2, 94)
        write(pen, titled(name), x + width / 2, 94, 22, INK if name == scene.title else PALE, width=width - 4)
        x += width
    what, length = preset_words(scene.title, scene.rules)
    write(pen, what, 0, 164, 34, width=660)
    write(pen, length, 0, 218, 34, GOLD)


def call(pen: Pen, frame: Frame) -> None:
    scene = frame.scene
    write(pen, "NEXT MATCH", 0, -246, 30, GOLD)
    write(pen, scene.title, 0, -190, 54, width=680)
    for row, (seat, player) in enumerate(sorted(scene.players.items())):
        line = _row(pen, frame, seat, row, len(scene.players), player.ready)
        write(line, "Ready" if player.ready else "Slap in", 300, 0, 34, GOLD if player.ready else PALE, -1)


def result(pen: Pen, frame: Frame) -> None:
    scene = frame.scene
    if scene.broken:
        fanfare(pen, frame, scene.broken)
    elif scene.solo:
        summary(pen, frame, scene.solo)
    else:
        _places(pen, frame)


def attract(pen: Pen, frame: Frame) -> None:
    if frame.scene.ranking:  # the last one may have been hidden just now
        top_ten(pen, frame.scene.ranking)


def _places(pen: Pen, frame: Frame) -> None:
    view = frame.scene.view
    assert view
    room = 4 - len(view.places)
    winner = pen.at(0, -182 + 30 * room, zoom=1 + room / 4)
    badge(winner, view.places[0], 0, 0, 104)
    winner.put(_CROWN, 0, -66)
    for row, seat in enumerate(view.places):
        line = _row(pen, frame, seat, row, len(view.places), row == 0)
        write(line, PLACES[row + 1], 300, 0, 44, PALE if row else GOLD, -1)
    confetti(pen, frame, view.places[0])


def paused(pen: Pen, frame: Frame) -> None:
    pen.put(plate(680, 520))
    for x in (-60, 0, 60):
        pen.at(x, -130, zoom=0.36).put(cards.BACK)
    paragraph(pen, frame.scene.caption or "Paused", 0, 106, 44, 620, 250)


def _row(pen: Pen, frame: Frame, seat: int, row: int, rows: int, lit: bool) -> Pen:
    line = pen.at(0, 66 + (row - (rows - 1) / 2) * 98)
    line.put(plate(660, 90, SEAT[seat], lit))
    badge(line, seat, -280, 0, 56)
    write(line, frame.name(seat), -234, 0, 44, CREAM, 1, 390)
    return line


PAGES = {"attract": attract, "lobby": lobby, "call": call, "paused": paused, "result": result}
