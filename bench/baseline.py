"""A model of the usual program: gpiozero's `when_pressed` on lgpio, where the first callback wins."""

from itertools import pairwise

from engine.contracts.wiring import Button
from engine.events import NEVER

BOUNCE_TIME_US = 10_000


def modelled_winner(changes: dict[Button, list[int]]) -> int | None:
    """A level is reported once it has been steady for `bounce_time`.

    The model sees the wires themselves, so it is spared the kernel's faults, stalls and a busy interpreter.
    """
    calls = [
        (t_us, button.seat)
        for button, times in changes.items()
        for number, (t_us, next_us) in enumerate(pairwise([*times, NEVER]))
        if button.kind == "slap" and number % 2 == 0 and next_us - t_us >= BOUNCE_TIME_US
    ]
    return min(calls)[1] if calls else None
