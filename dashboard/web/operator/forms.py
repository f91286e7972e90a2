"""From a host's form to an act in tonight's timeline: once, not from a stale page, and after asking."""

from collections.abc import Callable, Sequence
from hashlib import sha256

from flask import redirect, render_template, request, url_for
from werkzeug import Response

from dashboard.store import nights, public
from dashboard.store.database import writing
from dashboard.tournament.acts import Act, Closed, Undone
from dashboard.tournament.consequences import consequences
from dashboard.tournament.events import TakenBack
from dashboard.tournament.night import Line, Night
from dashboard.tournament.timeline import InTheWay, Timeline, UndoLaterFirst
from dashboard.web.state.app_state import app_state
from engine.values import whole

Answer = Response | str | tuple[str, int]


class _Question(Exception):
    """Raised with the page that asks, so that nothing is stored."""


def digest(shown: object) -> str:
    return sha256(repr(shown).encode()).hexdigest()[:16]


def number_in(field: str, least: int = 1, most: int = 10**9) -> int:
    return whole(field.rstrip("0123").replace("_", " "), request.form.get(field, ""), least, most)


def stamp(timeline: Timeline, subject: object = None) -> dict[str, object]:
    """A form's hidden fields. `subject` is what it must find unchanged. With the turn, the fields of a form
    make its id: the same for a second tap, and new when the host means to do the same thing again."""
    return {"night": timeline.night.id, "turn": timeline.turn, "seen": digest(subject)}


def perform(
    make: Callable[[Night], Act],
    subject: Callable[[Night], object] = lambda night: None,
    stale_url: str = "",
    warning: Sequence[Line] = (),
) -> Answer:
    """`warning` is what the act does outside the night. If there is any, the host is always asked."""
    db, form = app_state().db, request.form
    try:
        with writing(db):
            tonight = nights.current(db)
            timeline = nights.load(db, form.get("night", 0, int) % 10**9) or tonight
            if entry := timeline.entry_of(_form_id(timeline)):
                return _done(timeline, entry)
            # Of a night that is over, only the closing can be undone, and only until the next has begun.
            is_reopened = (
                "undo" in form and tonight.night.id == timeline.night.id + 1 and not tonight.night.log
            )
            if timeline.night.id != tonight.night.id and not is_reopened:
                return redirect(url_for("hosting.tonight", changed=1), 303)
            if form.get("seen") not in (None, digest(subject(timeline.night))):
                return redirect(stale_url or url_for("hosting.tonight", changed=1), 303)
            act = make(timeline.night)
            after, taking_back = _with_room(timeline, act)
            _ask(timeline, after, act, taking_back, list(warning))
            nights.save(db, timeline, after)
    except _Question as question:
        return str(question)
    except UndoLaterFirst as refusal:
        names = public.names(db, refusal.later.players)
        return render_template(
            "undo_first.html", later=refusal.later, names=names, stamp=stamp(timeline)
        ), 400
    if isinstance(act, Closed):
        app_state().upkeep.is_backup_due = True
    return _done(after, len(after.entries))


def _with_room(timeline: Timeline, act: Act) -> tuple[Timeline, TakenBack | None]:
    """The act, with whatever matches stand in its way taken back. The host has yet to be asked."""
    taking_back = None
    while True:
        try:
            return timeline.act(act, _form_id(timeline), taking_back), taking_back
        except InTheWay as error:
            if error.taking_back == taking_back:
                raise
            taking_back = error.taking_back


def _form_id(timeline: Timeline) -> str:
    """A form with no stamp is new each time."""
    fields = [
        field for field in request.form.items(multi=True) if field[0] not in ("csrf_token", "confirmed")
    ]
    return digest((request.path, sorted(fields), request.form.get("turn", timeline.turn)))


def _ask(
    before: Timeline, after: Timeline, act: Act, taking_back: TakenBack | None, warning: list[Line]
) -> None:
    told = consequences(before.night, after.night, act, taking_back)
    if isinstance(act, Undone):
        what = next(line for line in before.night.log if line.entry == act.entry)
    else:
        what = act.line(before.night)
    lines = warning + told.lines
    if (told.asks_first or warning) and request.form.get("confirmed") != digest(lines):
        names = public.names(app_state().db, {player for line in (what, *lines) for player in line.players})
        page = render_template(
            "confirm.html",
            what=what,
            undo=isinstance(act, Undone),
            lines=lines,
            taking_back=taking_back,
            names=names,
            confirmed=digest(lines),
        )
        raise _Question(page)


def _done(timeline: Timeline, entry: int) -> Response:
    return redirect(url_for("hosting.tonight", night=timeline.night.id, done=entry), 303)
