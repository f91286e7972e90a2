"""The operator's running of tonight."""

from collections.abc import Callable
from datetime import datetime

from flask import Blueprint, abort, redirect, render_template, request, url_for
from msgspec.structs import replace
from werkzeug import Response

from dashboard.names import parse_name, tidy
from dashboard.store import evenings, games, nights
from dashboard.store.database import writing
from dashboard.tournament import calls, corrections, entrants
from dashboard.tournament.night import FORMATS, Group, Night, Plan, Result
from dashboard.tournament.standings import DECK
from dashboard.web.routes.guest import about
from dashboard.web.state import app_state
from engine.errors import RatscrewError
from engine.values import whole, word

MAX_REASON = 200

routes = Blueprint("hosting", __name__, url_prefix="/operator")


@routes.get("")
def tonight() -> str:
    return render_template("hosting.html", **about(nights.tonight(app_state().db)))


@routes.post("/sign-up")
def sign_up() -> Response:
    with writing(app_state().db):
        nights.sign_up(app_state().db, list(map(parse_name, request.form.getlist("name"))))
    return redirect(url_for(".tonight"), 303)


@routes.post("/plan")
def plan() -> Response:
    wanted = Plan(
        word("format", request.form.get("format"), FORMATS),
        _number("rounds", 1, 12),
        "finals" in request.form,
        60 * _number("minutes", 1, 60),
        60 * _number("final_minutes", 1, 60),
    )
    if "start" in request.form:
        return _apply(lambda night: entrants.start(entrants.replan(night, wanted)))
    return _apply(lambda night: entrants.replan(night, wanted))


@routes.post("/withdraw")
def withdraw() -> Response:
    return _apply(lambda night: entrants.leave(night, _number("player")))


@routes.post("/close")
def close() -> Response:
    number = _number("night")  # so that a second tap does not close the next night too
    return _apply(lambda night: nights.blank(night.id + 1) if night.id == number else night)


@routes.get("/matches/<int:number>")
def match(number: int) -> str:
    night = nights.tonight(app_state().db)
    group = _group(night, number)
    return render_template(
        "match.html",
        **about(night),
        group=group,
        voidable=night.kind(group) in corrections.VOIDABLE,
        undoable=corrections.undoable(night, group),
    )


@routes.post("/matches/<int:number>/put-back")
def put_back(number: int) -> Response:
    return _apply(lambda night: calls.put_back(night, _group(night, number)))


@routes.post("/matches/<int:number>/release")
def release(number: int) -> Response:
    return _apply(lambda night: calls.release(night, _group(night, number)))


@routes.post("/matches/<int:number>/without")
def without(number: int) -> Response:
    return _apply(lambda night: entrants.play_without(night, _group(night, number), _number("player")))


@routes.post("/matches/<int:number>/result")
def correct(number: int) -> Response | str:
    db = app_state().db
    with writing(db):
        night = nights.tonight(db)
        group = _group(night, number)
        action = word("action", request.form.get("action"), ("enter", "void", "replay", "undo"))
        reason = tidy(request.form.get("reason", ""))
        if request.form.get("game") != str(group.result.game if group.result else 0):
            raise RatscrewError("that match has changed since the page was opened. Look at it again.")
        if len(reason) > MAX_REASON or (group.result and action != "undo" and not reason):
            raise RatscrewError(f"give a reason, in up to {MAX_REASON} characters. Guests can read it.")
        if action == "enter":
            lineup = tuple(_number(f"player{seat}") for seat in range(len(group.players)))
            after = corrections.enter(night, group, lineup, _typed_result(group), reason)
        else:
            change = {"void": corrections.void, "replay": corrections.replay, "undo": corrections.undo}
            after = change[action](night, group, reason)
        told = corrections.consequences(night, after, group)
        if told and "confirmed" not in request.form:
            return render_template("confirm.html", told=told)
        if action == "enter" and not group.result:
            evenings.note_play(db, app_state().now)
            games.store_by_hand(db, len(group.players), datetime.now().astimezone().isoformat("T", "seconds"))
        nights.save(db, after)
    return redirect(url_for(".tonight"), 303)


def _typed_result(group: Group) -> Result:
    seats = range(len(group.players))
    places = tuple(_number(f"place{seat}", 1, len(seats)) for seat in seats)
    typed = [request.form.get(f"cards{seat}", "").strip() for seat in seats]
    cards = tuple(whole("cards", text or 0, 0, DECK) for text in typed) if any(typed) else ()
    if sum(cards) > DECK:
        raise RatscrewError(f"the cards add up to {sum(cards)}, and a deck has {DECK}. Count again.")
    result = group.result or Result((), game=games.count(app_state().db) + 1)
    return replace(result, places=places, cards=cards, void=False)


def _number(field: str, least: int = 1, most: int = 10**9) -> int:
    return whole(field.rstrip("0123").replace("_", " "), request.form.get(field, ""), least, most)


def _group(night: Night, number: int) -> Group:
    return night.group(number) or abort(404, "That match has been drawn again. Go back to tonight's list.")


def _apply(change: Callable[[Night], Night]) -> Response:
    db = app_state().db
    with writing(db):
        nights.save(db, change(nights.tonight(db)))
    return redirect(url_for(".tonight"), 303)
