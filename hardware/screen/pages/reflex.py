"""What the screen says of a Reflex run."""

from engine import reflex
from engine.contracts.scene import Solo
from engine.patterns import PATTERNS
from engine.races import in_ms
from hardware.screen.drawing.frame import Frame
from hardware.screen.drawing.lettering import write
from hardware.screen.drawing.palette import ALARM, CREAM, GOLD, PALE, TRACK
from hardware.screen.drawing.pen import Pen, reused
from hardware.screen.drawing.shapes import plate, slab
from hardware.screen.pages.rules import listed, sidebar
from hardware.screen.pages.seats import badge

POINTS_US = 1_500_000  # for which a slap's points stay


def banner_words(frame: Frame, solo: Solo) -> tuple[str, str]:
    if frame.before(reflex.COUNT_IN_US):
        return "Get ready", "SLAP every double and sandwich"
    if not frame.before(reflex.END_US):
        return "Time!", ""
    if not solo.slaps or not frame.before((slap := solo.slaps[-1]).t_us + POINTS_US):
        return "", ""
    if slap.pattern:
        run = f"{solo.streak} in a row!" if solo.streak > 1 else f"{PATTERNS[slap.pattern].words}!"
        return run, f"{slap.points:+,} points"
    return f"{slap.points:+,}", "There was no pattern"


@reused
def how_to_score(pen: Pen) -> None:
    lines = ["The table flips", f"{reflex.CHANCES} patterns to SLAP", f"Each is up to {reflex.MOST_POINTS:,}"]
    listed(pen, "HOW TO SCORE", [*lines, f"Wrong slap: {reflex.WRONG_POINTS:,}"])


@reused
def score_sidebar(pen: Pen, solo: Solo) -> None:
    sidebar(pen, "SCORE")
    is_ahead = 0 < solo.to_beat < solo.total
    write(
        pen,
        f"{solo.total:,}",
        0,
        -66,
        100,
        ALARM if solo.total < 0 else GOLD if is_ahead else CREAM,
        width=340,
    )
    target = (
        f"{'Ahead of' if is_ahead else 'To beat:'} {solo.to_beat:,}"
        if solo.to_beat
        else "Set the score to beat"
    )
    write(pen, target, 0, 14, 44, GOLD, width=340)
    for hit in range(reflex.CHANCES):  # the latest run is gold
        to_last = len(solo.right) - hit
        colour = TRACK if to_last <= 0 else GOLD if to_last <= solo.streak else PALE
        pen.put(slab(22, 34, 6, colour), 28 * (hit - (reflex.CHANCES - 1) / 2), 78)
    write(pen, f"{len(solo.right)} of {reflex.CHANCES} slapped", 0, 130, 34, PALE, width=340)


def summary(pen: Pen, frame: Frame, solo: Solo) -> None:
    """For the middle of its result."""
    pen.put(plate(660, 520))
    badge(pen, solo.seat, 0, -186, 84)
    if frame.scene.hides_score:
        write(pen, "The host has hidden this score", 0, 0, 44, PALE, width=600)
        return
    write(pen, f"{reflex.score_of(solo.slaps):,}", 0, -56, 150, GOLD, width=600)
    write(
        pen,
        f"{len(solo.right)} of {reflex.CHANCES} slapped, {len(solo.slaps) - len(solo.right)} wrong",
        0,
        76,
        44,
    )
    if solo.right:
        write(pen, f"Quickest: {in_ms(min(slap.reaction_us for slap in solo.right))}", 0, 142, 44)
    if solo.in_doubt:
        write(pen, "No record: a press may be lost", 0, 208, 34, ALARM)
    elif solo.total > 0 and not reflex.score_of(solo.slaps):
        write(pen, f"It takes {reflex.LEAST_LEAD} more right than wrong", 0, 208, 34, ALARM)
