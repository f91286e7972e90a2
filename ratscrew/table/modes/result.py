"""The end of a game: places and records on the screen, the winner's lamp blinking, and initials."""

from msgspec.structs import replace

from engine.high_scores import RUNS, Broken
from engine.messages import Offer
from engine.wiring import SERVICE, Button, Edge, Lamp
from hardware.scene import INITIALS, Initials, Player, Scene
from ratscrew.table.context import Context
from ratscrew.table.events import RecordBroken
from ratscrew.table.honours import honour, running_score
from ratscrew.table.initials import Signing
from ratscrew.table.modes.mode import Handover, Mode

BLINK_US = 500_000
LAST_LOOK_US = 1_500_000  # at the card that ended the game, before the result covers it
GUARD_US = 2_500_000  # hands that are still coming down must not skip the result
QUIET_US = 1_000_000  # nor must a button that has been hit ever since
FANFARE_US = 5_000_000  # for a broken record
SHORT_US = 10_000_000  # before the next match, or the bots' next game
LONG_US = 30_000_000


class ResultMode(Mode):
    def __init__(self, context: Context, t_us: int, handover: Handover) -> None:
        super().__init__(context, t_us, handover)
        assert handover.outcome and handover.outcome.scene.view
        self._last_look = scene = handover.outcome.scene
        places = handover.outcome.scene.view.places
        self._winner = scene.solo.seat if scene.solo else places[0]
        self.lineup = replace(self.lineup, wins=running_score(self.lineup.wins, places))
        if context.house.keeps_scores:
            honour(context, t_us, handover.outcome, self._winner)
        waiting = {seat: self.lineup.players[seat] for seat in self.lineup.people if scene.solo}
        self._scene = replace(
            scene,
            phase="result",
            dealt_us=t_us + LAST_LOOK_US,
            caption="Well played" if self.lineup.match else "",
            wins=self.lineup.wins,
            players=waiting | scene.players,
        )
        self._since_us = t_us
        self._shown_us = 0  # as of the latest blink
        self._idle_us = t_us + (LONG_US if self.lineup.people and not self.lineup.match else SHORT_US)
        self._pressed_us: dict[Button, int] = {}
        self._slapped: set[int] = set()
        self._starter = 0
        self._signing: dict[int, Signing] = {}
        self._signed_us: dict[int, int] = {}  # when each seat last gave a name
        self._broken: Broken | None = None
        self._fanfare_ends_us = 0  # like `_shown_us`
        self._plan()

    def press(self, t_us: int, edges: list[Edge]) -> None:
        for edge in edges:
            seat = edge.button.seat
            if seat in self._signing:
                self._signing[seat].press(edge)
            elif edge.down and self._is_too_soon(t_us, edge.button):
                self.context.answer(t_us, seat, "The match is over" if self.lineup.match else "One moment")
            elif self._replies(t_us, edge):
                self._signed_us[seat] = t_us
            elif edge.down:
                self._choose(t_us, edge.button)
        self._follow_signing(t_us)

    def tick(self, t_us: int) -> None:
        self._shown_us = (t_us - self._since_us) // BLINK_US * BLINK_US
        for signing in self._signing.values():
            signing.tick(t_us)
        if self._shown_us >= max(LAST_LOOK_US, self._fanfare_ends_us):
            self._announce_news()
        self._follow_signing(t_us)
        if t_us >= self._idle_us and not self._signing:
            self._end("idle")

    def follow_orders(self) -> None:
        if self.context.match and self._shown_us >= SHORT_US:
            self.ending = "match"

    def scene(self) -> Scene:
        if self._shown_us < LAST_LOOK_US:
            return self._last_look
        initials = dict.fromkeys(self._invited(), Initials()) | {
            s: x.initials for s, x in self._signing.items()
        }
        rankings = self.context.scorekeeper.rankings() if self._scene.solo else []
        ranking = next((each for each in rankings if each.ladder[0].category == RUNS), None)
        return replace(self._scene, initials=initials, broken=self._broken, ranking=ranking)

    def lamps(self) -> frozenset[Lamp]:
        blink, seats = self._shown_us // BLINK_US, self.context.house.seats
        if self._broken:
            return frozenset(Lamp(seat, "lockout" if (seat + blink) % 2 else "turn") for seat in seats)
        return frozenset() if blink % 2 else frozenset({Lamp(self._winner, "turn")})

    def offers(self) -> dict[int, Offer]:
        """A newcomer's leads to the lobby, so it waits while anyone is signing."""
        offers = {} if self.lineup.match or self._shown_us < GUARD_US else self.context.offers
        return {
            seat: offer
            for seat, offer in offers.items()
            if seat not in self._signing and (offer.played or not self._signing)
        }

    def follow_renames(self, renamed: dict[str, str]) -> None:
        super().follow_renames(renamed)
        for seat, player in self._scene.players.items():
            self._show_name(seat, renamed.get(player.name, player.name))
        if self._broken and self._broken.new.name in renamed:
            self._broken = None

    def handover(self) -> Handover:
        arriving = frozenset(self.lineup.people) - self._slapped
        winner = self._winner if self.ending == "rematch" else 0
        return Handover(self.lineup, arriving=arriving, starter=self._starter, winner=winner)

    def _is_too_soon(self, t_us: int, button: Button) -> bool:
        shown_us = t_us - self._since_us
        mashing = shown_us < SHORT_US and t_us - self._pressed_us.get(button, -QUIET_US) < QUIET_US
        just_signed = t_us - self._signed_us.get(button.seat, -QUIET_US) < QUIET_US // 2
        self._pressed_us[button] = t_us
        return bool(self.lineup.match) or shown_us < GUARD_US or mashing or just_signed

    def _choose(self, t_us: int, button: Button) -> None:
        """Whoever slaps is in the lobby, and a leaver who flips is back for the rematch."""
        seat, kind = button
        was = self._scene.players.get(seat, Player())
        if button == SERVICE:
            self._end("service")
        elif kind == "slap" and seat in self._invited():
            self._signing[seat] = Signing(t_us)
        elif kind == "flip" and (seat in self.lineup.people or was.away):
            self.rename(seat, self.lineup.players.get(seat, was).name)
            self._starter = seat
            self._end("solo" if self._scene.solo else "rematch")
        elif self._signing:
            self.context.answer(t_us, seat, "Someone is signing")
        else:
            if kind == "slap" and seat in self.lineup.people:
                self._slapped.add(seat)
            elif kind == "slap":
                self.rename(seat, was.name if was.away else "")
            self._end("press")

    # Names

    def _invited(self) -> set[int]:
        orders = self.context.orders
        return self.context.registrar.invited if not orders or orders.initials else set()

    def _follow_signing(self, t_us: int) -> None:
        for seat, signing in [(seat, signing) for seat, signing in self._signing.items() if signing.is_over]:
            del self._signing[seat]
            self._signed_us[seat], self._idle_us = t_us, max(self._idle_us, t_us + SHORT_US)
            if len(signing.letters) == INITIALS:
                self._name(t_us, seat, signing.letters, signs=True)
            elif not signing.letters:
                self.context.registrar.leave(seat)
        self._plan()

    def _name(self, t_us: int, seat: int, name: str, signs: bool) -> bool:
        is_new = self.lineup.players.get(seat, Player()).name != name
        if not super()._name(t_us, seat, name, signs):
            return False
        if is_new and signs:
            self._show_name(seat, name)
        elif is_new:  # somebody else has sat down
            self._end("press")
        return True

    def _show_name(self, seat: int, name: str) -> None:
        if player := self._scene.players.get(seat):
            self._scene = replace(
                self._scene, players=self._scene.players | {seat: replace(player, name=name)}
            )

    def _announce_news(self) -> None:
        keeper = self.context.scorekeeper
        self._broken, keeper.news = keeper.news, None
        if self._broken:
            new, self._fanfare_ends_us = self._broken.new, self._shown_us + FANFARE_US
            self._scene = replace(self._scene, dealt_us=self._since_us + self._shown_us)
            self.context.events.append(RecordBroken(self._broken.span, new.category, new.holder, new.value))

    def _end(self, ending: str) -> None:
        """A match that is waiting goes before all else."""
        self.ending = "match" if self.context.match else ending

    def _plan(self) -> None:
        blink_us = self._since_us + self._shown_us + BLINK_US
        self.due_us = min([blink_us, *(signing.due_us for signing in self._signing.values())])
