"""The board's wiring, by the names printed on an Uno or a Nano, in the order of the protocol's bits."""

from engine.contracts.wiring import Button, Lamp

BUTTON_PINS: dict[Button, str] = {
    Button(1, "slap"): "D8",
    Button(2, "slap"): "D9",
    Button(3, "slap"): "D10",
    Button(4, "slap"): "D11",
    Button(1, "flip"): "D4",
    Button(2, "flip"): "D5",
    Button(3, "flip"): "D6",
    Button(4, "flip"): "D7",
}
LAMP_PINS: dict[Lamp, str] = {
    Lamp(1, "lockout"): "A0",
    Lamp(2, "lockout"): "A1",
    Lamp(3, "lockout"): "A2",
    Lamp(4, "lockout"): "A3",
    Lamp(1, "turn"): "A4",
    Lamp(2, "turn"): "A5",
    Lamp(3, "turn"): "D2",
    Lamp(4, "turn"): "D3",
}
