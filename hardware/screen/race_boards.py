"""The boards that tell what happened: the photo finish, the last pile and the fastest slap."""

from engine.events import Taken
from engine.patterns import PATTERNS
from engine.races import Race, Slap, in_ms
from engine.wording import player_name, spoken
from hardware.screen.cards import token
from hardware.screen.lettering import paragraph, write
from hardware.screen.palette import ALARM, CREAM, GOLD, PALE, SEAT, TRACK
from hardware.screen.pen import Pen, reused
from hardware.screen.rule_boards import board
from hardware.screen.seats import badge
from hardware.screen.shapes import slab

SPANS_US = [digit * 10**power for power in range(2, 10) for digit in (1, 2, 5)]  # of a time line


@reused
def time_line(
    pen: Pen, title: str, race: Race | None, names: dict[int, str], resolution_us: int, in_doubt: bool = False
) -> None:
    board(pen, title, GOLD if race else PALE)
    if race is None:
        for y in (-66.0, -6.0, 54.0, 114.0):
            pen.put(slab(38, 38, 19, "none", TRACK), -150, y)
            pen.put(slab(270, 3, 1.5, TRACK), 25, y)
        return
    span_us = next(span for span in SPANS_US if span >= race.slaps[-1].margin_us)
    pitch = min(76, 216 // len(race.slaps))
    for lane, slap in enumerate(race.slaps):
        y = -6 + (lane - (len(race.slaps) - 1) / 2) * pitch
        level = slap.margin_us < resolution_us
        margin = "WINS" if not lane else "level" if level else f"+{in_ms(slap.margin_us)}"
        badge(pen, slap.seat, -150, y, 40)
        write(pen, names[slap.seat], -118, y - 11, 26, CREAM, 1, 138)
        write(pen, margin, 166, y - 11, 30, CREAM if lane else GOLD, -1, 144)
        pen.put(slab(270, 3, 1.5, TRACK), 25, y + 15)
        pen.put(
            slab(16, 16, 8, SEAT[slap.seat]), -110 + (0 if level else 270 * slap.margin_us / span_us), y + 15
        )
    if in_doubt:
        paragraph(pen, "In doubt: a press may have been lost", 0, 136, 26, 340, 58, ALARM)
    elif race.is_dead_heat(resolution_us):
        write(pen, "DEAD HEAT", 0, 122, 30, GOLD)
        write(pen, f"{player_name(race.slaps[0].seat)} gets it by the rule", 0, 150, 26, width=350)
    else:
        for tick in range(11):
            pen.put(slab(2, 8 if tick % 5 else 16, 0.5, PALE), tick * 27 - 110, 118)
        write(pen, "0", -110, 146, 26, PALE)
        write(pen, f"{span_us / 1000:g} ms", 166, 146, 26, PALE, -1)


@reused
def last_pile(pen: Pen, taken: Taken | None, names: dict[int, str], slap: Slap | None) -> None:
    """`slap` is the one that won the latest race."""
    if taken is None:
        board(pen, "LAST PILE", PALE)
        for x in (-92, 0, 92):
            pen.put(slab(80, 112, 10, "none", TRACK), x, 14)
        return
    board(pen, f"LAST PILE: {spoken(taken.reason).upper()}")
    shown = PATTERNS[taken.reason].cards(taken.pile) if taken.reason in PATTERNS else taken.pile[-3:]
    for index, card in enumerate(shown):
        token(pen.at(0, -44, zoom=1.25), card, (index - (len(shown) - 1) / 2) * 69, 0)
    badge(pen, taken.seat, -138, 68, 56)
    write(pen, names[taken.seat], -98, 68, 34, CREAM, 1, 190)
    write(pen, f"+{taken.count}", 166, 68, 44, GOLD, -1)
    if slap and taken.reason != "challenge":
        write(pen, f"Slapped in {in_ms(slap.reaction_us)}", 0, 134, 26, PALE)
    else:
        write(pen, "It was not answered", 0, 134, 26, PALE)


def fastest(pen: Pen, slap: Slap | None, names: dict[int, str]) -> None:
    board(pen, "FASTEST SLAP")
    if slap:
        write(pen, in_ms(slap.reaction_us), 0, -44, 76, width=340)
        badge(pen, slap.seat, 0, 52, 56)
        write(pen, names[slap.seat], 0, 120, 34, width=340)
    else:
        write(pen, "Nobody won a race", 0, 10, 30, PALE)
