"""The wiring diagrams in docs/images, made from the default pins so that they cannot drift."""

from pathlib import Path

from engine.contracts.wiring import Button, Lamp
from firmware_bridge.pins import BUTTON_PINS, LAMP_PINS
from hardware.gpio.pinout import DEFAULT_PINOUT
from hardware.gpio.pins import header_pins
from tools.schematic import Sheet

IMAGES = Path(__file__).parents[1] / "docs/images"
ROW = 30
_PIN_COLOURS = {"GND": "#9aa3ad", "5V": "#ff8f86", "3V3": "#ffc08a"}
_GROUNDS = "The three-bar sign is ground: join them all to"


def _name(part: Button | Lamp) -> str:
    return str(part).capitalize().replace("'s", "")


def _part(sheet: Sheet, part: Button | Lamp, x: float, y: float, way: int, ohms: int) -> None:
    x = (
        sheet.button_to_ground(x, y, way)
        if isinstance(part, Button)
        else sheet.led_to_ground(x, y, way, ohms)
    )
    sheet.text(x + 10 * way, y, _name(part), "start" if way > 0 else "end")


def pi_with_leds() -> Sheet:
    sheet = Sheet(820, 770, "Buttons and plain LEDs on the Pi's header")
    sheet.text(410, 54, "Seen from above, with the USB ports at the bottom. Pin 1 is nearest the SD card.")
    sheet.box(375, 75, 70, 20 * ROW + 10, "#2d333b")
    parts: list[tuple[Button | Lamp, int]] = [*DEFAULT_PINOUT.buttons.items(), *DEFAULT_PINOUT.lamps.items()]
    users = {f"GPIO{gpio}": part for part, gpio in parts}
    for number in range(1, 41):
        name, way = header_pins()[f"BOARD{number}"].name, -1 if number % 2 else 1
        x, y = 410 + 17 * way, 95 + (number - 1) // 2 * ROW
        sheet.dot(x, y, 12, "#9be3a8" if name in users else _PIN_COLOURS.get(name, "#fff"))
        sheet.text(x, y, str(number), size=12)
        ink = "#1c2430" if name in users or name in _PIN_COLOURS else "#8a939d"
        sheet.text(410 + 42 * way, y, name, "start" if way > 0 else "end", fill=ink)
        if name in users:
            _part(sheet, users[name], 410 + 102 * way, y, way, 330)
    sheet.text(410, 715, f"{_GROUNDS} any GND pin. An LED's long leg goes to its resistor.")
    sheet.text(410, 740, "Connect nothing to the 5V pins, 2 and 4.", fill="#b3261e")
    return sheet


def uln2803a() -> Sheet:
    sheet = Sheet(900, 520, "5 V or 12 V button lamps through a ULN2803A")
    top, step, left, right, rail = 100, 36, 300, 440, 790
    sheet.box(left, top - 30, right - left, 9 * step + 20, "#e8ecf1")
    sheet.dot((left + right) / 2, top - 30, 8, "#fff")
    sheet.text((left + right) / 2, top - 48, "ULN2803A from above, notch up")
    rows = [
        (f"GPIO{gpio}", header_pins()[str(gpio)].number, lamp) for lamp, gpio in DEFAULT_PINOUT.lamps.items()
    ]
    for row, (name, number, lamp) in enumerate(rows):
        y = top + row * step
        sheet.text(230, y, f"Pi pin {number}, {name}", "end")
        sheet.wire(240, y, left - 240)
        sheet.text(left + 8, y, f"{row + 1} IN", "start")
        sheet.text(right - 8, y, f"OUT {18 - row}", "end")
        sheet.wire(right, y, rail - right)
        sheet.box(520, y - 12, 200, 24, "#fff3c4")
        for x, words in ((532, "−"), (620, _name(lamp)), (708, "+")):
            sheet.text(x, y, words)
        sheet.dot(rail, y)
    y = top + 8 * step
    sheet.text(230, y, "Pi pin 39, GND", "end")
    sheet.text(left + 8, y, "9 GND", "start")
    sheet.text(right - 8, y, "COM 10", "end")
    sheet.path(f"M240 {y}H{left}M270 {y}v66H560")
    sheet.path(f"M{right} {y}H{rail}M{rail} {top}V{y + 66}H760", "#b3261e")
    sheet.dot(270, y)
    sheet.dot(rail, y)
    sheet.box(560, y + 48, 200, 36, "#e8ecf1")
    for x, words in ((572, "−"), (660, "5 V or 12 V supply"), (748, "+")):
        sheet.text(x, y + 66, words)
    sheet.text(
        450,
        498,
        "The supply's + must never touch the Pi. Only its − is joined to the Pi's ground.",
        fill="#b3261e",
    )
    return sheet


def long_wires() -> Sheet:
    button = Button(1, "slap")
    gpio = DEFAULT_PINOUT.buttons[button]
    sheet = Sheet(820, 300, "A button on a long wire: the same parts on every seat, close to the Pi")
    for y, name in ((80, "3V3"), (150, f"GPIO{gpio}"), (220, "GND")):
        number = {"3V3": 1, "GND": 14}.get(name) or header_pins()[name].number
        sheet.text(160, y, f"Pi pin {number}, {name}", "end")
    sheet.wire(sheet.resistor(sheet.wire(170, 80, 40), 80, 1, "10 kΩ"), 80, 44)
    sheet.path("M300 80V179m-14 0h28m-28 12h28m-14 0V220")
    sheet.text(322, 185, "10 nF", "start")
    sheet.wire(sheet.resistor(sheet.wire(170, 150, 180), 150, 1, "100 Ω"), 150, 264)
    sheet.path(f"M{sheet.switch(663, 150, 1):g} 150H740V220H170")
    sheet.dot(300, 150)
    sheet.dot(300, 220)
    sheet.text(530, 185, "one twisted pair, away from mains")
    sheet.text(676, 118, _name(button))
    sheet.text(410, 270, "The pull-up goes to 3V3, never to 5V.", fill="#b3261e")
    return sheet


def serial_board() -> Sheet:
    sheet = Sheet(820, 420, "Buttons and plain LEDs on an Uno or a Nano")
    sheet.box(330, 60, 160, 9 * ROW + 20, "#cfe8ef")
    sheet.text(410, 76, "USB to the table")
    for row, (button, pin) in enumerate(BUTTON_PINS.items()):
        sheet.text(338, 110 + row * ROW, pin, "start")
        _part(sheet, button, 330, 110 + row * ROW, -1, 0)
    for row, (lamp, pin) in enumerate(LAMP_PINS.items()):
        sheet.text(482, 110 + row * ROW, pin, "end")
        _part(sheet, lamp, 490, 110 + row * ROW, 1, 470)
    sheet.text(410, 376, f"{_GROUNDS} the board's GND. Go by the names printed on the board.")
    sheet.text(410, 400, "The board's pins are 5 V: connect none of them to a Pi's header.", fill="#b3261e")
    return sheet


def diagrams() -> dict[Path, str]:
    sheets = {"pi": pi_with_leds, "uln2803a": uln2803a, "long-wires": long_wires, "serial": serial_board}
    return {IMAGES / f"wiring-{name}.svg": draw().svg() for name, draw in sheets.items()}


if __name__ == "__main__":
    for path, svg in diagrams().items():
        path.write_text(svg, encoding="utf-8")
