"""The operator's say over names and records. Each act can be taken back, so none asks first."""

from flask import Blueprint, redirect, render_template, request, url_for
from msgspec.structs import replace
from werkzeug import Response

from dashboard.names import parse_name
from dashboard.store import high_scores, naming, players
from dashboard.store.database import writing
from dashboard.web.state import app_state
from engine.errors import RatscrewError
from engine.high_scores import HighScore
from engine.values import word

NAMES = 30

routes = Blueprint("moderating", __name__, url_prefix="/operator/names")


@routes.get("")
def page() -> str:
    state = app_state()
    scores, hidden_names = state.house_records().scores, players.hidden(state.db)
    names = [
        *(name for table in state.tables.live().values() for name in table.people),
        *players.latest(state.db, NAMES),
        *(score.name for score in scores.everything if score.name),
    ]
    return render_template(
        "moderating.html",
        switches=naming.read(state.db),
        names=[name for name in dict.fromkeys(names) if not players.is_hidden(state.db, name)],
        scores=scores,
        hidden_names=hidden_names,
        hidden_scores=high_scores.hidden(state.db),
        key=_key,
    )


@routes.post("/switch")
def switch() -> Response:
    db, on = app_state().db, "on" in request.form
    kind = word("kind", request.form.get("on" if on else "off"), naming.Switches.__struct_fields__)
    with writing(db):
        naming.save(db, replace(naming.read(db), **{kind: on}))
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
    shown = {_key(score): score for score in app_state().house_records().scores.everything}
    with writing(db):
        hidden = {_key(score): score for score in high_scores.hidden(db)}
        key = request.form.get("show") or request.form.get("hide", "")
        if key not in shown | hidden:
            raise RatscrewError("that record has changed since the page was opened. Look at it again.")
        if "show" in request.form and key in hidden:
            high_scores.show(db, hidden[key])
        elif "hide" in request.form and key not in hidden:
            high_scores.hide(db, shown[key])
    return redirect(url_for(".page"), 303)


def _key(score: HighScore) -> str:
    return f"{score.category} {score.since} {score.game} {score.seat}"
