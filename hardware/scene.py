"""All that the screen shows at one moment. The table loop makes scenes, and the screen draws the latest."""

from typing import Literal

from msgspec import Struct

from engine.events import Scored
from engine.high_scores import Broken, Ladder
from engine.messages import Naming
from engine.races import Race, Slap
from engine.rules import CLASSIC, Rules
from engine.view import View
from engine.wiring import Button

DEAL_IN_US = 6_000_000  # how long after a walk-up game's deal a newcomer is still dealt in
HOLD_US = 1_000_000  # to choose from a prompt
INITIALS = 3
BACK_LETTER = "<"  # it rubs out an initial, or gives up if there is none


class Player(Struct, frozen=True):
    name: str = ""  # empty for a bot, and for a person who has given none
    bot: str | None = None  # its level
    ready: bool = True  # False while a call or a pause waits for this player to press
    away: bool = False  # the bot is standing in for a person


class Answer(Struct, frozen=True):
    """A few words for a seat, about its last press."""

    words: str
    until_us: int  # on the table's clock


class Initials(Struct, frozen=True):
    """A seat that may sign a high score."""

    letters: str = ""  # taken so far
    choices: str = ""  # the letter on offer and the next few; empty until the seat has begun


class Solo(Struct, frozen=True):
    """A Reflex run."""

    seat: int
    slaps: tuple[Scored, ...] = ()
    in_doubt: bool = False

    @property
    def total(self) -> int:
        return self.slaps[-1].total if self.slaps else 0

    @property
    def right(self) -> list[Scored]:
        return [slap for slap in self.slaps if slap.pattern]


class Ranking(Struct, frozen=True):
    span: str
    ladder: Ladder  # never empty


class SwitchReading(Struct, frozen=True):
    """One button in the switch test."""

    button: Button
    down: bool
    presses: int
    bounce_us: int  # the longest seen
    spikes: int
    verdict: Literal["ok", "stuck", "noisy", "never pressed"]


class Prompt(Struct, frozen=True):
    """A page of the setup, or of the service menu. A tap moves through its choices, and a hold takes one."""

    question: str
    detail: str = ""
    choices: tuple[str, ...] = ()
    chosen: int = 0
    held_us: int | None = None  # since when a button has been down, on the table's clock
    remark: str = ""  # on the last answer
    advice: str = "TAP any button to move · HOLD it to choose"
    picture: Button | Literal["crest", "lamp"] | None = None
    url: str = ""  # for a QR code
    secrets: dict[str, str] = {}  # to be noted down, by their names
    commands: tuple[str, ...] = ()  # to be typed in a terminal


class Scene(Struct, frozen=True):
    phase: str  # the name of the table's mode, or "paused" or "setup"
    seats: tuple[int, ...]  # that the table has
    players: dict[int, Player] = {}  # in the lobby, the call or the game
    title: str = ""  # the preset's name, or the match's title
    rules: Rules = CLASSIC
    presets: tuple[str, ...] = ()  # that the lobby offers
    caption: str = ""  # the lesson in attract mode; why the game is paused; what to press on a result

    view: View | None = None  # in attract mode, a game, a pause and a result
    dealt_us: int = 0  # the clock's reading at game time 0, or when a result is first shown
    resolution_us: int = 1  # a smaller margin is a dead heat
    in_doubt: bool = False  # presses may have been lost or mistimed in `view.race`
    hint: str = ""  # the pattern that is showing, once everybody has missed it
    walk_up: bool = False  # a slap gets a newcomer into this game or the next
    last_call: bool = False  # the game will soon end, unless a leaver comes back
    match_is_next: bool = False
    warned: frozenset[int] = frozenset()  # the seats where a bot will soon stand in
    booked: frozenset[int] = frozenset()  # the seats that are waiting for the next game
    fastest: Slap | None = None  # on a result
    closest: Race | None = None
    wins: dict[int, int] = {}  # on a result, the running score of these players
    solo: Solo | None = None  # in a Reflex run, and on its result

    ranking: Ranking | None = None  # in attract mode between demonstrations, and beside a Reflex result
    broken: Broken | None = None  # on a result, a record that has just fallen
    initials: dict[int, Initials] = {}
    naming: Naming = Naming()

    prompt: Prompt | None = None
    switches: tuple[SwitchReading, ...] = ()
    skew_us: int | None = None  # between seats, if the switch test saw one button wired to two

    answers: dict[int, Answer] = {}
    notices: tuple[str, ...] = ()  # trouble with the buttons, which players need to know of
    faults: tuple[str, ...] = ()  # other trouble, which is the operator's business
    guest_url: str = ""  # for a QR code
    phones: bool = False  # may offer names

    @property
    def is_service(self) -> bool:
        """A page for the operator stands in the place of the table."""
        return self.prompt is not None or self.phase == "switches"
