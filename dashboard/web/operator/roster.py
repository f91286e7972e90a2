"""The operator's care of the players on file, and of their seasons."""

from collections.abc import Callable

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from werkzeug import Response

from dashboard.store import nights, players, public, ratings
from dashboard.store.database import writing
from dashboard.tournament.acts import Act, Merged, Removed
from dashboard.tournament.night import Line, Night
from dashboard.web.operator.forms import Answer, number_in, perform, stamp
from dashboard.web.state.app_state import app_state

routes = Blueprint("roster", __name__, url_prefix="/operator")


@routes.get("/office")
def page() -> str:
    state = app_state()
    return render_template(
        "roster.html",
        everyone=public.everyone(state.db),
        season=ratings.season(state.db)[0],
        url=(state.guest_url or request.host_url).rstrip("/"),
        token=state.upkeep.token,
        stamp=stamp(nights.current(state.db)),
    )


@routes.post("/rename")
def rename() -> Response:
    db = app_state().db
    with writing(db):
        player, old = _player("player")
        players.rename(db, player, request.form.get("name", ""))
    flash(f"Done: {old} is now called {public.name_of(db, player)}.")
    return redirect(url_for(".page"), 303)


@routes.post("/merge")
def merge() -> Answer:
    def merged(_: Night) -> Merged:
        act = Merged(_player("player")[0], _player("into")[0])
        if act.player != act.into:
            players.check_merge(app_state().db, act.player, act.into)
        return act

    warning = "The name {} is dropped, and all its games go to {}."
    return _changing_a_name(merged, warning, ("player", "into"))


@routes.post("/remove")
def remove() -> Answer:
    warning = (
        "The name {} is erased, and this cannot be undone. Their opponents keep their results. "
        "The name stays in any reason that you have typed, in the tables' journals and in old backups."
    )
    return _changing_a_name(lambda _: Removed(_player("player")[0]), warning, ("player",))


@routes.post("/season")
def change_season() -> Response:
    """A form names the season that it was made in, so a second tap or an old page changes nothing."""
    db, going_back = app_state().db, "back_from" in request.form
    with writing(db):
        now = ratings.season(db)[0]
        if going_back and now > 1 and number_in("back_from") == now:
            ratings.take_back_season(db)
            flash(f"Done: season {now} is taken back, and season {now - 1} goes on.")
        elif not going_back and (wanted := number_in("season")) in (now, now + 1):
            if wanted > now:
                ratings.start_season(db)
            flash(f"Done: season {wanted} has started.")
        else:
            flash(f"Nothing was changed. This is season {now}.")
    return redirect(url_for(".page"), 303)


def _changing_a_name(make: Callable[[Night], Act], warning: str, fields: tuple[str, ...]) -> Answer:
    return perform(make, warning=[Line(warning, tuple(map(number_in, fields)))])


def _player(field: str) -> tuple[int, str]:
    player = number_in(field)
    return player, public.name_of(app_state().db, player) or abort(404, "That player is no longer on file.")
