"""The operator's care of the players on file, and of their seasons."""

from flask import Blueprint, abort, redirect, render_template, request, url_for
from werkzeug import Response

from dashboard.store import nights, players, ratings
from dashboard.store.database import writing
from dashboard.tournament import entrants
from dashboard.web.state import app_state
from engine.errors import RatscrewError
from engine.values import whole

routes = Blueprint("roster", __name__, url_prefix="/operator")


@routes.get("/office")
def page() -> str:
    state = app_state()
    return render_template(
        "roster.html",
        everyone=players.everyone(state.db),
        season=ratings.season(state.db)[0],
        url=(state.guest_url or request.host_url).rstrip("/"),
        token=state.token,
    )


@routes.post("/rename")
def rename() -> Response:
    db = app_state().db
    with writing(db):
        players.rename(db, _player("player"), request.form.get("name", ""))
    return redirect(url_for(".page"), 303)


@routes.post("/merge")
def merge() -> Response:
    db = app_state().db
    with writing(db):
        if _player("player") == _player("into"):
            raise RatscrewError("pick two different players to merge.")
        nights.merge_players(db, _player("player"), _player("into"))
    return redirect(url_for(".page"), 303)


@routes.post("/remove")
def remove() -> Response:
    db = app_state().db
    with writing(db):
        player = _player("player")
        nights.save(db, entrants.leave(nights.tonight(db), player))
        players.remove(db, player)
    return redirect(url_for(".page"), 303)


@routes.post("/season")
def new_season() -> Response:
    db = app_state().db
    with writing(db):
        ratings.start_season(db)
    return redirect(url_for(".page"), 303)


def _player(field: str) -> int:
    player = whole("the player", request.form.get(field, ""), 1, 10**9)
    return (
        player if players.name_of(app_state().db, player) else abort(404, "That player is no longer on file.")
    )
