"""The table: it reads the buttons, runs one mode after another, and sets the lamps.

It has no thread and no clock. Whoever owns it calls `step` when a source's file is readable or
`due_us` has come, and passes on the events and the scene.
"""

from collections.abc import Callable
from itertools import groupby
from operator import attrgetter, itemgetter
from random import Random

from msgspec.structs import replace

from engine.contracts.messages import Naming
from engine.contracts.scene import Question, Scene
from engine.contracts.wiring import Button, Edge, Lamps, Source
from engine.record import Header, Record
from engine.seating import last_seating
from ratscrew.table.context import Context
from ratscrew.table.controls import Controls
from ratscrew.table.events import LinedUp, Named, Notice, PhaseBegan, StreamEvent
from ratscrew.table.game.dealer import Dealer
from ratscrew.table.game.journal import Journal
from ratscrew.table.house import House, Lineup
from ratscrew.table.input.buttons import Buttons
from ratscrew.table.input.holds import both_down
from ratscrew.table.input.presses import Presses
from ratscrew.table.modes.mode import Handover
from ratscrew.table.modes.transitions import FIRST, HELD_AT_POWER_ON, MODES
from ratscrew.table.public import public_event, public_scene

POWER_ON_US = 10_000_000  # for the buttons to be read for the first time: a serial board takes seconds


class Table:
    def __init__(
        self,
        now_us: int,
        house: House,
        source: Source,
        lamps: Lamps,
        dealer: Dealer,
        journal: Journal,
        random: Random,
        controls: Controls | None = None,
    ) -> None:
        self.source = source
        self.context = Context(house, dealer, journal, random, Buttons(source.bounces), controls)
        self.faults: list[str] = []  # of the parts round the table
        self.input_ended = False
        self.phase = FIRST
        self.mode = MODES[FIRST][0](self.context, now_us, Handover(house.lineup()))
        self._house = house
        self._lamps = lamps
        self._presses = Presses(source.bounces)
        self._judged_us = now_us
        self._notices: tuple[str, ...] = ()
        self._lined_up: LinedUp | None = None
        self._power_on_until_us = now_us + POWER_ON_US
        self._interrupted: Record | None = None

    @property
    def due_us(self) -> int:
        return self.source.due_us(self._presses.wanted_us(self._next_timer()[1]))

    def start(self, lineup: Lineup, stacked: Header | None = None) -> None:
        """Deal now: these cards, or else a shuffled deck."""
        self._enter("game", Handover(lineup, stacked=stacked))

    def resume(self, record: Record, has_dashboard: bool = False) -> None:
        """Take up the game that the journal already holds. Its names wait for a dashboard to allow them."""
        if has_dashboard:
            self.context.dashboard.shown_as = dict.fromkeys(last_seating(record).names.values(), "")
        self._interrupted, self.context.journal.game = record, record.header.labels.game
        self._enter("game", Handover(self._house.lineup(), interrupted=record))

    def step(self, now_us: int) -> list[StreamEvent]:
        delivery = self.source.read(now_us)
        self.input_ended = delivery.ended and not self._house.bots_alone
        clean = [edge for edge in self._presses.take(delivery) if edge.button.seat in (0, *self._house.seats)]
        complete_us = self._presses.complete_us
        self.context.buttons.watch(delivery, clean)
        if delivery.held is not None and now_us < self._power_on_until_us:
            self._power_on(delivery.held)
        self.mode.watch(replace(delivery, doubts=(*delivery.doubts, *self._presses.missed)))
        self._change_mode()
        self._hear_dashboard()

        if not delivery.fault:  # a fault ends before the presses that come with it, and begins after them
            self._set_fault(None, clean[0].t_us - 1 if clean else complete_us)
        for t_us, together in groupby(clean, attrgetter("t_us")):
            self._press(t_us, list(together))
        self._pass_time(complete_us)
        self.mode.follow_orders()
        while self._change_mode():
            self.mode.follow_orders()
        self._set_fault(delivery.fault, complete_us)

        self.context.consent.see(self._judged_us, self.mode.asked())
        self._lamps.show(self.mode.lamps())
        self._gather_notices()
        events = [public_event(event, self.context.dashboard.shown_as) for event in self.context.events]
        self.context.events.clear()
        return events

    def scene(self) -> Scene:
        scene, orders, consent = self.mode.scene(), self.context.dashboard.orders, self.context.consent
        asked = self.mode.asked()
        naming = Naming(
            {seat: player.name for seat, player in scene.players.items() if player.name},
            self.mode.lineup.names,
            tuple(asked[seat].name for seat in scene.initials if seat in asked),
            self.mode.unsigned(),
            tuple(offer.id for offer in asked.values() if offer.id),
            consent.replies,
        )
        return replace(
            public_scene(scene, self.context.dashboard.shown_as),
            seats=tuple(sorted({*self._house.seats, *scene.players})),
            notices=tuple(
                notice for notice in self.context.buttons.notices(self._judged_us) if notice != scene.caption
            ),
            faults=tuple(self.faults),
            answers=self.context.answers.by_seat,
            questions={
                seat: Question(offer, consent.holds.since_us.get(offer)) for seat, offer in asked.items()
            },
            naming=naming,
            guest_url=orders.guest_url if orders else "",
            phones=bool(orders and orders.phones),
            joining=bool(orders and orders.joining),
        )

    def _power_on(self, down: frozenset[Button]) -> None:
        """No press has been judged yet, so a game that was interrupted can wait until the menu closes."""
        self._power_on_until_us = 0
        if self.context.controls and self.context.controls.opens_at_power_on and (held := both_down(down)):
            self._enter(
                HELD_AT_POWER_ON, Handover(self._house.lineup(), interrupted=self._interrupted, held=held)
            )

    def _hear_dashboard(self) -> None:
        orders, before = self.context.dashboard.orders, self.context.dashboard.shown_as
        if orders and orders.shown_as != before:
            self.context.dashboard.shown_as = orders.shown_as
            for seat, name in self.mode.lineup.names.items():
                if orders.shown_as.get(name, name) != before.get(name, name):
                    self.context.events.append(Named(seat, name))

    def _press(self, t_us: int, edges: list[Edge]) -> None:
        if t_us > self._judged_us:  # else it came before the table was ready
            self._pass_time(t_us - 1)
            self._judged_us = t_us
            self.mode.press(t_us, self.context.consent.sift(edges, self.mode.asked()))
            self._change_mode()

    def _next_timer(self) -> tuple[Callable[[int], object], int]:
        timers = self.mode.timers() | {self._take_consent: self.context.consent.holds.due_us}
        return min(timers.items(), key=itemgetter(1))

    def _pass_time(self, t_us: int) -> None:
        action, due_us = self._next_timer()
        while due_us <= t_us:
            self._judged_us = due_us
            action(due_us)
            self._change_mode()
            action, due_us = self._next_timer()
        self._judged_us = max(self._judged_us, t_us)

    def _take_consent(self, t_us: int) -> None:
        """Unless the seat's panel has changed during the hold."""
        offer = self.context.consent.holds.take()
        if offer in self.mode.asked().values():
            self.mode.accept(t_us, offer)

    def _change_mode(self) -> bool:
        if ending := self.mode.ending:
            _, ways_out = MODES[self.phase]
            self._enter(ways_out[ending], self.mode.handover())
        self._gather_lineup()
        return bool(ending)

    def _enter(self, phase: str, handover: Handover) -> None:
        self.context.events.append(PhaseBegan(phase))
        self.context.answers.clear()
        self._lined_up = None
        kind, _ = MODES[phase]
        self.phase, self.mode = phase, kind(self.context, self._judged_us, handover)

    def _set_fault(self, fault: str | None, t_us: int) -> None:
        if fault != self.context.buttons.fault:
            self.context.buttons.fault = fault
            self._judged_us = max(self._judged_us, t_us)
            self.mode.fault_changed(self._judged_us)
            self._change_mode()

    def _gather_lineup(self) -> None:
        if (seats := self.mode.gathered()) is None:
            return
        lineup = self.mode.lineup
        bots = {seat: player.bot for seat, player in sorted(lineup.players.items()) if player.bot}
        lined_up = LinedUp(lineup.title, tuple(sorted(seats)), lineup.names, bots)
        if lined_up != self._lined_up:
            self._lined_up = lined_up
            self.context.events.append(lined_up)

    def _gather_notices(self) -> None:
        notices = (*self.context.buttons.notices(self._judged_us), *self.faults)
        self.context.events.extend([Notice(text) for text in notices if text not in self._notices])
        self._notices = notices
