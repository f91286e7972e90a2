"""Showing a race: the photo finish in the middle, and the sidebars beside a result."""

from engine.patterns import PATTERNS
from engine.races import Race, Slap, coarseness, in_ms
from engine.slap_times import PROOF
from engine.wording import player_name, slowed
from hardware.screen.art.cards import token
from hardware.screen.drawing.lettering import write
from hardware.screen.drawing.palette import ALARM, CREAM, GOLD, NIGHT, PALE, SEAT, TRACK
from hardware.screen.drawing.pen import Pen, reused
from hardware.screen.drawing.shapes import slab
from hardware.screen.pages.rules import sidebar
from hardware.screen.pages.seats import badge

LANE = 54
ZOOM = 1.35  # of the lanes in the middle


@reused
def photo_finish(pen: Pen, race: Race, names: dict[int, str], resolution_us: int, in_doubt: bool) -> None:
    """The cards that were slapped, and a lane for each hand as it comes in."""
    pattern = PATTERNS[race.pattern]
    cards = pattern.cards(race.pile)
    write(pen, pattern.words.upper(), 0, -244, 54, GOLD, width=620)
    for index, card in enumerate(cards):
        token(pen.at(0, -130, zoom=1.75), card, (index - (len(cards) - 1) / 2) * 69, 0)
    lanes = pen.at(0, 0, zoom=ZOOM)
    for lane in range(len(race.slaps)):
        lanes.put(slab(490, LANE - 4, 12, NIGHT), 0, lane * LANE)
    _lanes(lanes, race, names, resolution_us, 466)
    words, colour = _verdict(race, resolution_us, in_doubt)
    if len(race.slaps) > 1:
        coarse = coarseness(resolution_us)
        words = f"TIMED TO {coarse} · {words}" if coarse else f"PHOTO FINISH · {words}"
    write(pen, words, 0, (len(race.slaps) - 0.5) * LANE * ZOOM + 18, 30, colour, width=660)


@reused
def race_sidebar(
    pen: Pen, title: str, race: Race, names: dict[int, str], resolution_us: int, in_doubt: bool
) -> None:
    sidebar(pen, title)
    _lanes(pen.at(0, -6 - (len(race.slaps) - 1) / 2 * LANE), race, names, resolution_us, 340)
    words, colour = _verdict(race, resolution_us, in_doubt)
    if colour == PALE and any(slap.delay_us for slap in race.slaps):
        words = "A hand was slowed"
    write(pen, words, 0, 140, 26, colour, width=350)


def fastest(pen: Pen, slap: Slap, name: str) -> None:
    sidebar(pen, "FASTEST SLAP")
    write(pen, in_ms(slap.reaction_us), 0, -62, 76, width=340)
    write(pen, f"this fast {PROOF} times or more", 0, 2, 26, PALE, width=340)
    badge(pen, slap.seat, 0, 66, 56)
    write(pen, name, 0, 128, 34, width=340)


def _lanes(pen: Pen, race: Race, names: dict[int, str], resolution_us: int, width: int) -> None:
    """Each hand on a time line that starts with the winner's."""
    left, right, track = 52 - width // 2, width // 2, width - 60
    for lane, slap in enumerate(race.slaps):
        y, level = lane * LANE, slap.margin_us < resolution_us
        margin = "WINS" if not lane else "level" if level else f"+{in_ms(slap.margin_us)}"
        badge(pen, slap.seat, left - 32, y, 40)
        write(pen, names[slap.seat], left, y - 9, 26, CREAM, 1, 138 if slap.delay_us else track - 140)
        if slap.delay_us and width > 400:
            write(pen, slowed(slap.delay_us), left + 210, y - 9, 22, ALARM)
        write(pen, margin, right, y - 9, 30, CREAM if lane else GOLD, -1, 136)
        pen.put(slab(track, 3, 1.5, TRACK), left + track / 2, y + 15)
        pen.put(
            slab(14, 14, 7, SEAT[slap.seat]),
            left + (0 if level else track * slap.margin_us / race.span_us),
            y + 15,
        )


def _verdict(race: Race, resolution_us: int, in_doubt: bool) -> tuple[str, str]:
    winner = race.slaps[0]
    if in_doubt:
        return "In doubt: the timing is unsure", ALARM
    if race.is_dead_heat(resolution_us):
        return f"Dead heat: {player_name(winner.seat)} by {race.decider}", GOLD
    return f"Slapped in {in_ms(winner.reaction_us)}", PALE
