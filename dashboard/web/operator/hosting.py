"""The operator's desk, and what they do to the night as a whole."""

from flask import Blueprint, redirect, render_template, request, url_for
from werkzeug import Response

from dashboard.store import nights, owners, public
from dashboard.tournament.acts import Closed, Left, Opened, Planned, Undone
from dashboard.tournament.formats import FORMATS
from dashboard.tournament.night import Line, Night, Plan
from dashboard.tournament.timeline import Timeline
from dashboard.web.night_view import about, waiting
from dashboard.web.operator.forms import Answer, number_in, perform, stamp
from dashboard.web.operator.health import health
from dashboard.web.state import clocks
from dashboard.web.state.app_state import app_state
from engine.values import word

routes = Blueprint("hosting", __name__, url_prefix="/operator")


@routes.get("")
def tonight() -> str:
    db = app_state().db
    timeline = nights.current(db)
    last = None if timeline.night.log else nights.load(db, timeline.night.id - 1)
    done = _done(nights.load(db, request.args.get("night", 0, int) % 10**9), request.args.get("done", 0, int))
    return render_template(
        "hosting.html",
        **about(timeline.night),
        applicants=waiting(timeline.night),
        worries=health().worries,
        stamp=stamp(timeline),
        plan_stamp=stamp(timeline, _plan_of(timeline.night)),
        closed=last and next((line for line in last.night.log[-1:] if line.entry), None),
        closed_stamp=last and stamp(last),
        done=done,
        done_names=public.names(db, done[1].players if done else ()),
    )


@routes.post("/open")
def open_sign_up() -> Answer:
    return perform(lambda _: Opened())


@routes.post("/admit")
def admit() -> Answer:
    """The field `admit` or `refuse` has the ids of those whom the host's page showed."""
    db, is_admitted = app_state().db, "admit" in request.form
    ids = request.form.get("admit" if is_admitted else "refuse", "").split()
    chosen = [applicant for applicant in waiting(nights.tonight(db)) if applicant.id in ids]
    answer: Answer = redirect(url_for(".tonight"), 303)
    if is_admitted and chosen:
        answer = perform(lambda _: nights.arrivals(db, [applicant.name for applicant in chosen]))
    present = nights.tonight(db).present
    for applicant in chosen if isinstance(answer, Response) else ():  # else the host is being asked
        if not is_admitted:
            applicant.answer = "turned away"
        elif owners.find(db, applicant.name) in present:
            applicant.answer = "admitted"
    return answer


@routes.post("/plan")
def plan() -> Answer:
    def planned(_: Night) -> Planned:
        wanted = Plan(
            word("format", request.form.get("format"), FORMATS),
            number_in("rounds", 1, 12),
            "finals" in request.form,
            60 * number_in("minutes", 1, 60),
            60 * number_in("final_minutes", 1, 60),
        )
        return Planned(wanted, clocks.now() if "start" in request.form else "")

    return perform(planned, _plan_of)


@routes.post("/withdraw")
def withdraw() -> Answer:
    return perform(lambda _: Left(number_in("player")))


@routes.post("/close")
def close() -> Answer:
    return perform(lambda _: Closed())


@routes.post("/undo")
def undo() -> Answer:
    return perform(lambda _: Undone(number_in("undo")))


def _plan_of(night: Night) -> object:
    return night.plan, night.started


def _done(timeline: Timeline | None, entry: int) -> tuple[str, Line] | None:
    """What to say of an entry: how it stands now, and what it was."""
    if not timeline or not 0 < entry <= len(timeline.entries):
        return None
    act = timeline.entries[entry - 1].events[0]
    number = act.entry if isinstance(act, Undone) else entry
    log = Timeline.replayed(timeline.opening, timeline.entries[:number]).night.log
    if not log:
        return None
    line = next((line for line in log if line.entry == number), log[-1])
    if isinstance(act, Undone):
        return "Undone", line
    return "Done" if line in timeline.night.log else "Done, and undone since", line
