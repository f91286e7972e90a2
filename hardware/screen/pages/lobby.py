"""The middle of the lobby: every game, with its length."""

from engine.wording import preset_words, titled
from hardware.screen.art.courts import CREST
from hardware.screen.drawing.frame import Frame
from hardware.screen.drawing.lettering import write
from hardware.screen.drawing.palette import CREAM, GOLD, INK, NIGHT, OLD_GOLD, PALE
from hardware.screen.drawing.pen import Pen
from hardware.screen.drawing.shapes import plate, slab

WIDTH = 700


def lobby(pen: Pen, frame: Frame) -> None:
    scene = frame.scene
    pen.at(-212, -204, zoom=0.4).put(CREST)
    for drop, colour in ((8, NIGHT), (4, OLD_GOLD), (0, GOLD)):
        write(pen, "RATSCREW", 146, drop - 206, 76, colour)
    columns = (len(scene.presets) + 1) // 2
    for index, (name, rules) in enumerate(scene.presets.items()):
        width, (row, column), is_chosen = WIDTH // columns, divmod(index, columns), name == scene.title
        tile = pen.at((column - (columns - 1) / 2) * width, 146 * row - 60)
        tile.put(slab(width - 14, 132, 22, GOLD, CREAM, 6) if is_chosen else plate(width - 8, 138))
        write(tile, titled(name), 0, -22, 44, INK if is_chosen else CREAM, width=width - 28)
        write(tile, preset_words(name, rules)[1], 0, 30, 30, INK if is_chosen else PALE, width=width - 28)
    write(pen, preset_words(scene.title, scene.rules)[0], 0, 206, 34, width=WIDTH)
