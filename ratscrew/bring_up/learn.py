"""Learning the wiring from the maker: each button by pressing it, each lamp by lighting it."""

import re
from collections.abc import Sequence
from contextlib import closing
from time import sleep

import click
from gpiozero import LED, InputDevice

from engine.errors import RatscrewError, shown
from engine.wiring import SERVICE, Button, Lamp
from hardware.gpio.buttons import PinButtons
from hardware.gpio.pinout import DEFAULT_PINOUT, Pinout
from hardware.gpio.pins import StampedFactory, describe
from ratscrew.bring_up.listening import deliveries
from ratscrew.config.pins import parse_pin
from ratscrew.table.presses import Presses

# Not 0 and 1, which identify a HAT, nor 14 and 15, which may be the console that this runs on.
CANDIDATES = tuple(gpio for gpio in range(2, 28) if gpio not in (14, 15))
HINT_US = 15_000_000


def learn_buttons(pins: StampedFactory, wanted: Sequence[Button]) -> Pinout:
    holders = {gpio: holder for gpio in CANDIDATES if (holder := pins.holder(gpio))}
    if "ratscrew" in holders.values():
        raise RatscrewError(
            "A table is running. Stop it first: `sudo systemctl stop ratscrew` stops the service."
        )
    for gpio, holder in holders.items():
        click.echo(f"{describe(gpio)} is held by {holder!r}, so a button there will not be found.")
    free = [gpio for gpio in CANDIDATES if gpio not in holders]
    click.prompt("Let go of every button, then press Enter", default="", show_default=False)
    low = _low_at_rest(pins, free)

    learnt: dict[int, Button] = {}
    # Until it is known, each pin stands in for a seat of that number.
    with closing(PinButtons(pins, Pinout({Button(gpio, "slap"): gpio for gpio in free}, {}, low))) as source:
        presses = Presses(bounces=True)
        for button in wanted:
            click.echo(f"Press and release {button}.")
            while (gpio := _next_pressed(source, presses)) in learnt:
                click.echo(f"That is {learnt[gpio]}. Press and release {button}.")
            learnt[gpio] = button
            click.echo(f"  It is on {describe(gpio)}, normally {'closed' if gpio in low else 'open'}.")
    return Pinout({button: gpio for gpio, button in learnt.items()}, {}, low & frozenset(learnt))


def wanted_buttons() -> list[Button]:
    seats = range(1, 1 + click.prompt("How many seats", type=click.IntRange(2, 4), default=4))
    buttons = [button for seat in seats for button in (Button(seat, "slap"), Button(seat, "flip"))]
    return [*buttons, SERVICE] if click.confirm("Is there a service button?") else buttons


def _low_at_rest(pins: StampedFactory, gpios: list[int]) -> frozenset[int]:
    devices = {gpio: InputDevice(gpio, pull_up=True, pin_factory=pins) for gpio in gpios}
    for device in devices.values():
        _ = device.is_active  # the first reading turns the pull-up on
    sleep(0.05)  # for it to charge a long wire's capacitor
    low = frozenset(gpio for gpio, device in devices.items() if device.is_active)
    for device in devices.values():
        device.close()
    return low


def _next_pressed(source: PinButtons, presses: Presses) -> int:
    """The next pin that leaves its level at rest and comes back."""
    down, hint_us = set(), None
    for delivery in deliveries(source):
        hint_us = hint_us or delivery.complete_us + HINT_US
        for edge in presses.take(delivery):
            if edge.down:
                down.add(edge.button)
            elif edge.button in down:
                return edge.button.seat
        if delivery.complete_us > hint_us:
            hint_us += HINT_US
            click.echo("  Nothing yet. One wire goes to a GPIO pin, the other to ground. Ctrl-C gives up.")
    raise AssertionError


def learn_lamps(pins: StampedFactory, buttons: Pinout) -> dict[Lamp, int]:
    lamps: dict[Lamp, int] = {}
    for gpio in _confirmed_lamp_pins(pins, buttons):
        with LED(gpio, initial_value=True, pin_factory=pins):
            if lamp := _ask_whose(gpio, buttons.seats, lamps):
                lamps[lamp] = gpio
    return lamps


def _confirmed_lamp_pins(pins: StampedFactory, buttons: Pinout) -> list[int]:
    usual = " ".join(str(gpio) for lamp, gpio in DEFAULT_PINOUT.lamps.items() if lamp.seat in buttons.seats)
    click.echo(
        "A lamp's pin is driven to 3.3 V. That can damage the Pi if the pin is wired to anything else."
    )
    while True:
        typed = click.prompt(f"Which GPIO pins have lamps (the guide's are {usual})", default="none")
        try:
            parsed = [parse_pin("A lamp's pin", name) for name in typed.replace(",", " ").split()]
            gpios = [gpio for gpio in dict.fromkeys(parsed) if gpio is not None]
            for gpio in gpios:
                if gpio in buttons.buttons.values() or pins.holder(gpio):
                    raise RatscrewError(f"{describe(gpio)} is a button's or another program's. Leave it out.")
        except RatscrewError as error:
            click.echo(error)
            continue
        if not gpios or click.confirm(f"Drive {', '.join(map(describe, gpios))}?"):
            return gpios


def _ask_whose(gpio: int, seats: tuple[int, ...], known: dict[Lamp, int]) -> Lamp | None:
    free = {
        f"{lamp.seat} {lamp.kind}": lamp
        for lamp in DEFAULT_PINOUT.lamps
        if lamp.seat in seats and lamp not in known
    }
    while True:
        typed = click.prompt(f"GPIO {gpio} is on. Which lamp is lit (such as 1 lockout, 2 turn, or none)")
        answer = " ".join(re.findall(r"\d+|lockout|turn|none", typed.lower()))
        if answer in free or answer == "none":
            return free.get(answer)
        click.echo(f"{shown(typed)} is not a lamp that is still to be found: {', '.join([*free, 'none'])}.")
