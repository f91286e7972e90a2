"""The operator's page that says whether all is well."""

from flask import Blueprint, redirect, render_template, request, url_for
from werkzeug import Response

from dashboard.store import journals, mishaps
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
        mishaps.mark_seen(app_state().db, number_in("mishap"))
    return redirect(url_for(".page"), 303)


@routes.post("/give-up")
def give_up() -> Response:
    game = request.form.get("game", "")
    if any(stuck.game == game for _, stuck in health().stuck):
        with writing(app_state().db):
            journals.give_up(app_state().db, game)
    return redirect(url_for(".page"), 303)
