"""Where each button and lamp is wired: to a pin, by its BCM number, or to a USB board."""

from msgspec import Struct

from engine.contracts.wiring import SERVICE, Button, Lamp
from hardware.usb.keys import UsbKey


class Pinout(Struct, frozen=True):
    buttons: dict[Button, int]  # each closes to ground
    lamps: dict[Lamp, int]
    normally_closed: frozenset[int] = frozenset()  # pins whose button opens when it is pressed
    usb: dict[Button, UsbKey] = {}  # if there are any, no button is on a pin
    lamps_active_low: bool = False  # as on a relay board

    @property
    def all_buttons(self) -> tuple[Button, ...]:
        return (*self.buttons, *self.usb)

    @property
    def seats(self) -> tuple[int, ...]:
        return tuple(sorted({button.seat for button in self.all_buttons if button != SERVICE}))


# Lamps are on pins that are low at boot. I2C, SPI0 and the UART stay free.
_SEATS = {1: (22, 5, 12, 18), 2: (23, 6, 13, 19), 3: (24, 17, 16, 20), 4: (25, 27, 26, 21)}

DEFAULT_PINOUT = Pinout(
    buttons={
        button: gpio
        for seat, (slap, flip, _, _) in _SEATS.items()
        for button, gpio in ((Button(seat, "slap"), slap), (Button(seat, "flip"), flip))
    }
    | {SERVICE: 4},
    lamps={
        lamp: gpio
        for seat, (_, _, lockout, turn) in _SEATS.items()
        for lamp, gpio in ((Lamp(seat, "lockout"), lockout), (Lamp(seat, "turn"), turn))
    },
)
