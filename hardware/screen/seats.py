"""A seat's panel: who sits there, their cards, and what they should do."""

from functools import cache

from engine.wiring import Button
from engine.wording import slowed
from hardware.keyboard import KEYS
from hardware.screen.cards import BACK
from hardware.screen.frame import Frame, drawable
from hardware.screen.lettering import write
from hardware.screen.palette import ALARM, CREAM, INK, PALE, RED, SEAT
from hardware.screen.pen import Pen, reused
from hardware.screen.shapes import Shape, path, plate, slab
from hardware.screen.statuses import Status, status

LOCKOUT_STEPS = 8

_POINTER = Shape(24, 28, path("M-7 -9 L8 0 L-7 9Z", INK, INK, 3))
_PADLOCK = Shape(
    60,
    72,
    path("M-15 -4 V-16 A15 15 0 0 1 15 -16 V-4", stroke=ALARM, line=8)
    + path("M-23 -3 H23 V30 H-23Z", ALARM, ALARM, 6)
    + path("M0 8 V19", stroke=INK, line=8),
)


def badge(pen: Pen, seat: int, x: float, y: float, size: int) -> None:
    """The seat's colour always comes with its number."""
    pen.put(slab(size, size, size / 2, SEAT[seat]), x, y)
    write(pen, str(seat), x, y, size * 3 // 4, INK)


def panel(pen: Pen, frame: Frame, seat: int) -> None:
    scene = frame.scene
    seated = seat in scene.players
    view = scene.view if seated and scene.view and seat in scene.view.counts else None
    locked = view.lockouts.get(seat) if view and frame.playing else None
    name = drawable(scene.newcomers[seat], seat) if seat in scene.newcomers else frame.name(seat)
    if seated and scene.players[seat].hidden and seat not in scene.newcomers:
        name += " (name hidden)"
    told = status(frame, seat, view)
    if scene.solo or seat in scene.newcomers:
        view = None
    _panel(
        pen,
        seat,
        name,
        told,
        view.counts[seat] if view else None,
        view is not None and seat in view.out and not view.places,
        view.delays_us.get(seat, 0) if view and not view.places else 0,
        frame.keys,
    )
    if locked is not None:
        _lockout(pen.at(-256, 0), frame, locked)
    elif seated:
        badge(pen, seat, -256, 0, 84)
    else:
        pen.put(slab(80, 80, 40, "none", SEAT[seat], 4), -256, 0)
        write(pen, str(seat), -256, 0, 63, SEAT[seat])


@reused
def _panel(
    pen: Pen, seat: int, name: str, told: Status, count: int | None, out: bool, delay_us: int, keys: bool
) -> None:
    words, colour, lit = told
    name_y, status_y = (-38, 3) if keys else (-25, 28)
    width = 490 if count is None else 350
    pen.put(plate(640, 136, SEAT[seat]))
    write(pen, name, -196, name_y, 34 if keys else 44, CREAM, 1, width - 160 if delay_us else width)
    if delay_us:
        write(pen, slowed(delay_us), 150, name_y, 26, ALARM, -1)
    if lit:
        for end in (pen, pen.at(0, 0, 2)):
            end.put(_bracket(seat), -287, 0)
        pen.put(slab(width, 38, 19, SEAT[seat]), -200, status_y, 1)
        pen.put(_POINTER, -174, status_y)
        write(pen, words, -154, status_y, 34, INK, 1, width - 56)
    else:
        write(pen, words, -196, status_y, 34, colour, 1, width + 10)
    if keys:
        _keys(pen.at(-196, 43), seat)
    if out:
        pen.put(slab(130, 76, 14, RED, CREAM, 4), 238, 0)
        write(pen, "OUT", 238, 0, 54)
    elif count is not None:
        write(pen, str(count), 242, 0, 76, lean=-1)
    if count:
        pen.at(273, 0, zoom=0.14).put(BACK)


@cache
def _bracket(seat: int) -> Shape:
    """A lit panel has one at each end. A whole rim would have a change of turn redraw two whole panels."""
    outline = "M30 -64 H-8 A21 21 0 0 0 -29 -43 V43 A21 21 0 0 0 -8 64 H30"
    return Shape(70, 138, path(outline, stroke=SEAT[seat], line=10))


def _lockout(pen: Pen, frame: Frame, free_us: int) -> None:
    pen.put(_PADLOCK, 0, -10)
    step_us = max(1, frame.scene.rules.lockout_ms * 1000 // LOCKOUT_STEPS)
    left = frame.steps_to(free_us, step_us) if frame.before(free_us) else 0
    for step in range(min(left, LOCKOUT_STEPS)):
        pen.put(slab(8, 12, 2, ALARM), step * 11 - 38, 42)


def _keys(pen: Pen, seat: int) -> None:
    for x, button in ((0, Button(seat, "flip")), (170, Button(seat, "slap"))):
        label = KEYS[button].label
        width = 36 if len(label) == 1 else 76
        pen.put(slab(width, 26, 6, CREAM), x + width / 2, 0)
        write(pen, label, x + width / 2, 0, 26, INK)
        write(pen, button.kind.upper(), x + width + 10, 0, 26, PALE, 1)
