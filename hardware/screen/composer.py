"""Turns a frame into sprites, and renders ahead the pictures that a game will need."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from engine.cards import DECK, SEATS, clockwise
from engine.contracts.scene import Scene
from engine.events import Burned, Taken, WentOut
from engine.patterns import PATTERNS
from engine.races import Race, Slap
from engine.view import View
from hardware.screen.drawing.frame import Frame
from hardware.screen.drawing.layouts import Kind, Layout, arrange
from hardware.screen.drawing.lettering import warm_up
from hardware.screen.drawing.pen import Pen
from hardware.screen.drawing.sprites import Sprite
from hardware.screen.pages import signs
from hardware.screen.pages.effects import movements
from hardware.screen.pages.name_panels import name_panel
from hardware.screen.pages.phases import PAGES
from hardware.screen.pages.pile import pile
from hardware.screen.pages.races import ZOOM
from hardware.screen.pages.seats import panel
from hardware.screen.pages.service import prompt_page, switch_chart
from hardware.screen.pages.sidebars import sidebars


class Composer(NamedTuple):
    pen: Pen  # at the middle of the screen
    kind: Kind
    width: float  # in units
    height: float

    def layout(self, scene: Scene) -> Layout:
        playing = tuple(scene.players) if scene.phase not in ("attract", "lobby") else ()
        return arrange(self.kind, self.width, self.height, playing or scene.seats or SEATS)

    def middle(self, frame: Frame) -> list[Sprite]:
        """The sidebars, the cards and what moves."""
        scene, pen = frame.scene, self.pen._replace(sprites=[])
        layout, view = self.layout(scene), scene.view
        if scene.is_service:
            if scene.prompt:
                prompt_page(pen, frame, scene.prompt)
            else:
                switch_chart(pen, frame)
            signs.notice(pen.at(0, 450), frame)
            return pen.sprites
        sidebars(pen, frame, layout)
        if view and frame.playing:
            movements(pen, frame, view, layout)
            pile(pen, frame, view, layout)
        else:
            winner = scene.solo.seat if scene.solo else view.places[0] if view and view.places else 0
            PAGES[scene.phase](pen.at(*layout.middle(winner)), frame)
        return pen.sprites

    def rim(self, frame: Frame) -> list[Sprite]:
        """The signs and the seats, which go on top."""
        scene, pen = frame.scene, self.pen._replace(sprites=[])
        if scene.is_service:
            return []
        layout = self.layout(scene)
        signs.banners(pen, frame, layout.banners)
        for spot in layout.headings:
            signs.heading(pen.at(*spot), frame)
        for spot in layout.notices:
            signs.notice(pen.at(*spot), frame)
        open_to_all = scene.walk_up or scene.phase in ("attract", "lobby")
        for seat in scene.seats:
            if seat in scene.questions or seat in scene.initials:
                name_panel(pen.at(*layout.seats[seat]), frame, seat)
            elif open_to_all or seat in scene.players or seat in scene.newcomers or frame.answer(seat):
                panel(pen.at(*layout.seats[seat]), frame, seat)
        return pen.sprites

    def render_ahead(self, scene: Scene, keys: bool) -> Iterator[None]:
        """Compose frames that are never drawn, one at a step."""
        if scene.is_service:
            return
        game = replace(scene, phase="game", dealt_us=0, solo=None, broken=None, initials={}, questions={})
        for each in _every_state(game):
            for compose in (self.middle, self.rim):
                compose(Frame(each, 0, keys))
                yield
        layout = self.layout(game)
        zooms = {spot.zoom for spot in (*layout.middles.values(), layout.seats[1], *layout.banners)}
        for zoom in zooms | {ZOOM * spot.zoom for spot in layout.middles.values()}:
            yield from warm_up(self.pen.scale * zoom)


def _every_state(game: Scene) -> Iterator[Scene]:
    """Scenes that between them have every card, and every seat in every state."""
    seats = tuple(game.players) or SEATS[:2]
    view = View(dict.fromkeys(seats, 1), (), 0, seats[0], None, 0, {}, (), None, None, None, ())
    views = [
        view,
        *(replace(view, pile=(*DECK[:5], card, DECK[index - 1])) for index, card in enumerate(DECK)),
    ]
    for seat in seats:
        slaps = tuple(Slap(other, 0, 50_000 * lane) for lane, other in enumerate(clockwise(seat, seats)))
        taken = Taken(0, seat, "run", 1, (), back_in=True)
        views += [replace(view, turn=seat, taken=taken, race=Race(0, "run", DECK[::13], slaps))]
        views += [replace(view, taken=replace(taken, t_us=-(10**10), reason="challenge"))]
        views += [replace(view, lockouts={seat: 1}, burn=Burned(0, seat, 1, "no_pattern", seat))]
        views += [replace(view, out=(seat,), went_out=WentOut(0, seat))]
    yield from (replace(game, view=each, hint="") for each in views)
    for name in game.rules.patterns[:1]:
        yield replace(game, view=replace(view, pile=tuple(PATTERNS[name].sample.split())), hint=name)
    for seat in seats:
        yield replace(game, phase="result", view=replace(view, places=tuple(clockwise(seat, seats))))
