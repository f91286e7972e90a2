"""Paints scenes on a surface of one size, and between frames prepares what a game will need."""

from collections.abc import Iterator

import pygame
from pygame import Rect, Surface

from engine.cards import SEATS
from engine.contracts.scene import Scene
from hardware.screen.composer import Composer
from hardware.screen.drawing.frame import Frame
from hardware.screen.drawing.layouts import LONG, SHORT, Kind, arrange
from hardware.screen.drawing.lettering import Text
from hardware.screen.drawing.pen import Pen
from hardware.screen.drawing.shapes import Shape, felt, sunburst
from hardware.screen.drawing.sprites import Gallery, Sprite
from hardware.screen.pages.sidebars import QrCode

STRIP_PIXELS = 100_000  # a blit holds the GIL, and so holds up the lamps
AREA_PIXELS = 8_000  # could be drawn in the time that it takes to start on an area
ROW_PIXELS = 400  # and on a row, which is seldom in the processor's cache
GALLERY_BYTES = {Shape: 26e6, Text: 5e6, QrCode: 0.5e6}  # at 1080p


class Canvas:
    """It is given each frame's sprites, and redraws only where they changed."""

    def __init__(self, surface: Surface, background: Surface) -> None:
        self._surface = surface
        self._background = background
        self._shown: set[Sprite] | None = None

    def forget(self) -> None:
        self._shown = None

    def draw(self, sprites: list[Sprite]) -> list[Rect]:
        """Show these, the last on top, and return the areas that changed."""
        surface, before, whole = self._surface, self._shown, self._surface.get_rect()
        self._shown = set(sprites)
        areas = [whole] if before is None else _merged([whole.clip(rect) for _, rect in self._shown ^ before])
        rects = [Rect(rect) for _, rect in sprites] if areas else []
        for area in areas:
            for strip in _strips(area):
                surface.set_clip(strip)
                surface.blit(self._background, strip, strip)
                for index in strip.collidelistall(rects):
                    surface.blit(sprites[index][0], rects[index])
        surface.set_clip(None)
        return areas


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
    def __init__(self, surface: Surface, layout: Kind, rotate: int, keys: bool) -> None:
        self.due_us = 0  # when the last frame is out of date, though no new scene has come
        self.is_behind = False  # the last frame showed only the middle of its scene
        turns = rotate // 90
        width, height = surface.size[::-1] if turns % 2 else surface.size
        scale = min(min(width, height) / SHORT, max(width, height) / LONG)
        units = width / scale, height / scale
        cloth = felt(surface)
        rays, _ = sunburst(*units, arrange(layout, *units, SEATS).pile.y).render(scale)
        cloth.blit(pygame.transform.rotate(rays, -rotate) if rotate else rays, (-1, -1))
        gallery = Gallery({kind: size * max(0.3, scale**2) for kind, size in GALLERY_BYTES.items()})
        self._composer = Composer(
            Pen(gallery, [], surface.width / 2, surface.height / 2, turns, scale), layout, *units
        )
        self._canvas = Canvas(surface, cloth)
        self._keys = keys
        self._cards: object = None
        self._rim: list[Sprite] = []
        self._prepared_for: object = None
        self._preparation: Iterator[None] = iter(())

    def paint(self, scene: Scene, now_us: int) -> list[Rect]:
        """Draw the scene as it is at `now_us`, and return the areas that changed."""
        frame = Frame(scene, now_us, self._keys)
        in_play = scene.phase in ("game", "reflex")
        cards = (scene.view.pile, scene.view.taken) if scene.view and in_play else None
        # New cards go out in a frame of their own, and the rim straight after. It is never put off twice.
        self.is_behind = bool(cards and self._cards and cards != self._cards and not self.is_behind)
        self._cards = cards
        if self.is_behind:
            frame.before(frame.t_us + 1)
        else:
            self._rim = self._composer.rim(frame)
        areas = self._canvas.draw(self._composer.middle(frame) + self._rim)
        self.due_us = scene.dealt_us + frame.next_us
        game = in_play, scene.phase != "attract" and tuple(scene.players), scene.rules, scene.is_service
        if game != self._prepared_for:
            self._prepared_for, self._preparation = game, self._composer.render_ahead(scene, self._keys)
        return areas

    def forget(self) -> None:
        """Have the next frame drawn whole."""
        self._canvas.forget()
        self.due_us = 0

    def prepare(self) -> bool:
        """Take one small step, if any is left."""
        return next(self._preparation, False) is None
