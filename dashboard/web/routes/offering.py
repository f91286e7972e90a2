"""The one thing that a guest may send: the offer of a name for a seat."""

from flask import Blueprint, abort, redirect, render_template, request, url_for
from werkzeug import Response

from dashboard.names import name_key, parse_name
from dashboard.store import naming, players
from dashboard.web.state import app_state
from engine.bots import LEVELS
from engine.cards import SEATS
from engine.errors import RatscrewError
from engine.messages import Live
from engine.wording import player_name

_RESERVED = {players.REMOVED, *map(player_name, SEATS), *(player_name(0, bot=level) for level in LEVELS)}

routes = Blueprint("offering", __name__, url_prefix="/offers")


@routes.post("")
def offer() -> Response:
    """The field `seat` or, to sign the last game too, `played` holds a seat's number and its table's name."""
    state = app_state()
    if not naming.read(state.db).phones:
        abort(403, "Names by phone are turned off here.")
    signs = "played" in request.form
    table, seat = _place(request.form.get("played" if signs else "seat", ""))
    if signs and seat not in table.naming.unsigned:
        raise RatscrewError(
            f"the last game at seat {seat} can no longer be signed. Go back, and pick a seat."
        )
    is_playing = table.is_playing and seat in table.names
    name = _name(request.form.get("name", ""), table, seat)
    made = state.offers.make(table.table, seat, name, signs or is_playing, request.remote_addr or "")
    return redirect(url_for(".progress", id_=made.id), 303)


@routes.get("/<id_>")
def progress(id_: str) -> str:
    sent = app_state().offers.find(id_) or abort(
        404, "That offer is over. Go back, and send your name again."
    )
    return render_template("offer.html", sent=sent, table=app_state().tables.live().get(sent.table))


def _place(typed: str) -> tuple[Live, int]:
    seat, _, name = typed.partition(" ")
    table = app_state().tables.live().get(name)
    if not table or seat not in map(str, table.seats):
        raise RatscrewError("that seat is not at any table that is switched on. Go back, and pick one.")
    if table.match:
        raise RatscrewError("a tournament match is on at that table, and its players are named already.")
    return table, int(seat)


def _name(typed: str, table: Live, seat: int) -> str:
    name = parse_name(typed)
    if name_key(name) in map(name_key, _RESERVED) or players.is_hidden(app_state().db, name):
        raise RatscrewError("that name cannot be used here. Pick another.")
    for other, taken in table.names.items():
        if other != seat and name_key(taken) == name_key(name):
            raise RatscrewError(
                f"{taken} is at seat {other}. Leave that seat first, or add a letter to your name."
            )
    return name
