"""The pins in the configuration: reading them, and writing those that `setup` learnt."""

from engine.cards import SEATS
from engine.errors import RatscrewError, shown, unknown
from engine.values import keyed, listed, whole
from engine.wiring import SERVICE, Button, Lamp
from hardware.gpio.pinout import DEFAULT_PINOUT, Pinout
from hardware.gpio.pins import header_pins


def parts_of(seat: int) -> dict[str, Button | Lamp]:
    """A seat's buttons and lamps, by their keys."""
    return {
        "slap": Button(seat, "slap"),
        "flip": Button(seat, "flip"),
        "lockout_lamp": Lamp(seat, "lockout"),
        "turn_lamp": Lamp(seat, "turn"),
    }


def parse_pinout(seats: object, service: object, normally_closed: object) -> Pinout:
    pins: dict[Button | Lamp, int] = {}
    listed_seats = {} if seats is None else keyed("seats", seats)
    for name, keys in (listed_seats or {str(seat): {} for seat in SEATS}).items():
        seat = whole("a seat's number in [seats]", name, SEATS[0], SEATS[-1])
        if Button(seat, "slap") in pins:
            raise RatscrewError(f"seat {seat} is listed twice. Keep one.")
        pins |= _parse_seat(seat, keyed(f"seats.{seat}", keys))
    if service is None:
        if DEFAULT_PINOUT.buttons[SERVICE] not in pins.values():
            pins[SERVICE] = DEFAULT_PINOUT.buttons[SERVICE]
    elif (gpio := parse_pin("gpio.service", service)) is not None:
        pins[SERVICE] = gpio

    users: dict[int, Button | Lamp] = {}
    for part, gpio in pins.items():
        if (other := users.setdefault(gpio, part)) != part:
            raise RatscrewError(f"{part} and {other} are both on GPIO {gpio}. Give each its own pin.")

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
    )


def _parse_seat(seat: int, typed: dict[str, object]) -> dict[Button | Lamp, int]:
    """A seat that names any pin has only the lamps that it names: we never guess at a pin to drive."""
    parts = parts_of(seat)
    pins: dict[Button | Lamp, int] = {b: gpio for b, gpio in DEFAULT_PINOUT.buttons.items() if b.seat == seat}
    if not typed:
        return pins | {lamp: gpio for lamp, gpio in DEFAULT_PINOUT.lamps.items() if lamp.seat == seat}
    for key, value in typed.items():
        if key not in parts:
            raise unknown(f"key in [seats.{seat}]", key, parts)
        if (gpio := parse_pin(f"seats.{seat}.{key}", value)) is not None:
            pins[parts[key]] = gpio
        elif isinstance(parts[key], Button):
            raise RatscrewError(f"seats.{seat}.{key} has no pin. Give it one, or remove the seat.")
    return pins


def parse_pin(name: str, value: object) -> int | None:
    typed = str(value).upper().replace(" ", "")
    if typed == "NONE":
        return None
    pin = header_pins().get(typed)
    if pin is None or "gpio" not in pin.interfaces:
        cause = f"a {pin.name} pin" if pin else "not a pin of the Pi's header"
        cure = 'Give a GPIO number from 0 to 27, or a name such as "GPIO17" or "BOARD11".'
        raise RatscrewError(f"{name} is {shown(value)}, which is {cause}. {cure}")
    return int(pin.name.removeprefix("GPIO"))


def pinout_tables(pinout: Pinout) -> tuple[dict[str, dict[str, int]], dict[str, object]]:
    """The keys of `[seats]` and of `[gpio]` that give this pinout."""
    pins: dict[object, int] = dict([*pinout.buttons.items(), *pinout.lamps.items()])
    seats = {
        str(seat): {key: pins[part] for key, part in parts_of(seat).items() if part in pins}
        for seat in pinout.seats
    }
    return seats, {"service": pins.get(SERVICE, "none"), "normally_closed": sorted(pinout.normally_closed)}
