"""Paints scenes on a surface of one size, and between frames prepares what a game will need."""

from collections.abc import Iterator

import pygame
from pygame import Rect, Surface

from engine.cards import SEATS
from engine.contracts.scene import Scene
from hardware.screen.composer import Composer
from hardware.screen.drawing.canvas import Canvas
from hardware.screen.drawing.frame import Frame
from hardware.screen.drawing.layouts import LONG, SHORT, Kind, arrange
from hardware.screen.drawing.lettering import Text
from hardware.screen.drawing.pen import Pen
from hardware.screen.drawing.shapes import Shape, felt, sunburst
from hardware.screen.drawing.sprites import Gallery, Sprite
from hardware.screen.pages.boards import QrCode

GALLERY_BYTES = {Shape: 26e6, Text: 5e6, QrCode: 0.5e6}  # at 1080p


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
