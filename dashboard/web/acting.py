"""From a form of the host's to an act in tonight's story: once, not from a stale page, and after asking."""

from collections.abc import Callable, Sequence
from hashlib import sha256

from flask import redirect, render_template, request, url_for
from werkzeug import Response

from dashboard.store import nights, public
from dashboard.store.database import writing
from dashboard.tournament.acts import Act, Closed, Undone
from dashboard.tournament.consequences import consequences
from dashboard.tournament.facts import TakenBack
from dashboard.tournament.night import Line, Night
from dashboard.tournament.story import InTheWay, Story, UndoLaterFirst
from dashboard.web.state import app_state
from engine.values import whole

Answer = Response | str | tuple[str, int]


class _Question(Exception):
    """Raised with the page that asks, so that nothing is stored."""


def digest(shown: object) -> str:
    return sha256(repr(shown).encode()).hexdigest()[:16]


def number_in(field: str, least: int = 1, most: int = 10**9) -> int:
    return whole(field.rstrip("0123").replace("_", " "), request.form.get(field, ""), least, most)


def stamp(story: Story, subject: object = None) -> dict[str, object]:
    """A form's hidden fields. `subject` is what it must find unchanged. With the turn, the fields of a form
    make its id: the same for a second tap, and new when the host means to do the same thing again."""
    return {"night": story.night.id, "turn": story.turn, "seen": digest(subject)}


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
            story = nights.load(db, form.get("night", 0, int) % 10**9) or tonight
            if entry := story.entry_of(_form_id(story)):
                return _done(story, entry)
            # Of a night that is over, only the closing can be undone, and only until the next has begun.
            is_reopened = "undo" in form and tonight.night.id == story.night.id + 1 and not tonight.night.log
            if story.night.id != tonight.night.id and not is_reopened:
                return redirect(url_for("hosting.tonight", changed=1), 303)
            if form.get("seen") not in (None, digest(subject(story.night))):
                return redirect(stale_url or url_for("hosting.tonight", changed=1), 303)
            act = make(story.night)
            after, taking_back = _with_room(story, act)
            _ask(story, after, act, taking_back, list(warning))
            nights.save(db, story, after)
    except _Question as question:
        return str(question)
    except UndoLaterFirst as refusal:
        names = public.names(db, refusal.later.players)
        return render_template("undo_first.html", later=refusal.later, names=names, stamp=stamp(story)), 400
    if isinstance(act, Closed):
        app_state().upkeep.is_backup_due = True
    return _done(after, len(after.entries))


def _with_room(story: Story, act: Act) -> tuple[Story, TakenBack | None]:
    """The act, with whatever matches stand in its way taken back. The host has yet to be asked."""
    taking_back = None
    while True:
        try:
            return story.act(act, _form_id(story), taking_back), taking_back
        except InTheWay as error:
            if error.taking_back == taking_back:
                raise
            taking_back = error.taking_back


def _form_id(story: Story) -> str:
    """A form with no stamp is new each time."""
    fields = [
        field for field in request.form.items(multi=True) if field[0] not in ("csrf_token", "confirmed")
    ]
    return digest((request.path, sorted(fields), request.form.get("turn", story.turn)))


def _ask(before: Story, after: Story, act: Act, taking_back: TakenBack | None, warning: list[Line]) -> None:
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


def _done(story: Story, entry: int) -> Response:
    return redirect(url_for("hosting.tonight", night=story.night.id, done=entry), 303)
