"""A game in play: the referee, the bots and the journal, on a game time that stands still in a pause."""

from enum import Enum

from msgspec.structs import replace

from engine.bots import DEFAULT_LEVEL, LEVELS, Bots
from engine.events import NEVER, Event, Flipped, Press, Taken
from engine.races import Doubt, closest_race, fastest_slap
from engine.record import Mark, Record
from engine.replay import replay
from engine.wiring import SERVICE, Delivery, Edge, Lamp
from hardware.scene import Player, Scene
from ratscrew.table.events import Abandoned, Dealt, Paused, Resumed
from ratscrew.table.house import Lineup
from ratscrew.table.modes.mode import Context, Handover, Mode

IDLE_US = 300_000_000
SERVICE_HOLD_US = 2_000_000


class Pause(Enum):
    """Why a game stands still. It may have several reasons at once."""

    SERVICE = "Press the service button to play on, or hold it to end the game."
    RESTART = "The table was restarted. Each player: press a button to play on."
    FAULT = "{fault}"


class GameMode(Mode):
    def __init__(self, context: Context, t_us: int, handover: Handover) -> None:
        super().__init__(context, t_us, handover)
        record = handover.interrupted or Record(context.dealer.deal(handover.lineup, handover.stacked))
        if not handover.interrupted:
            context.journal.begin(record.header)
        header, labels = record.header, record.header.labels
        players = {seat: Player(labels.names.get(seat, ""), labels.bots.get(seat)) for seat in header.hands}
        self.lineup = Lineup(players, labels.title, header.rules, labels.match)
        self.match = labels.match
        self._referee, past = replay(record)
        levels = {seat: LEVELS.get(p.bot, LEVELS[DEFAULT_LEVEL]) for seat, p in players.items() if p.bot}
        self._bots = Bots(levels, header.first, header.rules, context.random)
        self._bot_seats = frozenset(levels)
        self._bots.resume(past, self._referee.now_us)
        self._journal = context.journal
        self._doubts = record.doubts
        self._resolution_us = labels.resolution_us
        self._dealt_us = t_us - self._referee.now_us
        self._pressed_us = t_us
        self._service_us = NEVER  # when the service button, now down, will count as held
        self._pile = self._referee.pile.copy()  # unlike the referee's, it is still there when the game ends
        self._paused_us = t_us
        self._pauses: list[Pause] = []
        self._waiting: frozenset[int] = frozenset()
        context.events.append(Dealt(labels.game, header.first, self._referee.view().counts, labels.bots))
        if context.fault:
            self._pause(t_us, Pause.FAULT)
        if handover.interrupted:
            self._wait_for_players(t_us)
        self._plan()

    def press(self, t_us: int, edges: list[Edge]) -> None:
        game_us = t_us - self._dealt_us
        presses = [
            Press(game_us, edge.button.seat, edge.button.kind, edge.late_us > 0)
            for edge in edges
            if edge.down and edge.button.kind != "service"
        ]
        if presses and not self._pauses:
            for edge in edges:
                if edge.down and edge.late_us:
                    self._doubt((t_us - edge.late_us, t_us - 1))
            # A bot's seat is the bot's alone.
            self._judge(t_us, [press for press in presses if press.seat not in self._bot_seats])
        elif presses and self._waiting:
            self._pressed_us = t_us
            self._waiting -= {press.seat for press in presses}
            if not self._waiting:
                self._resume(t_us, Pause.RESTART)
        for edge in edges:
            if edge.button == SERVICE:
                self._service(t_us, edge.down)
        self._plan()

    def tick(self, t_us: int) -> None:
        if t_us >= self._service_us:
            self._abandon("The service button was held.")
        elif t_us >= self._idle_us():
            self._abandon("Nobody pressed a button for five minutes.")
        else:
            self._judge(t_us, [])
        self._plan()

    def watch(self, delivery: Delivery) -> None:
        for span in delivery.doubts:
            self._doubt(span)

    def follow_orders(self) -> None:
        ordered = self.context.match
        if self.match and self.context.orders and not (ordered and ordered.id == self.match):
            self._abandon("The operator took the match off this table.")

    def fault_changed(self, t_us: int) -> None:
        was_faulty = Pause.FAULT in self._pauses
        if self.context.fault:  # first, so that play does not go on between one fault and the next
            self._pause(t_us, Pause.FAULT)
        if was_faulty:
            self._resume(t_us, Pause.FAULT)

    @property
    def is_waiting(self) -> bool:
        """Nothing more happens until somebody presses."""
        return self.due_us >= self._idle_us()

    def scene(self) -> Scene:
        view = replace(self._referee.view(), pile=tuple(self._pile))
        return replace(
            self.lineup.scene("paused" if self._pauses else "game", self._waiting),
            caption=self._reason(self._pauses[-1]) if self._pauses else "",
            view=view,
            dealt_us=self._dealt_us,
            resolution_us=self._resolution_us,
            in_doubt=view.race is not None and view.race.is_in_doubt(self._doubts),
        )

    def lamps(self) -> frozenset[Lamp]:
        if self._pauses:
            return frozenset(Lamp(seat, "turn") for seat in self._waiting)
        view = self._referee.view()
        turn = view.turn or view.places[0]
        return frozenset({Lamp(turn, "turn"), *(Lamp(seat, "lockout") for seat in view.lockouts)})

    def handover(self) -> Handover:
        races = self._referee.races
        scene = replace(self.scene(), fastest=fastest_slap(races), closest=closest_race(races))
        return Handover(self.lineup, scene)

    def _doubt(self, span: Doubt) -> None:
        """Record that presses in a span of the clock may be missing or misplaced."""
        in_game = (max(0, span[0] - self._dealt_us), max(0, span[1] - self._dealt_us))
        self._doubts.append(in_game)
        self._journal.write(Mark(self._referee.now_us, doubt_us=in_game))

    def _pause(self, t_us: int, pause: Pause) -> None:
        if not self._pauses:
            self._paused_us = t_us
        self._pauses.append(pause)
        self.context.events.append(Paused(self._reason(pause)))
        self._plan()

    def _resume(self, t_us: int, pause: Pause) -> None:
        """End one pause. Play goes on when there is no other."""
        self._pauses.remove(pause)
        self._pressed_us = t_us
        if not self._pauses:
            self._dealt_us += t_us - self._paused_us
            self.context.events.append(Resumed())
        self._plan()

    def _wait_for_players(self, t_us: int) -> None:
        people = frozenset(self.lineup.people)
        self._waiting = people - set(self._referee.out) or people
        if self._waiting:
            self._pause(t_us, Pause.RESTART)

    def _abandon(self, reason: str) -> None:
        if self._referee.places:  # only its last settle was still running
            self._finish()
        elif not self.ending:
            self._journal.write(Mark(self._referee.now_us, abandoned=True))
            self._journal.end(scored=False)
            self.context.events.append(Abandoned(reason))
            self._end("abandoned")

    def _reason(self, pause: Pause) -> str:
        return pause.value.format(fault=self.context.fault)

    def _end(self, ending: str) -> None:
        self.context.games_ended += 1
        self.ending = ending

    def _judge(self, t_us: int, presses: list[Press]) -> None:
        game_us = t_us - self._dealt_us
        if self._bots.due_us == game_us:
            presses += self._bots.press()
        events: list[Event]
        if presses:
            self._pressed_us = t_us
            events = self._referee.judge(presses)
            for press in presses:
                self._journal.write(press)
        else:
            if self._referee.timer_us <= game_us:
                self._journal.write(Mark(game_us))
            events = self._referee.advance(game_us)
        self._bots.watch(events)
        self.context.events += events
        for event in events:
            if isinstance(event, Flipped):
                self._pile.append(event.card)
            elif isinstance(event, Taken):
                self._pile.clear()
        if self._referee.is_finished:
            self._finish()

    def _finish(self) -> None:
        if not self.ending:
            self._journal.end(scored=True)
            self.context.played_match = self.match
            self._end("finished")

    def _service(self, t_us: int, down: bool) -> None:
        self._service_us = t_us + SERVICE_HOLD_US if down else NEVER
        if down and Pause.SERVICE in self._pauses:
            self._resume(t_us, Pause.SERVICE)
        elif down:
            self._pause(t_us, Pause.SERVICE)

    def _idle_us(self) -> int:
        """When the game counts as abandoned. It cannot while its players are kept from pressing."""
        return NEVER if set(self._pauses) - {Pause.RESTART} else self._pressed_us + IDLE_US

    def _plan(self) -> None:
        self.due_us = min(self._service_us, self._idle_us())
        if not self._pauses:
            self.due_us = min(
                self.due_us, self._dealt_us + min(self._bots.due_us, self._referee.next_change_us)
            )
