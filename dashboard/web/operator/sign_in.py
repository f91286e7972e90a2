"""The operator's signing in and out."""

import shlex

from flask import Blueprint, current_app, redirect, render_template, request, session, url_for
from werkzeug import Response

from dashboard.store import keys
from dashboard.web.state.app_state import app_state

routes = Blueprint("sign_in", __name__, url_prefix="/operator")


@routes.route("/sign-in", methods=["GET", "POST"])
def sign_in() -> Response | tuple[str, int]:
    data, typed = app_state().data, request.form.get("pin", "")
    if request.method != "POST":
        return _page(), 200
    if not keys.is_spare_key(data, typed):
        if not current_app.extensions["tries"].allow(request.remote_addr, app_state().clock()):
            return _page(
                "Too many tries. Wait a minute, or type the spare key that the command below prints."
            ), 429
        if not keys.is_pin(data, typed):
            return _page("That is not the PIN."), 403
    # The forms' token stays as it is, so that a second tab still works.
    keys.close_session(data, session.get("operator", ""))
    session["operator"] = keys.open_session(data)
    return redirect(url_for("hosting.tonight"), 303)


@routes.post("/sign-out")
def sign_out() -> Response:
    keys.close_session(app_state().data, session.pop("operator"))
    return redirect(url_for("guest.tonight"), 303)


def _page(problem: str = "") -> str:
    return render_template(
        "sign_in.html", problem=problem, data=shlex.quote(str(app_state().data.absolute()))
    )
