"""The operator's look at a sign-up list, which they can edit before it is added.

Nothing is stored here. The page's form carries the lists as they were given, and the entries as they stand.
"""

import msgspec
from flask import Blueprint, render_template, request
from msgspec import Struct
from msgspec.structs import replace

from dashboard import signup
from dashboard.signup.entries import Entry, told_apart, without_repeats
from dashboard.signup.tables import Layout, WhichColumn
from dashboard.store import nights, owners
from dashboard.tournament.night import MAX_PLAYERS
from dashboard.web.state import app_state
from engine.errors import RatscrewError
from engine.names import MAX_NAME, tidy
from engine.wording import titled

MOST_ENTRIES = 500  # each is a field, and Flask refuses a form of over 1,000

routes = Blueprint("previewing", __name__, url_prefix="/operator")


class Source(Struct, frozen=True):
    """The typed list or the file, and what came of reading it."""

    field: str
    file_name: str
    text: str
    entries: tuple[Entry, ...] = ()
    layout: Layout = Layout()
    whole: bool = False  # the host chose whole lines
    in_doubt: bool = False  # the host has to choose columns
    error: str = ""


@routes.post("/preview")
def preview() -> tuple[str, int]:
    sources = [_typed(), _file()]
    is_edit = bool({"check", "toggle"} & request.form.keys())
    if not is_edit and any(source.error or source.in_doubt for source in sources):
        status = 400 if any(source.error for source in sources) else 200
        return render_template("preview.html", sources=sources), status
    found = [entry for source in sources for entry in source.entries]
    entries = told_apart(_edited() if is_edit else without_repeats(found))
    if not entries and not is_edit:
        return render_template("preview.html", sources=sources, error=titled(signup.NO_NAMES)), 400
    db = app_state().db
    night = nights.tonight(db)
    known = {entry.name: owners.find(db, entry.name) for entry in entries if not entry.left_out}
    newcomers = sum(player not in night.players for name, player in known.items() if name)
    return render_template(
        "preview.html",
        sources=sources,
        entries=entries,
        carried=msgspec.json.encode(entries).decode(),
        known=known,
        night=night,
        too_many=max(len(night.players) + newcomers - MAX_PLAYERS, 0),
        MAX_PLAYERS=MAX_PLAYERS,
        MAX_NAME=MAX_NAME,
    ), 200


def _typed() -> Source:
    source = Source("list", "", request.form.get("list", ""))
    if len(source.text.encode()) > signup.MAX_BYTES:
        return replace(source, error=titled(signup.TOO_BIG))
    return _as_chosen(source)


def _file() -> Source:
    upload = request.files.get("file")
    if not upload:
        return _as_chosen(Source("saved", request.form.get("file_name", ""), request.form.get("saved", "")))
    name = tidy(upload.filename or "") or "The file"
    try:
        return _read(Source("saved", name, signup.decode(upload.read())), "", None)
    except RatscrewError as error:
        return Source("saved", name, "", error=titled(str(error)))


def _as_chosen(source: Source) -> Source:
    """Read with the columns that are ticked. Ticks that no longer fit the text are dropped."""
    columns = request.form.getlist(f"{source.field}_column")
    if signup.WHOLE_LINE in columns:
        return _read(replace(source, whole=True), signup.WHOLE_LINE, None)
    chosen = _read(source, "+".join(columns), f"{source.field}_headed" in request.form)
    return _read(source, "", None) if chosen.in_doubt else chosen


def _read(source: Source, column: str, headed: bool | None) -> Source:
    try:
        entries, layout = signup.read(source.text, column, headed)
    except WhichColumn as question:
        return replace(source, layout=question.layout, in_doubt=True)
    except RatscrewError as error:
        return replace(source, error=titled(str(error)))
    if len(entries) > MOST_ENTRIES:
        error_text = (
            f"The list has {len(entries):,} entries, and a night takes {MAX_PLAYERS} players. Cut it."
        )
        return replace(source, error=error_text)
    return replace(source, entries=tuple(entries), layout=layout)


def _edited() -> list[Entry]:
    """The entries with the names as they are now typed, and with any one taken out or put back."""
    try:
        before = msgspec.json.decode(request.form.get("entries", ""), type=list[Entry])
    except (msgspec.DecodeError, RecursionError):
        raise RatscrewError("the preview is damaged. Go back to the desk, and preview again.") from None
    typed = map(tidy, request.form.getlist("name"))
    entries = []
    for index, entry in enumerate(before):
        name = entry.name if entry.left_out else next(typed, "")
        now = entry if name in (entry.name, "") else replace(entry, name=name, note="")
        is_toggled = request.form.get("toggle") == str(index)
        if entry.left_out:
            entries.append(replace(entry, left_out=False, note="") if is_toggled else entry)
        else:
            entries.append(now.leaving_out("You took it out.") if is_toggled or not name else now)
    return entries + [Entry(name) for name in typed if name]
