"""Which four boards stand beside the pile, and the one for guests."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import pygame
import segno
from pygame import Surface

from engine.cards import SEATS
from hardware.screen.frame import Frame
from hardware.screen.lettering import write
from hardware.screen.palette import CREAM, INK, PALE
from hardware.screen.pen import Pen, reused
from hardware.screen.race_boards import fastest, last_pile, time_line
from hardware.screen.rule_boards import board, challenge_board, house_rules, how_to_play, pattern_board

SHOWN_US = 8_000_000  # for which a taken pile and a photo finish stay
LONGEST_URL = 200


def choose_boards(frame: Frame, flat: bool) -> list[Callable[[Pen], None]]:
    """Two for each side of the pile."""
    scene, view = frame.scene, frame.scene.view
    patterns, challenges, house = (
        partial(each, rules=scene.rules) for each in (pattern_board, challenge_board, house_rules)
    )
    chosen: list[Callable[[Pen], None]] = [patterns, challenges, how_to_play, house]
    if view:
        names = {seat: frame.name(seat) for seat in SEATS}
        timed = partial(time_line, names=names, resolution_us=scene.resolution_us)
        finish = partial(timed, title="PHOTO FINISH", in_doubt=scene.in_doubt)
        race, taken = view.race, view.taken
        slap = race.slaps[0] if race else None
        if race and race.margin_us is None and not scene.in_doubt:
            race = None
        if frame.playing:
            race = race if race and frame.before(race.won_us + SHOWN_US) else None
            taken = taken if taken and frame.before(taken.t_us + SHOWN_US) else None
            chosen = [partial(finish, race=race), partial(last_pile, taken=taken, names=names, slap=slap)]
            if flat:
                chosen = [chosen[0] if race else patterns, chosen[1] if taken else challenges] * 2
            else:
                chosen += [patterns, challenges]
        elif scene.phase == "result":
            ended_it = race and taken and taken.t_us == race.won_us
            chosen = [
                partial(fastest, slap=scene.fastest, names=names),
                partial(timed, title="CLOSEST RACE", race=scene.closest) if scene.closest else challenges,
                partial(finish, race=race) if ended_it else patterns,
                house,
            ]
    if 0 < len(scene.guest_url) <= LONGEST_URL and scene.phase not in ("game", "paused"):
        chosen[3] = partial(_guests, url=scene.guest_url)
    return chosen


class QrCode(NamedTuple):
    url: str

    def render(self, scale: float) -> tuple[Surface, float]:
        rows = list(segno.make_qr(self.url).matrix_iter(border=4))
        code = Surface((len(rows), len(rows)), depth=32)
        for y, row in enumerate(rows):
            for x, dark in enumerate(row):
                code.set_at((x, y), INK if dark else CREAM)
        return pygame.transform.scale_by(code, max(1, int(258 * scale / len(rows)))), 0


@reused
def _guests(pen: Pen, url: str) -> None:
    board(pen, "SCAN FOR SCORES")
    pen.put(QrCode(url), 0, 6)
    write(pen, url.removeprefix("http://").rstrip("/"), 0, 150, 26, PALE, width=340)
