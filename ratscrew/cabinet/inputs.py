"""Opening the buttons and lamps that were asked for. Each kind is imported only when it is used."""

import sys
from collections.abc import Callable
from contextlib import ExitStack, closing

from engine.errors import RatscrewError
from engine.wiring import Lamp, Lamps, Source
from hardware.gpio.buttons import PinButtons
from hardware.gpio.chip import find_chip
from hardware.gpio.lamps import PinLamps
from hardware.gpio.pins import StampedFactory
from hardware.typed_lines import TypedLines
from ratscrew.config.reading import Config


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


def open_input(
    kind: str, config: Config, stack: ExitStack, complain: Callable[[str], None]
) -> tuple[Source, Lamps]:
    """`kind` is one of the inputs, or "bots" for none. `stack` closes what is opened."""
    if kind == "gpio":
        pins = open_pins(stack)
        lamps = stack.enter_context(closing(PinLamps(pins, config.pinout.lamps)))
        return stack.enter_context(
            closing(PinButtons(pins, config.pinout, config.hold_back_ms * 1000))
        ), lamps
    if kind == "serial":
        from firmware_bridge.board import Board

        board = stack.enter_context(closing(Board(config.serial_port)))
        return board, board
    if kind == "keyboard":
        from hardware.keyboard import Keyboard

        return stack.enter_context(closing(Keyboard())), NoLamps()
    if kind == "stdin" and sys.stdin is None:
        raise RatscrewError("Standard input is closed. Give the table a pipe or a terminal to read.")
    return TypedLines(0 if kind == "stdin" else None, config.pinout.seats, complain), NoLamps()
