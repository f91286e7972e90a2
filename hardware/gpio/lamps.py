"""Lamps on GPIO pins. An active-low pin is high from when it is taken, and is left pulled up."""

from collections.abc import Mapping

from gpiozero import LED

from engine.contracts.wiring import Lamp
from hardware.gpio.pins import StampedFactory


class PinLamps:
    def __init__(self, factory: StampedFactory, pins: Mapping[Lamp, int], active_low: bool = False) -> None:
        self.leds: dict[Lamp, LED] = {}
        for lamp, gpio in pins.items():
            self.leds[lamp] = LED(gpio, active_high=not active_low, pin_factory=factory)
            self.leds[lamp].pin.dark_level = active_low
        self._lit: frozenset[Lamp] = frozenset()

    def show(self, lit: frozenset[Lamp]) -> None:
        for lamp in (lit ^ self._lit) & self.leds.keys():
            self.leds[lamp].value = lamp in lit
        self._lit = lit

    def close(self) -> None:
        self.show(frozenset())
        for led in self.leds.values():
            led.close()
