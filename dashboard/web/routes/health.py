"""The operator's page that says whether all is well."""

from flask import Blueprint, redirect, render_template, url_for
from werkzeug import Response

from dashboard.store import incidents, tables
from dashboard.store.database import writing
from dashboard.web.acting import number_in
from dashboard.web.health import health
from dashboard.web.state import app_state

routes = Blueprint("health", __name__, url_prefix="/operator")


@routes.get("/health")
def page() -> str:
    return render_template("health.html", health=health())


@routes.post("/seen")
def seen() -> Response:
    with writing(app_state().db):
        incidents.mark_seen(app_state().db, number_in("first"), number_in("last"))
    return redirect(url_for(".page"), 303)


@routes.post("/send-again")
def send_again() -> Response:
    """A game that still cannot be read is noted afresh."""
    with writing(app_state().db):
        incidents.forget_unread_games(app_state().db)
        tables.ask_for_everything(app_state().db)
    return redirect(url_for(".page"), 303)
