"""Opening the buttons and lamps that were asked for. Each kind is imported only when it is used."""

import sys
from collections.abc import Callable
from contextlib import ExitStack, closing

from engine.contracts.wiring import Lamp, Lamps, Source
from engine.errors import RatscrewError
from hardware.gpio.buttons import HOLD_BACK_US, PinButtons
from hardware.gpio.chip import find_chip
from hardware.gpio.lamps import PinLamps
from hardware.gpio.pinout import Pinout
from hardware.gpio.pins import StampedFactory
from hardware.typed_lines import TypedLines
from hardware.usb.buttons import UsbButtons
from ratscrew.config.reading import Config

WIRED = ("gpio", "usb", "serial")  # the inputs that setup can learn


class NoLamps:
    def show(self, lit: frozenset[Lamp]) -> None:
        pass

    def close(self) -> None:
        pass


def open_pins(stack: ExitStack) -> StampedFactory:
    find_chip()  # first, since a machine with no chip may have no gpiod either
    from hardware.gpio.kernel_pins import KernelFactory

    factory: StampedFactory = stack.enter_context(KernelFactory())
    return factory


def open_usb(pinout: Pinout, stack: ExitStack, hold_back_us: int = HOLD_BACK_US) -> Source:
    if not pinout.usb:
        raise RatscrewError(
            "No USB buttons are known yet. Run `ratscrew setup`, and press them when it asks."
        )
    return stack.enter_context(closing(UsbButtons(pinout.usb, hold_back_us)))


def open_input(
    kind: str, config: Config, stack: ExitStack, complain: Callable[[str], None], patient: bool = False
) -> tuple[Source, Lamps]:
    """`kind` is one of the inputs, or "bots" for none. `stack` closes what is opened.

    A `patient` table starts though its serial board is missing.
    """
    pinout, hold_back_us = config.pinout, config.hold_back_ms * 1000
    if kind == "gpio":
        if pinout.usb:
            raise RatscrewError("The buttons are set up on USB. Use --input usb, or run `ratscrew setup`.")
        pins = open_pins(stack)
        lamps = open_lamps(pins, pinout, stack)
        return stack.enter_context(closing(PinButtons(pins, pinout, hold_back_us))), lamps
    if kind == "usb":
        buttons = open_usb(pinout, stack, hold_back_us)
        return buttons, open_lamps(open_pins(stack), pinout, stack) if pinout.lamps else NoLamps()
    if kind == "serial":
        from firmware_bridge.board import Board

        board = stack.enter_context(closing(Board(config.serial_port, wait=not patient)))
        return board, board
    if kind == "keyboard":
        from hardware.keyboard import Keyboard

        return stack.enter_context(closing(Keyboard())), NoLamps()
    if kind == "stdin" and sys.stdin is None:
        raise RatscrewError("Standard input is closed. Give the table a pipe or a terminal to read.")
    return TypedLines(0 if kind == "stdin" else None, pinout.seats, complain), NoLamps()


def lamps_of(kind: str | None, pinout: Pinout) -> list[Lamp]:
    """The serial board has its own pins for them all."""
    if kind == "serial":
        return [Lamp(seat, each) for seat in pinout.seats for each in ("lockout", "turn")]
    return list(pinout.lamps) if kind in WIRED else []


def open_lamps(pins: StampedFactory, pinout: Pinout, stack: ExitStack) -> Lamps:
    return stack.enter_context(closing(PinLamps(pins, pinout.lamps, pinout.lamps_active_low)))
