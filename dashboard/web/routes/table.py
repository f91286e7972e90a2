"""The two routes that tables use. See engine/messages.py."""

import msgspec
from flask import Blueprint, Response, request

from dashboard.judging import judge
from dashboard.store import evenings, games, naming, nights, players
from dashboard.store.database import writing
from dashboard.tournament import calls
from dashboard.web.state import app_state
from engine.errors import RatscrewError
from engine.messages import GAMES_ROUTE, LIVE_ROUTE, Live, Orders
from engine.record import parse_record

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
    story, tables = nights.current(db), app_state().tables.seats()
    if (
        calls.attend(story, heard, tables, "trial") is not story
    ):  # most messages change nothing, and touch no disk
        with writing(db):
            before = nights.current(db)
            story = calls.attend(before, heard, tables, nights.new_call(before.night))
            nights.save(db, before, story)
    group = calls.called_at(story.night, heard.table)
    switches, offers = naming.read(db), app_state().offers.exchange(heard)
    orders = Orders(
        calls.match(story.night, group, players.names(db, group.players)) if group else None,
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
