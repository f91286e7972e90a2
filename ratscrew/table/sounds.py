"""Which sounds go with the table's events. None depends on a pattern that is showing."""

from collections.abc import Iterable, Iterator

from engine.contracts.scene import LAST_FLIPS, Scene, stakes
from engine.events import Burned, Ended, Flipped, Judged, RunEnded, Scored, Shown, Taken, WentOut
from engine.races import PHOTO_US
from engine.view import View
from ratscrew.table.events import (
    Booked,
    Counted,
    Dealt,
    LinedUp,
    Named,
    PhaseBegan,
    RecordBroken,
    RunBegan,
    Seated,
    StreamEvent,
    Warned,
)

HIGHEST_HIT = 7


class Soundtrack:
    def __init__(self) -> None:
        self._seated = 0  # in the lobby or the call

    def sounds(self, events: Iterable[StreamEvent], scene: Scene) -> list[str]:
        """`scene` is what those events have led to."""
        return list(dict.fromkeys(sound for event in events for sound in self._sounds(event, scene)))

    def _sounds(self, event: StreamEvent, scene: Scene) -> Iterator[str]:
        match event:
            case PhaseBegan():
                self._seated = 0
            case LinedUp():
                before, self._seated = self._seated, len(event.seats)
                yield "join" if self._seated > before else "leave" if self._seated < before else "choose"
            case Seated(bot=None) | Booked() | Named():
                yield "join"
            case Dealt(t_us=0) | RunBegan():
                yield "deal"
            case Counted():
                yield "count" if event.count else "go"
            case Flipped() if scene.view:
                yield from _card(event, scene, scene.view)
            case Taken():
                yield f"{'take' if event.reason == 'challenge' else 'slap'}_{stakes(event.count)}"
                yield from ["back_in"] * event.back_in
            case Judged(margin_us=int(margin_us)) if margin_us < PHOTO_US:
                yield "photo"
            case Burned() | Scored(pattern=None):
                yield "burn"
            case WentOut():
                yield "out"
            case Warned():
                yield "warning"
            case Ended():
                winner = scene.players.get(event.winner)
                yield "lose" if winner and winner.bot else "win"
            case Shown():
                yield "flip_0"
            case Scored() if scene.solo:
                yield f"hit_{max(1, min(scene.solo.streak, HIGHEST_HIT))}"
            case RunEnded():
                yield "win" if event.score else "lose"
            case RecordBroken():
                yield "record"


def _card(flipped: Flipped, scene: Scene, view: View) -> Iterator[str]:
    yield f"flip_{stakes(view.pile_size)}"
    is_challenge = flipped.card[0] in scene.rules.chances
    if is_challenge:
        yield "challenge"
    if flipped.chances == 1:
        yield "last_chance"
    elif flipped.chances and not is_challenge:
        yield f"chance_{min(flipped.chances, 3)}"
    elif view.is_challenge_lost:
        yield "last_look"
    if view.flips == scene.rules.flip_limit:
        yield "last_pile"
    elif scene.flips_left and scene.flips_left <= LAST_FLIPS:
        yield "tick"
