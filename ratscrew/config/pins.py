"""The wiring in the configuration: reading it, and writing what `setup` learnt."""

import re

from engine.cards import SEATS
from engine.contracts.wiring import SERVICE, Button, Lamp
from engine.errors import RatscrewError, shown, unknown
from engine.values import keyed, listed, whole
from hardware.gpio.pinout import DEFAULT_PINOUT, Pinout
from hardware.gpio.pins import header_pins
from hardware.usb.keys import UsbKey

Wire = int | UsbKey

_USB_KEY = re.compile(r"((?:KEY|BTN|ABS)_\w+[+-]?(?:/\d+)?) +on +(\S.*)", re.IGNORECASE)


def parts_of(seat: int) -> dict[str, Button | Lamp]:
    """A seat's buttons and lamps, by their keys."""
    return {
        "slap": Button(seat, "slap"),
        "flip": Button(seat, "flip"),
        "lockout_lamp": Lamp(seat, "lockout"),
        "turn_lamp": Lamp(seat, "turn"),
    }


def parse_pinout(seats: object, service: object, normally_closed: object) -> Pinout:
    typed_seats: dict[int, dict[str, object]] = {}
    listed_seats = {} if seats is None else keyed("seats", seats)
    for name, keys in (listed_seats or {str(seat): {} for seat in SEATS}).items():
        seat = whole("a seat's number in [seats]", name, SEATS[0], SEATS[-1])
        if seat in typed_seats:
            raise RatscrewError(f"seat {seat} is listed twice. Keep one.")
        typed_seats[seat] = keyed(f"seats.{seat}", keys)
    wires: dict[Button | Lamp, Wire] = {}
    for seat, typed_keys in typed_seats.items():
        wires |= _parse_seat(seat, typed_keys)
    if service is not None and (wire := _parse_button("gpio.service", service)) is not None:
        wires[SERVICE] = wire

    usb = {part: key for part, key in wires.items() if isinstance(part, Button) and isinstance(key, UsbKey)}
    if usb:
        _check_all_on_usb([part for part in wires if isinstance(part, Button) and part not in usb])
    elif service is None and DEFAULT_PINOUT.buttons[SERVICE] not in wires.values():
        wires[SERVICE] = DEFAULT_PINOUT.buttons[SERVICE]

    users: dict[Wire, Button | Lamp] = {}
    for part, wire in wires.items():
        if (other := users.setdefault(wire, part)) != part:
            where, kind = (f"GPIO {wire}", "pin") if isinstance(wire, int) else (str(wire), "key")
            raise RatscrewError(f"{part} and {other} are both on {where}. Give each its own {kind}.")

    pins = {part: gpio for part, gpio in wires.items() if isinstance(gpio, int)}
    closed = set()
    for typed in listed("gpio.normally_closed", normally_closed):
        gpio = parse_pin("a pin in gpio.normally_closed", typed)
        if gpio is None or not isinstance(users.get(gpio), Button):
            raise RatscrewError(
                f"gpio.normally_closed has {shown(typed)}, which is no button's pin. Remove it."
            )
        closed.add(gpio)
    return Pinout(
        {part: gpio for part, gpio in pins.items() if isinstance(part, Button)},
        {part: gpio for part, gpio in pins.items() if isinstance(part, Lamp)},
        frozenset(closed),
        usb,
    )


def _check_all_on_usb(others: list[Button]) -> None:
    """This also refuses every default pin, since a seat that has one has a button on a pin."""
    if others:
        raise RatscrewError(
            f"{others[0]} is not on USB, and others are. Run `ratscrew setup`, and use one kind for all."
        )


def _parse_seat(seat: int, typed: dict[str, object]) -> dict[Button | Lamp, Wire]:
    """A seat that names any pin has only the lamps that it names: we never guess at a pin to drive."""
    parts = parts_of(seat)
    wires: dict[Button | Lamp, Wire] = {b: n for b, n in DEFAULT_PINOUT.buttons.items() if b.seat == seat}
    if not typed:
        return wires | {lamp: gpio for lamp, gpio in DEFAULT_PINOUT.lamps.items() if lamp.seat == seat}
    for key, value in typed.items():
        if key not in parts:
            raise unknown(f"key in [seats.{seat}]", key, parts)
        parse = _parse_button if isinstance(parts[key], Button) else parse_pin
        if (wire := parse(f"seats.{seat}.{key}", value)) is not None:
            wires[parts[key]] = wire
        elif isinstance(parts[key], Button):
            raise RatscrewError(f"seats.{seat}.{key} has no pin. Give it one, or remove the seat.")
    return wires


def _parse_button(name: str, value: object) -> Wire | None:
    typed = str(value).strip()
    if typed.isprintable() and (key := _USB_KEY.fullmatch(typed)):
        return UsbKey(key[2].lower(), key[1].upper())
    if re.match("KEY_|BTN_|ABS_|USB", typed.upper()):
        cure = 'Give a key and its socket, as in "BTN_TRIGGER on usb-xhci-hcd.0-1", or run `ratscrew setup`.'
        raise RatscrewError(f"{name} is {shown(value)}. {cure}")
    return parse_pin(name, value)


def parse_pin(name: str, value: object) -> int | None:
    typed = str(value).upper().replace(" ", "")
    if typed == "NONE":
        return None
    pin = header_pins().get(typed)
    on_header = header_pins().get(f"BOARD{typed}")
    if pin is None and on_header:
        gpio = on_header.name.removeprefix("GPIO")
        cure = f"GPIO {gpio}: give {gpio} for that" if "gpio" in on_header.interfaces else f"a {gpio} pin"
        raise RatscrewError(
            f"{name} is {shown(value)}, which is not a pin's GPIO number: those end at 27. "
            f"Header pin {typed} is {cure}."
        )
    if pin is None or "gpio" not in pin.interfaces:
        cause = f"a {pin.name} pin" if pin else "not a pin of the Pi's header"
        cure = 'Give a GPIO number from 0 to 27, or a name such as "GPIO17" or "BOARD11".'
        raise RatscrewError(f"{name} is {shown(value)}, which is {cause}. {cure}")
    return int(pin.name.removeprefix("GPIO"))


def pinout_tables(pinout: Pinout) -> tuple[dict[str, dict[str, object]], dict[str, object]]:
    """The keys of `[seats]` and of `[gpio]` that give this pinout."""
    keys = [(button, f"{key.code} on {key.socket}") for button, key in pinout.usb.items()]
    wires: dict[object, object] = dict([*pinout.buttons.items(), *keys, *pinout.lamps.items()])
    seats = {
        str(seat): {key: wires[part] for key, part in parts_of(seat).items() if part in wires}
        for seat in pinout.seats
    }
    return seats, {
        "service": wires.get(SERVICE, "none"),
        "normally_closed": sorted(pinout.normally_closed),
        "lamps_active_low": pinout.lamps_active_low,
    }
