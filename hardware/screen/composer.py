"""Turns a frame into sprites, and renders ahead the pictures that a game will need."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from engine.cards import DECK, SEATS, clockwise
from engine.events import Burned, Taken
from engine.races import Race, Slap
from engine.view import View
from hardware.scene import Scene
from hardware.screen import signs
from hardware.screen.boards import choose_boards
from hardware.screen.frame import Frame
from hardware.screen.gallery import Sprite
from hardware.screen.layouts import Layout
from hardware.screen.lettering import warm_up
from hardware.screen.middles import MIDDLES
from hardware.screen.pen import Pen
from hardware.screen.pile import pile
from hardware.screen.seats import panel
from hardware.screen.switch_chart import switch_chart


class Composer(NamedTuple):
    pen: Pen  # at the middle of the screen
    layout: Layout

    def boards(self, frame: Frame) -> list[Sprite]:
        layout, pen = self.layout, self.pen._replace(sprites=[])
        if frame.scene.phase != "switches":
            for spot, board in zip(layout.boards, choose_boards(frame, layout.flat), strict=True):
                board(pen.at(*spot))
        return pen.sprites

    def table(self, frame: Frame) -> list[Sprite]:
        """All but the boards."""
        scene, layout, pen = frame.scene, self.layout, self.pen._replace(sprites=[])
        if scene.phase == "switches":
            switch_chart(pen, frame)
            signs.notice(pen.at(0, 450), frame)
            return pen.sprites
        for spot in layout.banners:
            signs.banner(pen.at(*spot), frame)
        for spot in layout.headings:
            signs.heading(pen.at(*spot), frame)
        for spot in layout.notices:
            signs.notice(pen.at(*spot), frame)
        if scene.view and frame.playing:
            pile(pen, frame, scene.view, layout)
        else:
            MIDDLES[scene.phase](pen.at(*layout.middle), frame)
        for seat in scene.seats if scene.phase in ("attract", "lobby") else scene.players:
            panel(pen.at(*layout.seats[seat]), frame, seat)
        return pen.sprites

    def render_ahead(self, scene: Scene, keys: bool) -> Iterator[None]:
        """Compose frames that are never drawn, one at a step."""
        for view in _every_state(tuple(scene.players) or SEATS[:2]):
            for compose in (self.table, self.boards):
                compose(Frame(replace(scene, phase="game", view=view, dealt_us=0), 0, keys))
                yield
        layout = self.layout
        for zoom in {spot.zoom for spot in (layout.middle, layout.seats[1], *layout.banners, *layout.boards)}:
            yield from warm_up(self.pen.scale * zoom)


def _every_state(seats: tuple[int, ...]) -> Iterator[View]:
    """Views that between them have every card, and every seat in every state."""
    view = View(dict.fromkeys(seats, 1), (), 0, seats[0], None, 0, {}, (), None, None, None, ())
    yield view
    for card in DECK:
        yield replace(view, pile=(card,) * 6, taken=Taken(0, seats[0], "jack", 1, (card,)))
    for seat in seats:
        slaps = tuple(Slap(other, 0, 50_000 * lane) for lane, other in enumerate(clockwise(seat, seats)))
        race = Race(0, "double", (), slaps)
        yield replace(view, turn=seat, taken=Taken(0, seat, "double", 1, DECK[:2]), race=race)
        yield replace(view, lockouts={seat: 1}, burn=Burned(0, seat, 1, "no_pattern", seat))
