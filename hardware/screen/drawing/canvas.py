"""Drawing as little as possible of each frame."""

from collections.abc import Callable, Iterator

from pygame import Rect, Surface

from hardware.screen.drawing.sprites import Sprite

STRIP_PIXELS = 100_000  # a blit holds the GIL, and so holds up the lamps
AREA_PIXELS = 8_000  # could be drawn in the time that it takes to start on an area
ROW_PIXELS = 400  # and on a row, which is seldom in the processor's cache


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
