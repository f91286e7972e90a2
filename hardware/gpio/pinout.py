"""Which pin each button and lamp is on, by BCM number."""

from msgspec import Struct

from engine.wiring import SERVICE, Button, Lamp


class Pinout(Struct, frozen=True):
    buttons: dict[Button, int]  # each closes to ground
    lamps: dict[Lamp, int]  # active high
    normally_closed: frozenset[int] = frozenset()  # pins whose button opens when it is pressed

    @property
    def seats(self) -> tuple[int, ...]:
        return tuple(sorted({button.seat for button in self.buttons if button != SERVICE}))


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
