"""The operator's page for one match, and what they do there."""

from collections.abc import Callable

from flask import Blueprint, redirect, render_template, request, url_for
from msgspec.structs import replace

from dashboard.store import evenings, games, nights
from dashboard.tournament.acts import Act
from dashboard.tournament.match_acts import Entered, MatchAct, Missed, PutBack, Released, Replayed, Voided
from dashboard.tournament.night import Group, Night, Result
from dashboard.tournament.standings import DECK
from dashboard.web.night_view import about
from dashboard.web.operator.forms import Answer, number_in, perform, stamp
from dashboard.web.state import clocks
from dashboard.web.state.app_state import app_state
from engine.errors import RatscrewError
from engine.names import tidy
from engine.values import whole, word

MAX_REASON = 200

routes = Blueprint("matches", __name__, url_prefix="/operator/matches/<int:number>")


@routes.get("")
def page(number: int) -> Answer:
    timeline = nights.current(app_state().db)
    group = timeline.night.group(number)
    if not group or group.is_bye:
        return redirect(url_for("hosting.tonight", changed=1))
    causes = {line: timeline.entries[line.entry - 1].events[0] for line in timeline.night.log if line.entry}
    return render_template(
        "match.html",
        **about(timeline.night),
        group=group,
        stamp=stamp(timeline, _as_shown(group)),
        undo_stamp=stamp(timeline),
        changes=[line for line, act in causes.items() if isinstance(act, MatchAct) and act.match == number],
    )


@routes.post("/put-back")
def put_back(number: int) -> Answer:
    return _perform(number, lambda _: PutBack(number))


@routes.post("/release")
def release(number: int) -> Answer:
    return _perform(number, lambda _: Released(number))


@routes.post("/without")
def without(number: int) -> Answer:
    return _perform(number, lambda _: Missed(number, number_in("player")))


@routes.post("/result")
def result(number: int) -> Answer:
    def change(group: Group) -> Act:
        action = word("action", request.form.get("action"), ("enter", "void", "replay"))
        reason = tidy(request.form.get("reason", ""))
        if len(reason) > MAX_REASON or (group.result and not reason):
            raise RatscrewError(f"give a reason, in up to {MAX_REASON} characters. Guests can read it.")
        if action != "enter":
            return (Voided if action == "void" else Replayed)(number, reason)
        lineup = tuple(number_in(f"player{seat}") for seat in range(len(group.players)))
        return Entered(number, lineup, _typed_result(group, reason), reason)

    return _perform(number, change)


def _perform(number: int, make: Callable[[Group], Act]) -> Answer:
    def act(night: Night) -> Act:
        group = night.group(number)
        if not group:
            raise RatscrewError("this match has changed. Look at it again.")
        return make(group)

    return perform(
        act, lambda night: _as_shown(night.group(number)), url_for(".page", number=number, changed=1)
    )


def _as_shown(group: Group | None) -> object:
    return group and (group.id, group.players, group.result, group.held)


def _typed_result(group: Group, reason: str) -> Result:
    seats = range(len(group.players))
    if not all(request.form.get(f"place{seat}") for seat in seats):
        raise RatscrewError("give each player a place.")
    places = tuple(number_in(f"place{seat}", 1, len(seats)) for seat in seats)
    typed = [request.form.get(f"cards{seat}", "").strip() for seat in seats]
    if any(typed) and not all(typed):
        raise RatscrewError("give the cards of every player, with 0 for those who had none, or of nobody.")
    cards = tuple(whole("cards", text, 0, DECK) for text in typed if text)
    if sum(cards) > DECK:
        raise RatscrewError(f"the cards add up to {sum(cards)}, and a deck has {DECK}. Count again.")
    if group.result:
        return replace(group.result, places=places, cards=cards, void=False, correction=reason)
    db = app_state().db
    evenings.note_play(db, app_state().now)
    return Result(places, cards, games.store_by_hand(db, len(seats), clocks.now()))
