"""The operator's look at a sign-up list before it is added."""

from flask import Blueprint, render_template, request

from dashboard import signup
from dashboard.store import nights, players
from dashboard.tournament.night import MAX_PLAYERS
from dashboard.web.state import app_state
from engine.errors import RatscrewError

routes = Blueprint("previewing", __name__, url_prefix="/operator")


@routes.post("/preview")
def preview() -> str:
    upload = request.files.get("file")
    text = signup.decode(upload.read() if upload else request.form.get("list", "").encode())
    column = request.form.get("column", "")
    if "headed" in request.form:
        column = request.form.get(f"heading{column}") or column
    try:
        found = signup.read_names(text, column)
    except signup.WhichColumn as question:
        return render_template("columns.html", columns=question.columns, text=text)
    if len(found.names) > MAX_PLAYERS:
        raise RatscrewError(
            f"the list has {len(found.names)} names, and a night takes {MAX_PLAYERS}. Cut it."
        )
    db = app_state().db
    known = {name: players.find(db, name) for name in found.names}
    return render_template("preview.html", known=known, notes=found.notes, night=nights.tonight(db))
