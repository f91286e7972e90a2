"""Every mode, and where each of its endings leads.

A row's key is the phase that the table announces on entering the mode. The table makes the next mode
at the instant at which the last one ended, and gives it that one's `Handover`.
"""

from ratscrew.table.modes.attract import AttractMode
from ratscrew.table.modes.call import CallMode
from ratscrew.table.modes.game import GameMode
from ratscrew.table.modes.lobby import LobbyMode
from ratscrew.table.modes.menu import MenuMode
from ratscrew.table.modes.mode import Mode
from ratscrew.table.modes.reflex import ReflexMode
from ratscrew.table.modes.result import ResultMode
from ratscrew.table.modes.switches import SwitchesMode

FIRST = "attract"
HELD_AT_POWER_ON = "menu"
MODES: dict[str, tuple[type[Mode], dict[str, str]]] = {
    "attract": (AttractMode, {"press": "lobby", "bots": "game", "match": "call", "service": "switches"}),
    "lobby": (
        LobbyMode,
        {"start": "game", "solo": "reflex", "idle": "attract", "match": "call", "service": "switches"},
    ),
    "call": (CallMode, {"start": "game", "withdrawn": "attract", "service": "switches"}),
    "game": (GameMode, {"finished": "result", "abandoned": "attract", "joined": "game"}),
    "reflex": (ReflexMode, {"finished": "result", "abandoned": "attract"}),
    "result": (
        ResultMode,
        {
            "rematch": "game",
            "solo": "reflex",
            "press": "lobby",
            "idle": "attract",
            "match": "call",
            "service": "switches",
        },
    ),
    "switches": (SwitchesMode, {"menu": "menu", "close": "attract", "resume": "game"}),
    "menu": (MenuMode, {"switches": "switches", "close": "attract", "resume": "game"}),
}
