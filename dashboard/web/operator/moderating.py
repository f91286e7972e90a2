"""The operator's say over names and records. Each act can be taken back, so none asks first."""

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from msgspec.structs import replace
from werkzeug import Response

from dashboard.store import games, high_scores, name_settings, players, public
from dashboard.store.database import writing
from dashboard.web.state.app_state import app_state
from engine.errors import RatscrewError
from engine.names import parse_name
from engine.values import word

NAMES = 30
GAMES = 10

routes = Blueprint("moderating", __name__, url_prefix="/operator/names")


@routes.get("")
def page() -> str:
    state = app_state()
    scores, tables = state.house_records().scores, state.tables.live().values()
    names = [
        *(
            public.shown_as(state.db, table.id, name)
            for table in tables
            for name in (table.naming.seated | table.naming.on_screen).values()
        ),
        *public.latest_names(state.db, NAMES),
        *(score.name for score in scores.everything if score.name),
    ]
    return render_template(
        "moderating.html",
        switches=name_settings.read(state.db),
        names=[name for name in dict.fromkeys(names) if name],
        scores=scores,
        hidden_names=players.hidden(state.db),
        hidden_scores=high_scores.hidden(state.db),
        games=[game for game in games.latest(state.db, GAMES) if not game.night],
    )


@routes.post("/switch")
def switch() -> Response:
    db, on = app_state().db, "on" in request.form
    kind = word("kind", request.form.get("on" if on else "off"), name_settings.NameSettings.__struct_fields__)
    with writing(db):
        name_settings.save(db, replace(name_settings.read(db), **{kind: on}))
    return redirect(url_for(".page"), 303)


@routes.post("/name")
def name() -> Response:
    db = app_state().db
    with writing(db):
        if "show" in request.form:
            players.show(db, request.form["show"])
        else:
            players.hide(db, parse_name(request.form.get("hide", "")))
    return redirect(url_for(".page"), 303)


@routes.post("/record")
def record() -> Response:
    """A second tap finds the record already moved, and does nothing."""
    db = app_state().db
    shown = {score.key: score for score in app_state().house_records().scores.everything}
    with writing(db):
        hidden = {score.key: score for score in high_scores.hidden(db)}
        key = request.form.get("show") or request.form.get("hide", "")
        if key not in shown | hidden:
            raise RatscrewError("that record has changed since the page was opened. Look at it again.")
        if "show" in request.form and key in hidden:
            high_scores.show(db, hidden[key])
        elif "hide" in request.form and key not in hidden:
            high_scores.hide(db, shown[key])
    return redirect(url_for(".page"), 303)


@routes.get("/games/<int:number>")
def game(number: int) -> str:
    return render_template("game_names.html", game=_outside_any_night(number))


@routes.post("/games/<int:number>")
def put_name(number: int) -> Response:
    db = app_state().db
    with writing(db):
        people = [str(each.seat) for each in _outside_any_night(number).finishers if not each.bot]
        seat = int(word("seat", request.form.get("seat"), people))
        name = "" if "off" in request.form else players.checked_name(db, request.form.get("name", ""))
        games.put_name(db, number, seat, name)
    flash(f"Done: seat {seat} has {'the name ' + name if name else 'no name'} in this game.")
    return redirect(url_for(".game", number=number), 303)


def _outside_any_night(number: int) -> games.StoredGame:
    found = games.get(app_state().db, number) or abort(404, f"There is no game {number}.")
    if found.night or found.void:
        raise RatscrewError("that game is a match of a tournament. Correct it on that night's page.")
    return found
