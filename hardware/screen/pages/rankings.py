"""Showing the house records: a top ten, a record that has just fallen, and the running score."""

from itertools import zip_longest

from engine.contracts.scene import Ranking
from engine.high_scores import CATEGORIES, SPANS, TOP, Broken
from engine.wording import counted
from hardware.screen.drawing.frame import Frame, drawable
from hardware.screen.drawing.lettering import write
from hardware.screen.drawing.palette import CREAM, GOLD, INK, PALE, TRACK
from hardware.screen.drawing.pen import Pen, reused
from hardware.screen.drawing.shapes import plate, slab
from hardware.screen.pages.effects import confetti
from hardware.screen.pages.rules import sidebar
from hardware.screen.pages.seats import badge


@reused
def top_ten(pen: Pen, ranking: Ranking) -> None:
    """For the middle. A short list gets larger rows."""
    ladder = ranking.ladder
    pen.put(plate(690, 546))
    write(pen, CATEGORIES[ladder[0].category].title.upper(), -318, -226, 44, GOLD, 1, 450)
    pen.put(slab(170, 44, 22, GOLD), 235, -226)
    write(pen, SPANS[ranking.span].upper(), 235, -226, 26, INK)
    rows, pitch, size = (TOP, 45, 34) if len(ladder) > TOP // 2 else (TOP // 2, 88, 44)
    for row, score in zip_longest(range(rows), ladder):
        y, colour = -186 + pitch * (row + 0.5), CREAM if row else GOLD
        write(pen, str(row + 1), -284, y, size, PALE, -1)
        if score:
            write(pen, drawable(score.name, score.seat), -260, y, size, colour, 1, 350)
            write(pen, score.words, 318, y, size, colour, -1, 220)
        else:
            pen.put(slab(578, 3, 1.5, TRACK), 29, y + 14)


@reused
def top_five(pen: Pen, ranking: Ranking) -> None:
    sidebar(pen, f"BEST, {SPANS[ranking.span].upper()}")
    for row, score in enumerate(ranking.ladder[:5]):
        y, colour = -78 + 52 * row, CREAM if row else GOLD
        write(pen, drawable(score.name, score.seat), -164, y, 34, colour, 1, 210)
        write(pen, score.words, 164, y, 34, colour, -1)


def fanfare(pen: Pen, frame: Frame, broken: Broken) -> None:
    new = broken.new
    confetti(pen, frame, new.seat)
    pen.put(plate(690, 530, GOLD, True))
    pen.put(slab(620, 84, 42, GOLD), 0, -190)
    write(pen, broken.headline.upper(), 0, -190, 54, INK, width=580)
    write(pen, CATEGORIES[new.category].title, 0, -96, 44)
    write(pen, new.words, 0, 4, 100, GOLD, width=640)
    write(pen, drawable(new.name, new.seat), 0, 116, 76, width=640)
    write(pen, f"It was {broken.old.words}", 0, 206, 34, PALE, width=640)


def running_score(pen: Pen, wins: dict[int, int], names: dict[int, str]) -> None:
    sidebar(pen, f"AFTER {counted(sum(wins.values()), 'game').upper()}")
    for row, seat in enumerate(sorted(wins, key=lambda seat: -wins[seat])):
        y = 24 + (row - (len(wins) - 1) / 2) * (100 if len(wins) == 2 else 66)
        badge(pen, seat, -142, y, 40)
        write(pen, names[seat], -110, y, 34, CREAM, 1, 200)
        write(pen, str(wins[seat]), 160, y, 54, GOLD, -1)
