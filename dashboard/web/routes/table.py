"""The two routes that tables use. See engine/messages.py."""

import msgspec
from flask import Blueprint, Response, request
from msgspec.structs import replace

from dashboard.judging import judge
from dashboard.store import evenings, games, naming, nights, players
from dashboard.store.database import writing
from dashboard.tournament import calls
from dashboard.tournament.night import Group, Night
from dashboard.web.state import app_state
from engine.errors import RatscrewError
from engine.messages import GAMES_ROUTE, LIVE_ROUTE, Live, Match, Orders
from engine.record import parse_record
from engine.rules import PRESETS

MAX_LIVE_BYTES = 65_536

routes = Blueprint("table", __name__)


@routes.post(LIVE_ROUTE)
def live() -> Response:
    request.max_content_length = MAX_LIVE_BYTES
    try:
        heard = msgspec.json.decode(request.get_data(), type=Live)
    except (ValueError, RecursionError) as error:
        raise RatscrewError(f"this is not a table's state ({error}). Run one version on both.") from None
    app_state().tables.hear(heard)
    db = app_state().db
    night = nights.tonight(db)
    if calls.attend(night, heard, "trial") != night:  # most messages change nothing, and touch no disk
        with writing(db):
            night = calls.attend(nights.tonight(db), heard, nights.new_call(night))
            nights.save(db, night)
    group = calls.called_at(night, heard.table)
    switches, offers = naming.read(db), app_state().offers.exchange(heard)
    orders = Orders(
        _match(night, group) if group else None,
        app_state().guest_url,
        tuple(offer for offer in offers if switches.phones and not players.is_hidden(db, offer.name)),
        app_state().tables.renamed(heard.people)
        | {name: "" for name in heard.people if players.is_hidden(db, name)},
        switches.phones,
        switches.initials,
        app_state().house_records().scores,
    )
    return Response(msgspec.json.encode(orders), mimetype="application/json")


@routes.post(GAMES_ROUTE)
def finished_game() -> dict[str, int]:
    request.max_content_length = games.MAX_RECORD_BYTES
    played = judge(parse_record(request.get_data(), "record"))
    db = app_state().db
    with writing(db):
        game = games.find(db, played.uid)
        if game is not None:
            games.add_names(db, game, played)
        else:
            if played.has_people:
                evenings.note_play(db, app_state().now)
            game = games.store(db, played)
            nights.claim(db, game, played, app_state().tables.since_call_s(played.labels.match))
    return {"game": game}


def _match(night: Night, group: Group) -> Match:
    names = dict(zip(group.seats, players.names(app_state().db, group.players).values(), strict=False))
    limit_s = night.plan.final_limit_s if night.kind(group) == "final" else night.plan.limit_s
    return Match(group.call, night.title(group), names, replace(PRESETS["tournament"], time_limit_s=limit_s))
