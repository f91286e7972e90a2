"""Every error as words: for whoever asked, and for the operator if it is a fault."""

import sqlite3

from flask import current_app, render_template, request
from werkzeug.exceptions import HTTPException

from dashboard import signup
from dashboard.store.database import is_busy
from dashboard.web.state import app_state
from engine.errors import RatscrewError
from engine.messages import LIVE_ROUTE, NOT_NOW
from engine.wording import titled

_TOO_BIG: dict[str | None, str] = {
    "table": "the record is over 4 MB.",
    "offering": "the name is too long. Shorten it.",
}


def refuse(error: Exception) -> tuple[str | dict[str, str], int]:
    state, (status, message) = app_state(), _explain(error)
    if status >= 500:
        if status == 500 and titled(message) not in state.faults.recent():
            current_app.logger.error("%s failed", request.endpoint, exc_info=error)
        state.faults.note(titled(message))
        state.keeper.suspect()
    elif request.path == LIVE_ROUTE and request.method == "POST":
        state.faults.note(f"The table at {request.remote_addr} is turned away: {message}")
    if request.path.startswith("/api/"):
        return {"error": message}, status
    return render_template("refusal.html", message=titled(message), status=status), status


def _explain(error: Exception) -> tuple[int, str]:
    match error:
        case RatscrewError():
            return 400, str(error)
        case HTTPException(code=413):
            return 413, _TOO_BIG.get(request.blueprint, signup.TOO_BIG)
        case HTTPException():
            return error.code or 500, error.description or error.name
        case sqlite3.OperationalError() if is_busy(error):
            return NOT_NOW, "the scores are busy with another change. Try again in a moment."
        case sqlite3.OperationalError() | OSError():
            cause = error.strerror if isinstance(error, OSError) else error
            return 503, f"the scores cannot be stored ({cause}). Check the disk, and try again."
        case sqlite3.DatabaseError() if type(error) is sqlite3.DatabaseError:
            return 503, "the scores are damaged, and are being mended. Try again in a minute."
    return 500, f"the dashboard has failed ({type(error).__name__}). Its log says more."
