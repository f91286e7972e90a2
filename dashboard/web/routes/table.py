"""The routes that tables use. See engine/messages.py."""

import sqlite3
from typing import TypeVar

import msgspec
from flask import Blueprint, Response, abort, request

from dashboard.judging import Played, judge
from dashboard.store import (
    database,
    evenings,
    games,
    journals,
    lost_calls,
    mishaps,
    naming,
    nights,
    players,
    table_names,
)
from dashboard.store.database import writing
from dashboard.store.table_names import Claim
from dashboard.tournament import calls
from dashboard.tournament.night import Night
from dashboard.web.state import app_state
from engine import messages
from engine.errors import RatscrewError
from engine.messages import PROTOCOL, Live, Match, Orders, Receipt, Stock
from engine.record import Record, parse_record
from engine.rules import CLASSIC

MAX_MESSAGE_BYTES = 65_536
PATIENCE_S = 0.1  # for another write to end. A table that waited for a long one would hold a guest's thread.
_OTHER_RELEASE = "the table and the dashboard are of different releases. Update both."

Message = TypeVar("Message")

routes = Blueprint("table", __name__)


@routes.post(messages.LIVE_ROUTE)
def live() -> Response:
    state, db, said = app_state(), app_state().db, _message(Live)
    if said.protocol != PROTOCOL:
        raise RatscrewError(_OTHER_RELEASE)
    heard, night = _attend(said)
    switches, offers = naming.read(db), state.offers.exchange(heard)
    orders = Orders(
        _match_for(heard, night),
        state.guest_url,
        tuple(offer for offer in offers if switches.phones and not players.is_hidden(db, offer.name)),
        state.tables.renamed(heard.people)
        | {name: "" for name in heard.people if players.is_hidden(db, name)},
        switches.phones,
        switches.initials,
        state.house_records().scores,
        state.edition,
        journals.given_up(db, (stuck.game for stuck in heard.stuck)),
    )
    return _answer(orders)


@routes.post(messages.STOCK_ROUTE)
def stock() -> Response:
    return _answer(Stock(journals.lacking(app_state().db, _message(dict[str, int]))))


@routes.post(messages.GAMES_ROUTE)
def finished_game() -> Response:
    state, db = app_state(), app_state().db
    request.max_content_length = messages.MAX_RECORD_BYTES
    record = request.get_data()
    if request.args.get("edition", state.edition) != state.edition:
        abort(messages.NOT_NOW, "the scores may lack earlier games. Take stock first.")
    played = judge(_parsed(record))
    with writing(db, PATIENCE_S):
        if game := games.find(db, played.uid):
            games.add_names(db, game, played)
        else:
            game = _store(played, again="again" in request.args)
        journals.note(db, played.uid, len(record))
    return _answer(Receipt(game, messages.digest_of(record)))


def _parsed(record: bytes) -> Record:
    try:
        return parse_record(record, "its journal is damaged at line")
    except RatscrewError as error:
        raise RatscrewError(str(error).replace(":", " ", 1)) from None


def _store(played: Played, again: bool) -> int:
    """A game that comes `again` was lost from the scores, and does not begin an evening."""
    state, db = app_state(), app_state().db
    if again:
        mishaps.count_game_back(db)
    elif played.has_people:
        evenings.note_play(db, state.now)
    if lost_calls.is_lost(db, played.labels.match):
        game = lost_calls.store(db, played)
    else:
        game = games.store(db, played)
        nights.claim(db, game, played, state.tables.since_call_s(played.labels.match))
    lost_calls.place_all(db)
    return game


def _attend(said: Live) -> tuple[Live, Night]:
    """Name the table, note what it is doing, and perhaps call a match to it."""
    state, db = app_state(), app_state().db
    story, given = nights.current(db), table_names.read(db)
    in_play = {group.table for group in story.night.unplayed if group.started and group.call != said.match}
    heard, claim = state.tables.hear(said, given, in_play), Claim(said.id, said.table)
    tables, is_new = state.tables.seats(), said.id and given.get(heard.table) != claim
    has_news = (
        lost_calls.place_one(db, story, heard) or calls.attend(story, heard, tables, "trial") is not story
    )
    if not (is_new or has_news):  # most messages change nothing, and touch no disk
        return heard, story.night
    try:
        with writing(db, PATIENCE_S):
            if is_new:
                table_names.save(db, heard.table, claim)
            lost_calls.place_all(db, heard)
            before = nights.current(db)
            after = calls.attend(before, heard, tables, nights.new_call(before.night))
            if after is not before:
                nights.save(db, before, after)
    except sqlite3.OperationalError as error:
        if not database.is_busy(error):
            raise
        return heard, story.night  # the table will say it again
    return heard, after.night


def _match_for(table: Live, night: Night) -> Match | None:
    db, group = app_state().db, calls.called_at(night, table.table)
    if table.is_playing and lost_calls.is_lost(db, table.match):  # only its id is read, to let it play on
        return Match(table.match, "", table.names, CLASSIC)
    if not group or (table.waiting and table.match != group.call):  # one of those games may be this match
        return None
    return calls.match(night, group, players.names(db, group.players))


def _message(kind: type[Message]) -> Message:
    request.max_content_length = MAX_MESSAGE_BYTES
    try:
        return msgspec.json.decode(request.get_data(), type=kind)
    except (ValueError, RecursionError):
        raise RatscrewError(_OTHER_RELEASE) from None


def _answer(message: object) -> Response:
    return Response(msgspec.json.encode(message), mimetype="application/json")
