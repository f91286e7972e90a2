"""Nights on file. The latest is tonight's."""

import secrets

import msgspec

from dashboard.judging import Played
from dashboard.store import games, players, ratings, tallies
from dashboard.store.database import Database
from dashboard.tournament import calls, entrants
from dashboard.tournament.estimate import CHANGEOVER_S
from dashboard.tournament.night import Entry, Night, Result

_DECODER = msgspec.json.Decoder(Night)


def load(db: Database, number: int) -> Night | None:
    row = db.execute("SELECT night FROM nights WHERE id = ?", [number]).fetchone()
    return _DECODER.decode(row["night"]) if row else None


def tonight(db: Database) -> Night:
    row = db.execute("SELECT night FROM nights ORDER BY id DESC LIMIT 1").fetchone()
    return _DECODER.decode(row["night"]) if row else blank(1)


def blank(number: int) -> Night:
    return Night(number, secrets.randbits(32))


def save(db: Database, night: Night) -> None:
    """Store a night, and bring its games and the ratings into line with its results."""
    old = load(db, night.id)
    db.execute(
        "INSERT INTO nights (id, night) VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET night = excluded.night",
        [night.id, msgspec.json.encode(night)],
    )
    was = {group.result.game: group for group in (old.groups() if old else ()) if group.result}
    now = {group.result.game: group for group in night.groups() if group.result}
    changed = [game for game in was | now if was.get(game) != now.get(game)]
    for game in changed:
        group = now.get(game)
        games.set_void(db, game, not (group and group.finish))
        if group and group.result:
            cards = group.result.cards or [None] * len(group.players)
            games.assign(
                db, game, night.title(group), zip(group.players, group.result.places, cards, strict=True)
            )
    if changed:
        ratings.rate_from(db, min(changed))
        groups = (side[game] for side in (was, now) for game in changed if game in side)
        tallies.recount(db, (player for group in groups for player in group.players))


def sign_up(db: Database, names: list[str]) -> None:
    """A name that the operator signs up is no longer hidden."""
    for name in names:
        players.show(db, name)
    save(db, entrants.arrive(tonight(db), (players.enrol(db, name) for name in names)))


def new_call(night: Night) -> str:
    return f"{night.id}-{secrets.token_hex(6)}"


def claim(db: Database, game: int, played: Played, since_call_s: float | None) -> None:
    """Make a game the result of the match that it was called for."""
    number = played.labels.match.partition("-")[0]
    night = load(db, int(number)) if number.isdecimal() and len(number) < 10 else None
    if night is None:
        return
    group = next((group for group in night.unplayed if group.call == played.labels.match), None)
    if group and len(group.players) == len(played.seats) and not played.labels.bots:
        waited_s = CHANGEOVER_S if since_call_s is None else max(round(since_call_s) - played.length_s, 0)
        places = tuple(seat.place for seat in played.seats)
        cards = tuple(seat.cards or 0 for seat in played.seats)
        save(db, calls.finish(night, group, Result(places, cards, game, False, played.length_s, waited_s)))
        return
    if group:
        night = calls.put_back(night, group)
    save(db, night.noting(Entry(f"Game {game} was not the match as it now stands, and counts for nobody.")))


def merge_players(db: Database, player: int, into: int) -> None:
    for [number] in db.execute("SELECT id FROM nights").fetchall():
        night = load(db, number)
        if night and player in night.players:
            save(db, entrants.merge(night, player, into))
    players.merge(db, player, into)
