"""The pages that anyone may read."""

import msgspec
import segno
from flask import Blueprint, abort, render_template

from dashboard.store import games, nights, players, ratings
from dashboard.tournament import draws, estimate, progress
from dashboard.tournament.night import Night
from dashboard.tournament.standings import standings
from dashboard.web.snapshots import snapshot
from dashboard.web.state import app_state
from engine.replay import replay

PAGE = 30
TOP = 100

routes = Blueprint("guest", __name__)


def about(night: Night) -> dict[str, object]:
    """What the templates show of a night."""
    tables = app_state().tables.live()
    return {
        "night": night,
        "names": players.names(app_state().db, night.players),
        "removed": players.removed(app_state().db),
        "standings": standings(night),
        "champion": draws.champion(night),
        "queue": progress.queue(night) if night.plan.format == "stays" else [],
        "to_go_s": estimate.seconds_to_go(night, len(tables)),
        "tables": tables,
    }


@routes.get("/")
@snapshot(live=True)
def tonight() -> str:
    db = app_state().db
    return render_template("tonight.html", **about(nights.tonight(db)), games=games.latest(db, 5))


@routes.get("/tv")
@snapshot(live=True)
def tv() -> str:
    db, url = app_state().db, app_state().guest_url
    night = nights.tonight(db)
    code = segno.make_qr(url).svg_inline(omitsize=True, light="#fff", border=2) if url else ""
    rated = [] if night.started else ratings.leaderboard(db, 12)
    return render_template(
        "tv.html", **about(night), games=games.latest(db, 4), rated=rated, url=url, code=code
    )


@routes.get("/nights/<int:number>")
@snapshot()
def night(number: int) -> str:
    return render_template("night.html", **about(nights.load(app_state().db, number) or abort(404)))


@routes.get("/leaderboard")
@snapshot()
def leaderboard() -> str:
    db = app_state().db
    return render_template(
        "leaderboard.html",
        season=ratings.season(db)[0],
        rated=ratings.leaderboard(db, TOP),
        walk_ups=ratings.walk_ups(db),
        count=games.count(db),
        games=games.latest(db, 5),
    )


@routes.get("/games")
@routes.get("/games/from/<int:last>")
@snapshot()
def game_list(last: int | None = None) -> str:
    return render_template("games.html", games=games.latest(app_state().db, PAGE, last))


@routes.get("/games/<int:number>")
@snapshot()
def game(number: int) -> str:
    found = games.get(app_state().db, number) or abort(404)
    record = games.record_of(app_state().db, number)
    races = replay(record)[0].races if record else []
    names = {finisher.seat: finisher.name for finisher in found.finishers}
    return render_template("game.html", game=found, record=record, races=races, names=names)


@routes.get("/players/<int:number>")
@snapshot()
def player(number: int) -> str:
    db = app_state().db
    return render_template(
        "player.html",
        name=players.name_of(db, number) or abort(404),
        rated=ratings.of_player(db, number),
        stats=players.slap_stats(db, number),
        games=games.latest_of(db, number, 10),
    )


@routes.get("/api/scores")
@snapshot(kind="application/json")
def scores() -> str:
    db = app_state().db
    board = {"games": games.count(db), "players": ratings.leaderboard(db, TOP), "seats": ratings.walk_ups(db)}
    return msgspec.json.encode(board).decode()
