"""Paints scenes on a surface of one size, and between frames prepares what a game will need."""

from collections.abc import Callable, Iterator

import pygame
from pygame import Rect, Surface

from engine.cards import SEATS
from engine.contracts.scene import Scene
from hardware.screen.composer import Composer
from hardware.screen.drawing.layouts import LONG, SHORT, Kind, arrange
from hardware.screen.drawing.lettering import Text
from hardware.screen.drawing.pen import Pen
from hardware.screen.drawing.shapes import Shape, felt, sunburst
from hardware.screen.drawing.sprites import Gallery, Sprite
from hardware.screen.pages.sidebars import QrCode

STRIP_PIXELS = 100_000  # a blit holds the GIL, and so holds up the lamps
AREA_PIXELS = 8_000  # could be drawn in the time that it takes to start on an area
ROW_PIXELS = 400  # and on a row, which is seldom in the processor's cache
GALLERY_BYTES = {Shape: 48e6, Text: 8e6, QrCode: 0.5e6}  # at 1080p, before packing


class Canvas:
    """It is given each frame's sprites, and redraws only where they changed."""

    def __init__(self, surface: Surface, background: Surface) -> None:
        self.owed = [surface.get_rect()]  # out of date, whatever the next frame changes
        self._surface = surface
        self._background = background
        self._shown: set[Sprite] = set()

    def forget(self) -> None:
        self.owed = [self._surface.get_rect()]

    def draw(self, sprites: list[Sprite], give_way: Callable[[], bool]) -> list[Rect]:
        """Show these, the last on top, and return the areas that changed. It stops if it should give way."""
        areas = _merged(self._changes(sprites) + self.owed)
        is_done = self._redraw(areas, sprites, give_way)
        self.owed = [] if is_done else areas
        return areas if is_done else []

    def hurry(self, table: list[Sprite], cards: list[Sprite]) -> list[Rect]:
        """Show other cards on the same table. Of what is owed, draw only what they need to be whole."""
        unsure = [Rect(rect) for _, rect in cards] if self.owed else []
        areas = _merged(self._changes(table + cards) + unsure)
        self._redraw(areas, table + cards, lambda: False)
        return areas

    def _changes(self, sprites: list[Sprite]) -> list[Rect]:
        before, self._shown = self._shown, set(sprites)
        return [self._surface.get_rect().clip(rect) for _, rect in self._shown ^ before]

    def _redraw(self, areas: list[Rect], sprites: list[Sprite], give_way: Callable[[], bool]) -> bool:
        surface = self._surface
        rects = [Rect(rect) for _, rect in sprites] if areas else []
        for strip in (strip for area in areas for strip in _strips(area)):
            if give_way():
                return False
            surface.set_clip(strip)
            surface.blit(self._background, strip, strip)
            for index in strip.collidelistall(rects):
                surface.blit(sprites[index][0], rects[index])
            surface.set_clip(None)
        return True


def _strips(area: Rect) -> Iterator[Rect]:
    rows = max(1, STRIP_PIXELS // area.width)
    for top in range(area.top, area.bottom, rows):
        yield Rect(area.left, top, area.width, min(rows, area.bottom - top))


def _merged(rects: list[Rect]) -> list[Rect]:
    """Areas that cover `rects`. Two become one where that is less to draw."""
    areas: list[Rect] = []
    for rect in sorted(filter(None, rects), key=_cost, reverse=True):
        touched = rect.collidelist(areas)
        if touched < 0 or not areas[touched].contains(rect):
            areas.append(_grown(rect, areas))
    return areas


def _grown(rect: Rect, areas: list[Rect]) -> Rect:
    """`rect` with the areas that are worth joining to it, which leave `areas`."""
    for index in rect.inflate(ROW_PIXELS, 40).collidelistall(areas):
        both = rect.union(areas[index])
        if _cost(both) <= _cost(rect) + _cost(areas[index]):
            del areas[index]
            return _grown(both, areas)
    return rect


def _cost(rect: Rect) -> int:
    return AREA_PIXELS + rect.height * (ROW_PIXELS + rect.width)


class Painter:
    def __init__(self, surface: Surface, layout: Kind, rotate: int, keys: bool, calm: bool = False) -> None:
        self.due_us = 0  # when the last frame is out of date, though no new scene has come
        self.is_card_only = False  # the last frame showed a new card, and left the rest as it was
        turns = rotate // 90
        width, height = surface.size[::-1] if turns % 2 else surface.size
        scale = min(min(width, height) / SHORT, max(width, height) / LONG)
        units = width / scale, height / scale
        cloth = felt(surface)
        rays, _ = sunburst(*units, arrange(layout, *units, SEATS, True).pile.y).render(scale)
        cloth.blit(pygame.transform.rotate(rays, -rotate) if rotate else rays, (-1, -1))
        gallery = Gallery(surface, {kind: size * max(0.3, scale**2) for kind, size in GALLERY_BYTES.items()})
        self._composer = Composer(
            Pen(gallery, [], surface.width / 2, surface.height / 2, turns, scale), layout, *units, keys, calm
        )
        self._canvas = Canvas(surface, cloth)
        self._scene = Scene("", ())
        self._table: list[Sprite] = []
        self._prepared_for: object = None
        self._preparation: Iterator[None] = iter(())

    def has_new_card(self, scene: Scene) -> bool:
        view, before = scene.view, self._scene
        is_same_game = scene.phase == before.phase and scene.phase in ("game", "reflex")
        return bool(is_same_game and view and before.view and view.pile and view.pile != before.view.pile)

    def paint(self, scene: Scene, now_us: int, give_way: Callable[[], bool] = lambda: False) -> list[Rect]:
        """Draw the scene as it is at `now_us`, and return the areas that changed.

        A new card has a frame of its own, and the rest follows. Any other frame can `give_way`.
        """
        composer, frame = self._composer, self._composer.frame(scene, now_us)
        self.is_card_only, self._scene = self.has_new_card(scene), scene
        if self.is_card_only:
            areas = self._canvas.hurry(self._table, composer.cards(frame))
        else:
            self._table = composer.table(frame)
            areas = self._canvas.draw(self._table + composer.cards(frame), give_way)
        self.due_us = now_us if self.is_card_only or self._canvas.owed else scene.dealt_us + frame.next_us
        players = scene.phase != "attract" and tuple(scene.players)
        game = scene.phase in ("game", "reflex"), players, scene.rules, scene.is_service, bool(scene.story)
        if game != self._prepared_for:
            self._prepared_for, self._preparation = game, composer.render_ahead(scene)
        return areas

    def forget(self) -> None:
        """Have the next frame drawn whole."""
        self._canvas.forget()
        self.due_us = 0

    def prepare(self) -> bool:
        """Take one small step, if any is left."""
        return next(self._preparation, False) is None
