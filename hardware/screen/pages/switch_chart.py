"""The switch test: a line for each button."""

from engine.races import in_ms
from hardware.screen.drawing.frame import Frame
from hardware.screen.drawing.lettering import write
from hardware.screen.drawing.palette import ALARM, CREAM, GOLD, INK, NIGHT, PALE
from hardware.screen.drawing.pen import Pen
from hardware.screen.drawing.shapes import plate, slab
from hardware.screen.pages.seats import badge

COLUMNS = {"STATE": -190, "PRESSES": -55, "BOUNCE": 90, "SPIKES": 225, "VERDICT": 385}
VERDICTS = {"ok": ("OK", GOLD), "stuck": ("STUCK", ALARM), "noisy": ("NOISY", ALARM)}


def switch_chart(pen: Pen, frame: Frame) -> None:
    scene = frame.scene
    pen.put(plate(1040, 880), 0, -76)
    write(pen, "SWITCH TEST", 0, -462, 54, GOLD)
    write(pen, f"Press every button. {scene.caption}", 0, -408, 30, width=980)
    for title, x in COLUMNS.items():
        write(pen, title, x, -346, 26, PALE)
    for row, reading in enumerate(scene.switches):
        line = pen.at(0, -292 + row * 66)
        line.put(slab(1000, 58, 12, NIGHT))
        if reading.button.seat:
            badge(line, reading.button.seat, -464, 0, 44)
        write(line, reading.button.kind.upper(), -426, 0, 34, CREAM, 1)
        if reading.down:
            line.put(slab(116, 42, 21, GOLD), COLUMNS["STATE"], 0)
        cells = (
            ("DOWN", INK) if reading.down else ("up", PALE),
            (str(reading.presses), CREAM),
            (in_ms(reading.bounce_us) if reading.bounce_us else "none", CREAM),
            (str(reading.spikes), CREAM),
            VERDICTS.get(reading.verdict, (reading.verdict, PALE)),
        )
        for (words, colour), x in zip(cells, COLUMNS.values(), strict=True):
            write(line, words, x, 0, 30, colour)
    if scene.skew_us is None:
        write(pen, "To measure the skew, wire one button to two seats.", 0, 316, 30, PALE)
    else:
        write(pen, f"Skew between seats: {in_ms(scene.skew_us)}", 0, 316, 34)
