"""The operator's signing in and out."""

from flask import Blueprint, current_app, redirect, render_template, request, session, url_for
from werkzeug import Response

from dashboard.store import keys
from dashboard.web.state import app_state

routes = Blueprint("sign_in", __name__, url_prefix="/operator")


@routes.route("/sign-in", methods=["GET", "POST"])
def sign_in() -> Response | tuple[str, int]:
    if request.method != "POST":
        return render_template("sign_in.html"), 200
    if not current_app.extensions["tries"].allow(request.remote_addr, app_state().clock()):
        return render_template("sign_in.html", problem="Too many tries. Wait a minute."), 429
    if not keys.is_pin(app_state().data, request.form.get("pin", "")):
        return render_template("sign_in.html", problem="That is not the PIN."), 403
    session.clear()
    session["operator"] = keys.pin_salt(app_state().data)
    return redirect(url_for("hosting.tonight"), 303)


@routes.post("/sign-out")
def sign_out() -> Response:
    session.clear()
    return redirect(url_for("guest.tonight"), 303)
