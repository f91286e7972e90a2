"""The middle of a game's result: who held the cards when, the places, and the awards."""

from typing import NamedTuple

from pygame import Surface

from engine.story import Award, Story
from engine.view import View
from engine.wording import PLACES, counted
from hardware.screen.drawing.frame import Frame
from hardware.screen.drawing.lettering import write
from hardware.screen.drawing.palette import CREAM, GOLD, INK, NIGHT, PALE, SEAT
from hardware.screen.drawing.pen import Pen
from hardware.screen.drawing.shapes import Shape, box, path, plate
from hardware.screen.pages.effects import confetti
from hardware.screen.pages.seats import avatar

WIDTH = 700
ROW = 84
_CROWN = Shape(64, 52, path("M-24 20 L-29 -14 L-13 2 L0 -22 L13 2 L29 -14 L24 20Z", GOLD, GOLD, 4))


def story_page(pen: Pen, frame: Frame, view: View) -> None:
    story, places = frame.scene.story, view.places
    if not frame.scene.players[places[0]].bot:
        confetti(pen, frame, places[0])
    height = 540 - ROW * len(places)
    if story:
        _chart(pen.at(0, height / 2 - 275), story, height)
    for row, seat in enumerate(places):
        line = pen.at(0, height - 268 + ROW * (row + 0.5))
        line.put(plate(WIDTH, ROW, GOLD, row == 0))
        if row:
            write(line, PLACES[row + 1], -304, 0, 34, PALE)
        else:
            line.put(_CROWN, -304, 0)
        avatar(line, frame, seat, -232, 0, 60)
        award = story.awards.get(seat) if story else None
        write(line, frame.name(seat), -190, 0, 44, CREAM, 1, 240 if award else 500)
        if award:
            title, detail = _award_words(award)
            write(line, title, 330, -15, 34, GOLD, -1, 270)
            write(line, detail, 330, 19, 26, CREAM, -1, 270)


def _award_words(award: Award) -> tuple[str, str]:
    value = award.value
    return {
        "comeback": ("The comeback", f"won from {counted(value, 'card')}"),
        "biggest_pile": ("Biggest pile", counted(value, "card")),
        "quickest_hands": ("Quickest hands", f"{counted(value, 'slap')} won"),
        "photo_finish": ("By a whisker", "won the closest race"),
        "challenger": ("Top challenger", f"{counted(value, 'challenge')} won"),
        "front_runner": ("Front runner", f"ahead for {value}% of it"),
        "back_in": ("Never say die", "slapped back in"),
        "wild_hand": ("Wild hand", counted(value, "wrong slap")),
        "steady_hand": ("Steady hand", "never slapped wrongly"),
        "best_pile": ("Pile taker", f"{counted(value, 'card')} at once"),
        "flips": ("Good sport", f"flipped {counted(value, 'card')}"),
    }[award.kind]


def _chart(pen: Pen, story: Story, height: int) -> None:
    """A band for each seat, as thick as its share of the cards in hand."""
    seats = tuple(story.held[0])
    shares = tuple(tuple(held[seat] / max(1, sum(held.values())) for seat in seats) for held in story.held)
    pen.put(Bands(seats, shares, height))
    write(pen, "WHO HELD THE CARDS", 0, 24 - height / 2, 26, GOLD)
    write(pen, "Deal", 16 - WIDTH / 2, 24 - height / 2, 26, PALE, 1)
    write(pen, "End", WIDTH / 2 - 16, 24 - height / 2, 26, PALE, -1)
    for row, seat in enumerate(seats):
        y = _level(sum(shares[0][:row]) + shares[0][row] / 2, height)
        write(pen, str(seat), 28 - WIDTH / 2, y, 26, INK)


class Bands(NamedTuple):
    """Its own kind of art, so that a night's charts cannot push the cards out of the gallery."""

    seats: tuple[int, ...]
    shares: tuple[tuple[float, ...], ...]  # of each seat, at each moment
    height: int

    def render(self, scale: float) -> tuple[Surface, float]:
        seats, shares, height = self
        right, svg = WIDTH / 2 - 14, path(box(WIDTH - 6, height - 4, 18), NIGHT, opacity=0.85)
        for row, seat in enumerate(seats):
            top = " L".join(
                f"{right * (2 * moment / (len(shares) - 1) - 1):.1f} {_level(sum(each[:row]), height):.1f}"
                for moment, each in enumerate(shares)
            )
            svg += path(f"M{top} V{_level(1, height)} H{-right}Z", SEAT[seat])
        return Shape(WIDTH, height, svg).render(scale)


def _level(share: float, height: int) -> float:
    return 44 - height / 2 + share * (height - 58)
