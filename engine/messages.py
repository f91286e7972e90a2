"""What a table and its dashboard say to each other. The table asks, with `Authorization: Bearer TOKEN`."""

from msgspec import Struct

from engine.rules import Rules
from engine.view import View

LIVE_ROUTE = "/api/table/live"  # POST a `Live` as JSON, on a change and every second; the answer is `Orders`
GAMES_ROUTE = "/api/table/games"  # POST a finished record. 2xx: it is stored. 400, 413: it never will be.
TOKEN_FILE = "table-token"  # in the data folder; the dashboard makes it
DEFAULT_PORT = 8052


class Match(Struct, frozen=True):
    id: str  # new each time that a match is called, and it comes back in the record's header
    title: str  # such as "Round 2, group 3"
    names: dict[int, str]  # by seat
    rules: Rules


class Live(Struct, frozen=True):
    table: str  # its name, the same after a restart
    seats: tuple[int, ...]  # that it has buttons for
    phase: str  # the name of its mode, or "paused"
    names: dict[int, str] = {}  # of those playing or called, by seat; "Seat 2" or "Easy bot" if nameless
    match: str = ""  # being called or played
    ready: tuple[int, ...] = ()  # in a call, the seats that have slapped in
    view: View | None = None
    notices: tuple[str, ...] = ()


class Orders(Struct, frozen=True):
    # This table's match, until its record is stored. A table that is calling or playing another match drops
    # that one: this is how the operator puts a match back or changes who is in it.
    match: Match | None = None
    guest_url: str = ""  # for the QR code; empty with no network
