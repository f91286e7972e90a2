"""All that the screen shows at one moment. The table loop makes scenes, and the screen draws the latest."""

from typing import Literal

from msgspec import Struct

from engine.races import Race, Slap
from engine.rules import CLASSIC, Rules
from engine.view import View
from engine.wiring import Button

DEAL_IN_US = 6_000_000  # how long after a walk-up game's deal a newcomer is still dealt in


class Player(Struct, frozen=True):
    name: str = ""  # empty for a walk-up player or a bot
    bot: str | None = None  # its level
    ready: bool = True  # False while a call or a pause waits for this player to press
    away: bool = False  # the bot is standing in for a person


class Answer(Struct, frozen=True):
    """A few words for a seat, about its last press."""

    words: str
    until_us: int  # on the table's clock


class SwitchReading(Struct, frozen=True):
    """One button in the switch test."""

    button: Button
    down: bool
    presses: int
    bounce_us: int  # the longest seen
    spikes: int
    verdict: Literal["ok", "stuck", "noisy", "never pressed"]


class Scene(Struct, frozen=True):
    phase: str  # the name of the table's mode, or "paused"
    seats: tuple[int, ...]  # that the table has
    players: dict[int, Player] = {}  # in the lobby, the call or the game
    title: str = ""  # the preset's name, or the match's title
    rules: Rules = CLASSIC
    presets: tuple[str, ...] = ()  # that the lobby offers
    caption: str = ""  # the lesson in attract mode; why the game is paused; what to press on a result

    view: View | None = None  # in attract mode, a game, a pause and a result
    dealt_us: int = 0  # the clock's reading at game time 0, or when a result is first shown
    resolution_us: int = 1  # a smaller margin is a dead heat
    in_doubt: bool = False  # presses may have been lost in `view.race`
    hint: str = ""  # the pattern that is showing, once everybody has missed it
    walk_up: bool = False  # a slap gets a newcomer into this game or the next
    last_call: bool = False  # the game will soon end, unless a leaver comes back
    match_is_next: bool = False
    warned: frozenset[int] = frozenset()  # the seats where a bot will soon stand in
    booked: frozenset[int] = frozenset()  # the seats that are waiting for the next game
    fastest: Slap | None = None  # on a result
    closest: Race | None = None

    switches: tuple[SwitchReading, ...] = ()
    skew_us: int | None = None  # between seats, if the switch test saw one button wired to two

    answers: dict[int, Answer] = {}
    notices: tuple[str, ...] = ()  # trouble with the buttons, which players need to know of
    faults: tuple[str, ...] = ()  # other trouble, which is the operator's business
    guest_url: str = ""  # for a QR code, while no game is on
