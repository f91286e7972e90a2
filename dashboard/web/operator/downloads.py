"""The operator's downloads: the results, and a backup."""

from flask import Blueprint, send_file
from werkzeug import Response

from dashboard.store import backup, export
from dashboard.web.state.app_state import app_state

routes = Blueprint("downloads", __name__, url_prefix="/operator")


@routes.get("/results.csv")
def results() -> Response:
    text = export.results_csv(app_state().db, app_state().data)
    return send_file(text, "text/csv", as_attachment=True, download_name="ratscrew-results.csv")


@routes.get("/backup")
def download_backup() -> Response:
    copy = backup.for_download(app_state().db, app_state().data)
    return send_file(copy, "application/vnd.sqlite3", as_attachment=True, download_name="ratscrew-backup.db")
