"""The whole table on mock pins and a virtual clock."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import Any

import msgspec
from gpiozero import LED
from msgspec.structs import replace

from engine.bots import LEVELS
from engine.cards import SEATS
from engine.errors import RatscrewError
from engine.events import Judged
from engine.record import FORMAT, parse_header, parse_seat
from engine.rules import PRESETS, parse_rules, preset
from engine.values import word
from engine.view import View
from engine.wiring import SERVICE, Button, Lamp
from hardware.debounce import CONTACT_US, OPEN_US
from hardware.gpio.buttons import PinButtons
from hardware.gpio.lamps import PinLamps
from hardware.gpio.mock_pins import StampedMockFactory
from hardware.gpio.pinout import DEFAULT_PINOUT
from hardware.scene import Player
from ratscrew.table.dealer import Dealer
from ratscrew.table.events import StreamEvent
from ratscrew.table.house import House
from ratscrew.table.journal import Journal
from ratscrew.table.table import Table

TAP_MS = 3


class SimulatedTable:
    """With `hands`, a game starts at once. Without, the table is in attract mode and deals from `seed`.

    Only `wait` lets time pass. A press comes a microsecond after the one before, unless its own button is
    still down or has only just come up: the table then waits for it.
    """

    def __init__(
        self,
        hands: Mapping[int, str | Sequence[str]] | None = None,
        *,
        first: int | None = None,
        rules: str | Mapping[str, object] = "classic",
        bots: Mapping[int, str] | None = None,
        seed: int = 0,
    ) -> None:
        self.events: list[dict[str, Any]] = []
        self._pins = StampedMockFactory()
        self._lamps = PinLamps(self._pins, DEFAULT_PINOUT.lamps)
        self._journal = Journal()
        self._free_us: dict[Button, int] = {}
        self._judged_us = 0

        presets = {rules.lower(): preset(rules)} if isinstance(rules, str) else {"house": parse_rules(rules)}
        levels = {parse_seat(seat): word("level", level, LEVELS) for seat, level in (bots or {}).items()}
        house = House(SEATS, presets | PRESETS, levels)
        source = PinButtons(self._pins, DEFAULT_PINOUT, hold_back_us=0)
        dealer = Dealer(source, Random(seed))
        self._table = Table(0, house, source, self._lamps, dealer, self._journal, Random(seed))
        if hands is not None:
            deal = {"format": FORMAT, "hands": dict(hands)} | ({} if first is None else {"first": first})
            header = parse_header(deal)
            if idle := levels.keys() - header.hands:
                raise RatscrewError(f"The bot in seat {min(idle)} has no hand. Deal it one, or leave it out.")
            players = {seat: Player(bot=levels.get(seat)) for seat in header.hands}
            self._table.start(replace(house.lineup(), players=players), header)
        self._step(0)

    def flip(self, seat: int, *, hold_ms: float = TAP_MS) -> str | None:
        """Press a flip button. Returns the verdict, or None if no game judged it."""
        return self._press([Button(parse_seat(seat), "flip")], hold_ms)

    def slap(self, seat: int, *others: int, hold_ms: float = TAP_MS) -> str | None:
        """Press a slap button, and those of `others` in the same microsecond. Returns `seat`'s verdict."""
        seats = dict.fromkeys(map(parse_seat, (seat, *others)))
        return self._press([Button(each, "slap") for each in seats], hold_ms)

    def service(self, *, hold_ms: float = TAP_MS) -> None:
        self._press([SERVICE], hold_ms)

    def wait(self, *, s: float = 0, ms: float = 0, us: int = 0) -> None:
        span_us = round(s * 1e6 + ms * 1e3 + us)
        if span_us < 0:
            raise RatscrewError("The table cannot wait for less than no time. Give a positive time.")
        end_us = self._pins.now_us + span_us
        # The last instant is left open for a press, unless something is due in it.
        self._run_to(end_us - 1)
        if self._table.due_us <= end_us:
            self._step(end_us)
        self._pins.now_us = end_us

    def lockout_lamp(self, seat: int) -> LED:
        return self._lamps.leds[Lamp(parse_seat(seat), "lockout")]

    def turn_lamp(self, seat: int) -> LED:
        return self._lamps.leds[Lamp(parse_seat(seat), "turn")]

    @property
    def phase(self) -> str:
        # A result's scene is still the game's while the last card is shown.
        return "result" if self._table.phase == "result" else self._table.scene().phase

    @property
    def pile(self) -> list[str]:
        """The flipped cards, oldest first."""
        return list(view.pile) if (view := self._view) else []

    @property
    def counts(self) -> dict[int, int]:
        """How many cards each seat holds."""
        return view.counts if (view := self._view) else {}

    @property
    def turn(self) -> int | None:
        """As the turn lamp shows it."""
        return view.turn if (view := self._view) else None

    @property
    def winner(self) -> int | None:
        return view.places[0] if (view := self._view) and view.places else None

    @property
    def record(self) -> str:
        """The journal of the game in play, or else of the last one."""
        return self._journal.text.decode()

    @property
    def _view(self) -> View | None:
        scene = self._table.scene()
        return None if scene.phase == "attract" else scene.view

    def _press(self, buttons: list[Button], hold_ms: float) -> str | None:
        hold_us = round(hold_ms * 1000)
        if hold_us < CONTACT_US:
            raise RatscrewError(
                f"hold_ms is {hold_ms}, which is a spike. Hold for {CONTACT_US / 1000:g} or more."
            )
        t_us = max(self._pins.now_us, self._judged_us + 1, *(self._free_us.get(b, 0) for b in buttons))
        self._run_to(t_us - 1)
        for button in buttons:
            # Both edges arrive at once, so that the debounce needs no time to decide.
            pin = self._pins.pin(DEFAULT_PINOUT.buttons[button])
            pin.drive(t_us, False)
            pin.drive(t_us + hold_us, True, arrives_us=t_us)
            self._free_us[button] = t_us + hold_us + OPEN_US + 1
        judged = [event for event in self._step(t_us) if isinstance(event, Judged)]
        return next((event.verdict for event in judged if (event.seat, event.button) == buttons[0]), None)

    def _run_to(self, t_us: int) -> None:
        while self._judged_us < t_us:
            self._step(min(t_us, max(self._table.due_us, self._judged_us + 1)))

    def _step(self, t_us: int) -> list[StreamEvent]:
        self._judged_us = self._pins.now_us = t_us
        events = self._table.step(t_us)
        self.events += msgspec.json.decode(msgspec.json.encode(events))
        return events
