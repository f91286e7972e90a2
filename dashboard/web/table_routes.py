"""The routes that tables use. See engine/contracts/messages.py."""

import logging
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

import msgspec
from flask import Blueprint, Response, abort, request
from msgspec.structs import replace

from dashboard.store import (
    cursors,
    database,
    evenings,
    games,
    high_scores,
    intake,
    name_settings,
    nights,
    owners,
    players,
    public,
)
from dashboard.store.cursors import Claim
from dashboard.store.database import writing
from dashboard.tournament import calls
from dashboard.tournament.night import Night
from dashboard.web.state.app_state import app_state
from engine.contracts import messages
from engine.contracts.messages import PROTOCOL, Batch, Live, Match, Offer, Orders, Stored
from engine.errors import RatscrewError
from engine.high_scores import HighScores, broken
from engine.rules import CLASSIC

PATIENCE_S = 0.1  # for another write to end. A table that waited for a long one would hold a guest's thread.
_OTHER_RELEASE = "the table and the dashboard are of different releases. Update both."

Message = TypeVar("Message")

routes = Blueprint("table", __name__)


@routes.post(messages.LIVE_ROUTE)
def live() -> Response:
    db, said = app_state().db, _message(msgspec.json.decode, Live)
    if said.protocol != PROTOCOL:
        raise RatscrewError(_OTHER_RELEASE)
    cursor = cursors.cursor(db, said.id)
    # The table's own count is from the cursor that it last heard.
    heard, night = _attend(replace(said, waiting=0 if said.cursor == cursor else max(said.waiting, 1)))
    offers = app_state().offers.exchange(heard)
    _clear_former_names(heard, offers)
    return _answer(_orders(heard, night, offers, cursor))


@routes.post(messages.GAMES_ROUTE)
def finished_games() -> Response:
    state, db, batch = app_state(), app_state().db, _message(msgspec.msgpack.decode, Batch)
    judged = [intake.judged(game) for game in batch.games]  # the slow part, for which no write need wait
    with writing(db, PATIENCE_S):
        if batch.after != cursors.cursor(db, batch.table_id):
            abort(messages.NOT_NOW, "the scores have another cursor for this table. Ask for it first.")
        before = _high_scores()
        faults = intake.store(db, batch, judged, state.now, state.tables.since_call_s)
        news = broken(before, _high_scores())
    state.records.announce(news, state.now)
    for fault in faults:
        logging.error(fault)
    return _answer(Stored(batch.cursor, faults))


def _high_scores() -> HighScores:
    db = app_state().db
    return high_scores.read(db, evenings.first_game(db, app_state().now))


def _orders(table: Live, night: Night, offers: tuple[Offer, ...], cursor: str) -> Orders:
    state, db = app_state(), app_state().db
    switches, records, game = name_settings.read(db), state.house_records(), games.find(db, table.game)
    match = _match_for(table, night)
    given = table.naming.names.union(match.names.values() if match else (), (each.name for each in offers))
    shown_as = {name: public.shown_as(db, table.id, name) for name in given}
    return Orders(
        match,
        state.guest_url,
        tuple(offer for offer in offers if switches.phones and shown_as[offer.name]),
        switches.phones and state.offers.is_typing,
        {name: shown for name, shown in shown_as.items() if shown != name},
        switches.phones,
        switches.phones and night.takes_players,
        switches.initials,
        records.scores,
        table.game,
        tuple(news for news in records.news if news.new.game == game),
        games.corrections(db, game),
        bool(public.hidden_values(db, game)),
        cursor,
        cursors.dashboard_ids(db),
    )


def _clear_former_names(table: Live, offers: tuple[Offer, ...]) -> None:
    db = app_state().db
    seated = () if table.phase == "call" else table.naming.names  # a call's have only just come from here
    names = {*seated, *(offer.name for offer in offers)}
    if not table.waiting and owners.can_clear(db, table.id, names):
        with _unless_busy(), writing(db, PATIENCE_S):
            if owners.can_clear(db, table.id, names):
                owners.clear(db, table.id)


@contextmanager
def _unless_busy() -> Iterator[None]:
    """The table will say it again."""
    try:
        yield
    except sqlite3.OperationalError as error:
        if not database.is_busy(error):
            raise


def _attend(said: Live) -> tuple[Live, Night]:
    """Name the table, note what it is doing, and perhaps call a match to it."""
    state, db = app_state(), app_state().db
    timeline, given = nights.current(db), cursors.names(db)
    in_play = {group.table for group in timeline.night.unplayed if group.started and group.call != said.match}
    heard, claim = state.tables.hear(said, given, in_play), Claim(said.id, said.table)
    seats, is_new = state.tables.seats(), said.id and given.get(heard.table) != claim
    if not is_new and calls.attend(timeline, heard, seats, "trial") is timeline:
        return heard, timeline.night  # most messages change nothing, and touch no disk
    with _unless_busy(), writing(db, PATIENCE_S):
        if is_new:
            cursors.save_name(db, heard.table, claim)
        before = nights.current(db)
        timeline = calls.attend(before, heard, seats, nights.new_call(before.night))
        if timeline is not before:
            nights.save(db, before, timeline)
    return heard, timeline.night


def _match_for(table: Live, night: Night) -> Match | None:
    db, group = app_state().db, calls.called_at(night, table.table)
    is_called = group and group.call == table.match
    if table.is_playing and table.match and not is_called and not nights.called_in(db, table.match):
        return Match(table.match, "", table.names, CLASSIC)  # only its id is read, to let it play on
    if not group or (table.waiting and not is_called):  # one of those games may be this match
        return None
    return calls.match(night, group, players.own_names(db, group.players))


def _message(decode: Callable[..., Message], kind: type[Message]) -> Message:
    try:
        return decode(request.get_data(), type=kind)
    except (ValueError, RecursionError):
        raise RatscrewError(_OTHER_RELEASE) from None


def _answer(message: object) -> Response:
    return Response(msgspec.json.encode(message), mimetype="application/json")
