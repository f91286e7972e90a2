"""Which lamps are lit during play. All times are game times."""

from engine.contracts.wiring import Lamp
from engine.events import NEVER
from engine.view import View

BLINK_US = 250_000
FLOURISH_US = 2_000_000


def steady_lamps(view: View) -> frozenset[Lamp]:
    turn = view.turn or view.places[0]
    return frozenset({Lamp(turn, "turn"), *(Lamp(seat, "lockout") for seat in view.lockouts)})


def blinking_lamps(view: View, warned: frozenset[int], t_us: int) -> frozenset[Lamp]:
    """Those of a seat that has just gone out or slapped back in, or where a bot will soon stand in."""
    lamps = {Lamp(seat, "turn") for seat in warned}
    if (out := view.went_out) and out.seat in view.out and t_us < out.t_us + FLOURISH_US:
        lamps.add(Lamp(out.seat, "lockout"))
    if (taken := view.taken) and taken.back_in and not view.pile and t_us < taken.t_us + FLOURISH_US:
        lamps.add(Lamp(taken.seat, "turn"))
    return frozenset(lamps)


def with_blinking(steady: frozenset[Lamp], blinking: frozenset[Lamp], t_us: int) -> frozenset[Lamp]:
    return steady - blinking if t_us // BLINK_US % 2 else steady | blinking


def next_blink_us(blinking: frozenset[Lamp], t_us: int) -> int:
    return (t_us // BLINK_US + 1) * BLINK_US if blinking else NEVER
